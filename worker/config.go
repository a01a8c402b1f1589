package worker

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
)

// Camunda's limits, and a bound that keeps sums of durations and counts from overflowing.
const (
	maxLongPoll    = 30 * time.Minute
	maxIDLength    = 255
	maxDuration    = 10 * 365 * 24 * time.Hour
	maxConcurrency = 1 << 20
)

type config struct {
	id             string
	log            *slog.Logger
	longPoll       time.Duration
	longPollChosen bool
	drainTimeout   time.Duration
	usePriority    bool
	order          engine.Order
	defaults       topicConfig
	perTopic       map[string][]TopicOption
}

type topicConfig struct {
	engine.Topic
	concurrency   int
	ownSlots      bool
	timeout       time.Duration
	retries       retrycycle.Policy
	retryProperty string
	crashBudget   int
}

func newConfig(options []Option) config {
	c := config{
		longPoll:     20 * time.Second,
		drainTimeout: 20 * time.Second,
		usePriority:  true,
		defaults: topicConfig{
			Topic:         engine.Topic{LockDuration: time.Minute, IncludeExtensionProperties: true},
			concurrency:   16,
			timeout:       10 * time.Minute,
			retries:       retrycycle.Cycle{},
			retryProperty: "RETRY_CONFIG",
			crashBudget:   3,
		},
	}
	for _, option := range options {
		option.apply(&c)
	}
	if c.id == "" {
		host, _ := os.Hostname() // the suffix alone is unique
		c.id = fmt.Sprintf("%.200s-%s", host, rand.Text()[:12])
	}
	if c.log == nil {
		c.log = slog.Default()
	}
	return c
}

func (c *config) forTopic(name string, options []TopicOption) topicConfig {
	t := c.defaults
	t.Name, t.ownSlots = name, false
	for _, option := range slices.Concat(c.perTopic[name], options) {
		option.applyToTopic(&t)
	}
	if t.Variables != nil && t.crashBudget > 0 {
		t.Variables = append(slices.Clip(t.Variables), crashCounter)
	}
	return t
}

func (c *config) validate() error {
	return errors.Join(
		inRange("the length of ID", utf8.RuneCountInString(c.id), 1, maxIDLength),
		inRange("LongPoll", c.longPoll, 0, maxLongPoll),
		inRange("DrainTimeout", c.drainTimeout, 0, maxDuration),
		c.defaults.validate(),
	)
}

func (t *topicConfig) validate() error {
	switch {
	case t.retries == nil:
		return errors.New("the policy of Retries is nil; for no retries, use retrycycle.None{}")
	case t.WithoutTenantID && len(t.TenantIDIn) > 0:
		return errors.New("a Filter takes Tenants or WithoutTenant, not both")
	}
	return errors.Join(
		inRange("Concurrency", t.concurrency, 1, maxConcurrency),
		inRange("LockDuration", t.LockDuration, time.Millisecond, maxDuration),
		inRange("Timeout", t.timeout, time.Millisecond, maxDuration),
		inRange("CrashBudget", t.crashBudget, 0, 1000),
	)
}

func inRange[T int | time.Duration](name string, value, low, high T) error {
	if value < low || value > high {
		return fmt.Errorf("%s is %v; it must be from %v to %v", name, value, low, high)
	}
	return nil
}
