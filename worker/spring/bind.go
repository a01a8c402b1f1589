package spring

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/suggest"
	"github.com/taskrig/taskrig/worker"
)

var (
	clientPrefix       = []string{"camunda", "bpm", "client"}
	subscriptionPrefix = []string{"camunda", "bpm", "client", "subscriptions"}
	retryPrefix        = []string{"de", "viadee", "bpm", "camunda", "external-task", "retry-config"}
)

// A binder gathers a Config from properties.
type binder struct {
	Config
	user, password string
	subscriptions  map[string]*subscription
}

type subscription struct {
	topic   string
	options []worker.TopicOption
	filter  worker.Filter
}

func bind(all properties) (Config, error) {
	b := binder{subscriptions: map[string]*subscription{}}
	last := map[string]int{}
	for i, p := range all {
		last[p.identity()] = i
	}
	var problems []error
	for i, p := range all {
		if last[p.identity()] != i { // overridden, so its placeholders need not be set
			continue
		}
		if err := b.set(value{p, all}); err != nil {
			problems = append(problems, fmt.Errorf("%s: %s: %w", p.origin, p.key(), err))
		}
	}
	if len(problems) > 0 {
		return Config{}, errors.Join(problems...)
	}
	if b.user != "" || b.password != "" {
		b.auth = engine.BasicAuth(b.user, b.password)
	}
	for _, name := range slices.Sorted(maps.Keys(b.subscriptions)) {
		s := b.subscriptions[name]
		b.Options = append(b.Options, worker.ForTopic(s.topic, append(s.options, s.filter)...))
	}
	return b.Config, nil
}

func (b *binder) set(v value) error {
	if topic, path, ok := splitSubscription(v.path); ok {
		return b.setSubscription(topic, path, v)
	}
	if _, ok := cutPrefix(v.path, subscriptionPrefix); ok {
		return apply[*subscription](nil, nil, nil, v)
	}
	if path, ok := cutPrefix(v.path, clientPrefix); ok {
		return apply(clientKeys, b, path, v)
	}
	if path, ok := cutPrefix(v.path, retryPrefix); ok {
		return apply(retryKeys, b, path, v)
	}
	return nil
}

// identity is the same for two spellings of one key. Topics and variables have only one.
func (p property) identity() string {
	if topic, path, ok := splitSubscription(p.path); ok {
		return fmt.Sprintf("%q %s %q", topic, canonical(path[0]), path[1:])
	}
	return canonical(p.key())
}

// splitSubscription parts a path that ends as in send-mail.lock-duration. The
// topic's name may have dots of its own.
func splitSubscription(full []string) (topic string, path []string, ok bool) {
	if path, _ = cutPrefix(full, subscriptionPrefix); len(path) < 2 {
		return "", nil, false
	}
	split := len(path) - 1
	if i := slices.IndexFunc(path[1:], func(part string) bool { return canonical(part) == "processvariables" }); i >= 0 {
		split = i + 1
	}
	return strings.Join(path[:split], "."), path[split:], true
}

func (b *binder) setSubscription(topic string, path []string, v value) error {
	s := b.subscriptions[topic]
	if s == nil {
		s = &subscription{topic: topic}
		b.subscriptions[topic] = s
	}
	if len(path) > 1 {
		return s.setProcessVariable(strings.Join(path[1:], "."), v)
	}
	return apply(subscriptionKeys, s, path, v)
}

func (s *subscription) setProcessVariable(name string, v value) error {
	content, err := v.typed()
	if s.filter.ProcessVariables == nil {
		s.filter.ProcessVariables = map[string]any{}
	}
	s.filter.ProcessVariables[name] = content
	return err
}

func cutPrefix(path, prefix []string) ([]string, bool) {
	if len(path) < len(prefix) ||
		!slices.EqualFunc(path[:len(prefix)], prefix, func(a, b string) bool { return canonical(a) == canonical(b) }) {
		return nil, false
	}
	return path[len(prefix):], true
}

var errNotASection = errors.New("expected keys below it, not a value")

// apply calls the setter of the key at path. A key without a value sets nothing.
func apply[T any](keys map[string]setter[T], target T, path []string, v value) error {
	if len(path) == 0 {
		if v.isBlank() {
			return nil
		}
		return errNotASection
	}
	given := strings.Join(path, ".")
	for key, set := range keys {
		switch {
		case canonical(key) != canonical(given):
		case v.isBlank():
			return nil
		default:
			return set(target, v)
		}
	}
	return errors.New("unknown key" + suggest.Near(given, slices.Collect(maps.Keys(keys))))
}
