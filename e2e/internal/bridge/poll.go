package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/goroutine"
)

// longestPoll is the engine's limit. A request beyond it goes out as it is, to be refused.
const longestPoll = 30 * time.Minute

// A lull is an empty answer to a poll. It holds until the engine changes or a task becomes due,
// so that idle weeks cost no request.
type lull struct {
	answer  answer
	changed <-chan struct{}
	until   time.Time // zero if no task will become due
}

// fetch turns a long poll into short ones, made whenever a task may have become due.
func (s *session) fetch(request *http.Request, body []byte) (*http.Response, error) {
	poll := readPoll(body)
	deadline := time.Now().Add(poll.timeout)
	for {
		l, err := s.ask(request, poll)
		if err != nil || l.changed == nil || !time.Now().Before(deadline) {
			return l.answer.response(request, err)
		}
		wake := deadline
		if !l.until.IsZero() && l.until.Before(wake) {
			wake = l.until
		}
		if err := sleep(request.Context(), wake, l.changed); err != nil {
			return nil, err
		}
	}
}

// ask makes a short poll, unless its answer is known. If that is not one to wait on, it sets only the answer.
func (s *session) ask(request *http.Request, poll poll) (lull, error) {
	if l, holds := s.lullOf(poll); holds {
		return l, nil
	}
	var l lull
	err := s.atNow(false, func(ctx context.Context, now time.Time) (err error) {
		l.answer, err = s.forward(ctx, request, poll.short(s.definitions))
		if err != nil || l.answer.status != http.StatusOK || string(bytes.TrimSpace(l.answer.body)) != "[]" || poll.timeout == 0 {
			return err
		}
		if l.until, err = s.nextExpiry(ctx, now); err == nil {
			l.changed = s.changed
			s.lulls[string(poll.body)] = l
		}
		return err
	})
	return l, err
}

func (s *session) lullOf(poll poll) (l lull, holds bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ahead := func(t time.Time) bool { return t.IsZero() || t.After(time.Now()) }
	l, holds = s.lulls[string(poll.body)]
	return l, holds && ahead(l.until) && ahead(s.nextJob)
}

// nextExpiry is when the next lock or retry wait ends, or else zero.
func (s *session) nextExpiry(ctx context.Context, now time.Time) (next time.Time, err error) {
	tasks, err := s.client.ExternalTasks(ctx, engine.Filter{})
	for _, task := range tasks {
		if expiry := task.LockExpirationTime.Time; s.definitions[task.ProcessDefinitionID] && expiry.After(now) && (next.IsZero() || expiry.Before(next)) {
			next = expiry
		}
	}
	return next, err
}

// sleep waits in virtual time for a change or, unless it is zero, for wake.
func sleep(ctx context.Context, wake time.Time, changed <-chan struct{}) error {
	goroutine.SleepUntil(wake, changed, ctx.Done())
	return ctx.Err()
}

// A poll is the body of a fetch, read just far enough to rewrite it.
type poll struct {
	body    []byte
	fields  map[string]any // nil if the engine should see the body as it is
	timeout time.Duration
}

func readPoll(body []byte) poll {
	var typed struct {
		Timeout json.Number `json:"asyncResponseTimeout"`
	}
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&fields) != nil || json.Unmarshal(body, &typed) != nil {
		return poll{body: body}
	}
	millis, _ := typed.Timeout.Float64() // 0 if absent
	if millis > float64(longestPoll.Milliseconds()) {
		return poll{body: body}
	}
	delete(fields, "asyncResponseTimeout")
	return poll{body, fields, time.Duration(max(millis, 0)) * time.Millisecond}
}

// short returns a fetch that answers at once, leaves strangers' tasks alone and,
// like the fake, takes the oldest first where the engine's order is undefined.
func (p poll) short(definitions map[string]bool) []byte {
	if p.fields == nil {
		return p.body
	}
	own := append(slices.Sorted(maps.Keys(definitions)), "none") // an empty list would not filter
	fields := maps.Clone(p.fields)
	if sorting, _ := fields["sorting"].([]any); len(sorting) == 0 {
		fields["sorting"] = []any{map[string]any{"sortBy": "createTime", "sortOrder": "asc"}}
	}
	topics, _ := fields["topics"].([]any)
	topics = slices.Clone(topics)
	for i, item := range topics {
		topic, isObject := item.(map[string]any)
		if ids, _ := topic["processDefinitionIdIn"].([]any); isObject && len(ids) == 0 {
			topic = maps.Clone(topic)
			topic["processDefinitionIdIn"] = own
			topics[i], fields["topics"] = topic, topics
		}
	}
	body, _ := json.Marshal(fields) // it came from JSON
	return body
}
