package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/suggest"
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
	busy    map[userCode]int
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

// userCode is a handler or a stub.
type userCode struct{ role, name string }

// running notes user code that is running, until the function that it returns is called.
func (c *crew) running(role, name string) func() {
	code := userCode{role, name}
	c.count(code, 1)
	return func() { c.count(code, -1) }
}

func (c *crew) count(code userCode, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.busy == nil {
		c.busy = map[userCode]int{}
	}
	c.busy[code] += n
}

// busyCode names the handlers and stubs that are running, or is empty.
func (c *crew) busyCode() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var names []string
	for code, count := range c.busy {
		if count > 0 {
			names = append(names, fmt.Sprintf("%s of %q", code.role, code.name))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " or ")
}

// topics returns what our workers handle, and whether there are others, which may handle anything.
func (c *crew) topics() (handled []string, foreign bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, h := range c.hired {
		handled = append(handled, h.Topics()...)
	}
	return handled, c.foreign
}

// whyNot completes "the task has not been fetched".
func (c *crew) whyNot(topic string) string {
	handled, foreign := c.topics()
	if foreign || slices.Contains(handled, topic) {
		return fmt.Sprintf(" from the topic %q", topic)
	}
	if len(handled) == 0 {
		return fmt.Sprintf(": no worker handles the topic %q", topic)
	}
	return fmt.Sprintf(": no worker handles the topic %q, only %s", topic, suggest.Quoted(handled, ", "))
}
