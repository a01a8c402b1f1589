package scenarios

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
	"github.com/taskrig/taskrig/worker"
)

// A crew is a scenario's workers, ours and foreign.
type crew struct {
	mu      sync.Mutex
	hired   []*hired
	latest  *worker.Worker
	canned  *worker.Worker
	answers map[string]engine.Vars // by topic
	foreign bool
	pending []func()        // to run inside, at the next step
	ended   []chan struct{} // one for each goroutine launched
	busy    map[string]int  // running handlers, by topic
}

func (c *crew) atNextStep(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending = append(c.pending, f)
}

// startCrew starts what has been wired since the last step.
func (s *Scenario) startCrew() {
	s.crew.mu.Lock()
	pending := s.crew.pending
	s.crew.pending = nil
	s.crew.mu.Unlock()
	if len(pending) == 0 {
		return
	}
	s.trouble.add(s.inside(func() error {
		for _, start := range pending {
			start()
		}
		return nil
	}))
}

// launch is called inside.
func (c *crew) launch(f func()) {
	ended := make(chan struct{})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended = append(c.ended, ended)
	go func() {
		defer close(ended)
		f()
	}()
}

// dismiss is called inside, once the scenario's context has ended. It gives
// foreign workers up to an hour to notice.
func (c *crew) dismiss() {
	c.mu.Lock()
	ours, all := c.hired, c.ended
	c.mu.Unlock()
	for _, h := range ours {
		h.Kill()
	}
	patience := time.NewTimer(time.Hour)
	defer patience.Stop()
	for _, ended := range all {
		select {
		case <-ended:
		case <-patience.C:
			return
		}
	}
}

// handling notes a running handler until the function that it returns is called.
func (c *crew) handling(topic string) func() {
	count := func(n int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.busy == nil {
			c.busy = map[string]int{}
		}
		if c.busy[topic] += n; c.busy[topic] == 0 {
			delete(c.busy, topic)
		}
	}
	count(1)
	return func() { count(-1) }
}

// busyTopics returns the quoted topics whose handlers are running.
func (c *crew) busyTopics() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	topics := slices.Sorted(maps.Keys(c.busy))
	for i, topic := range topics {
		topics[i] = strconv.Quote(topic)
	}
	return topics
}

// whyNot completes "the task has not been fetched".
func (c *crew) whyNot(topic string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var handled []string
	for _, h := range c.hired {
		handled = append(handled, h.Topics()...)
	}
	if c.foreign || slices.Contains(handled, topic) {
		return fmt.Sprintf(" from the topic %q", topic)
	}
	if len(handled) == 0 {
		return fmt.Sprintf(": no worker handles the topic %q", topic)
	}
	return fmt.Sprintf(": no worker handles the topic %q, only %s", topic, catalog.Quoted(handled, ", "))
}
