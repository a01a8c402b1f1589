package spring

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

// A setter applies one key's value to a T.
type setter[T any] func(T, value) error

// set joins a way to read a value with what to do with it.
func set[T, V any](read func(value) (V, error), use func(T, V)) setter[T] {
	return func(target T, v value) error {
		content, err := read(v)
		if err == nil {
			use(target, content)
		}
		return err
	}
}

// option makes a worker's option of a value.
func option[V any, O worker.Option](read func(value) (V, error), build func(V) O) setter[*binder] {
	return set(read, func(b *binder, content V) { b.Options = append(b.Options, build(content)) })
}

// moot accepts a flag that has nothing to switch here.
func moot[T any]() setter[T] { return set(value.flag, func(T, bool) {}) }

// only accepts a key that has the one value which the worker supports.
func only(supported string) setter[*binder] {
	return func(_ *binder, v value) error {
		text, err := v.text()
		if err == nil && text != supported {
			return fmt.Errorf("only %s is supported", supported)
		}
		return err
	}
}

var clientKeys = map[string]setter[*binder]{
	"base-url":               set(value.text, func(b *binder, url string) { b.BaseURL = url }),
	"basic-auth":             func(*binder, value) error { return errNotASection },
	"basic-auth.username":    set(value.text, func(b *binder, user string) { b.user = user }),
	"basic-auth.password":    set(value.text, func(b *binder, password string) { b.password = password }),
	"worker-id":              option(value.text, worker.ID),
	"max-tasks":              option(value.positive, worker.Concurrency),
	"lock-duration":          option(value.millis, worker.LockDuration),
	"async-response-timeout": option(value.millis, worker.LongPoll),
	"use-priority":           option(value.flag, worker.UsePriority),
	"order-by-create-time":   option(value.order, worker.Order),
	"use-create-time": set(value.flag, func(b *binder, use bool) {
		if use {
			b.Options = append(b.Options, worker.Order(engine.NewestFirst))
		}
	}),
	"date-format":                  only("yyyy-MM-dd'T'HH:mm:ss.SSSZ"),
	"default-serialization-format": only("application/json"),
	"disable-auto-fetching":        moot[*binder](), // fetching starts with Run
	"disable-backoff-strategy":     moot[*binder](), // there is no backoff while the engine answers
}

var retryKeys = map[string]setter[*binder]{
	"default-behavior": option(value.cycle, worker.Retries),
	"identifier":       option(value.text, worker.RetryProperty),
}

var subscriptionKeys = map[string]setter[*subscription]{
	"topic-name": set(value.text, func(s *subscription, name string) { s.topic = name }),
	"lock-duration": set(value.millis, func(s *subscription, d time.Duration) {
		s.options = append(s.options, worker.LockDuration(d))
	}),
	"variable-names": set(value.list, func(s *subscription, names []string) {
		s.options = append(s.options, worker.Variables(names...))
	}),
	"local-variables": set(value.flag, func(s *subscription, local bool) {
		if local {
			s.options = append(s.options, worker.LocalVariablesOnly())
		}
	}),
	"business-key":                   set(value.text, func(s *subscription, key string) { s.filter.BusinessKey = key }),
	"process-definition-id":          set(value.list, setDefinitionIDs),
	"process-definition-id-in":       set(value.list, setDefinitionIDs),
	"process-definition-key":         set(value.list, setProcessKeys),
	"process-definition-key-in":      set(value.list, setProcessKeys),
	"process-definition-version-tag": set(value.text, func(s *subscription, tag string) { s.filter.VersionTag = tag }),
	"process-variables":              func(*subscription, value) error { return errNotASection },
	"tenant-id-in":                   set(value.list, func(s *subscription, ids []string) { s.filter.Tenants = ids }),
	"without-tenant-id":              set(value.flag, func(s *subscription, without bool) { s.filter.WithoutTenant = without }),
	"include-extension-properties":   moot[*subscription](), // they are always fetched
	"auto-open":                      moot[*subscription](), // a topic opens with Handle
}

func setDefinitionIDs(s *subscription, ids []string) { s.filter.DefinitionIDs = ids }
func setProcessKeys(s *subscription, keys []string)  { s.filter.ProcessKeys = keys }

func (v value) order() (engine.Order, error) {
	text, err := v.text()
	order := engine.Order(strings.ToLower(text))
	if err == nil && order != engine.OldestFirst && order != engine.NewestFirst {
		err = errors.New("expected asc or desc")
	}
	return order, err
}

func (v value) cycle() (retrycycle.Policy, error) {
	waits, err := v.list()
	if err != nil {
		return nil, err
	}
	return retrycycle.Parse(strings.Join(waits, ","))
}
