package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bubble"
)

// trouble holds what has gone wrong away from the spec's goroutine, until a step reports it.
type trouble struct {
	stalled atomic.Bool
	told    atomic.Bool // a failure has shown the timeline

	mu      sync.Mutex
	pending []error
}

func (t *trouble) add(err error) {
	if err == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	const enough = 3
	if len(t.pending) < enough && !slices.ContainsFunc(t.pending, func(e error) bool { return e.Error() == err.Error() }) {
		t.pending = append(t.pending, err)
	}
}

func (s *Scenario) takeTrouble() error {
	s.trouble.add(s.log.Misfire())
	s.trouble.mu.Lock()
	defer s.trouble.mu.Unlock()
	err := errors.Join(s.trouble.pending...)
	s.trouble.pending = nil
	return err
}

var errStalled = errors.New("the scenario has stalled")

// mishap puts an error of the bubble in the spec's terms.
func (s *Scenario) mishap(err error) error {
	stall, stalled := errors.AsType[*bubble.Stall](err)
	if !stalled {
		return err
	}
	if s.trouble.stalled.Swap(true) {
		return errStalled
	}
	var b strings.Builder
	fmt.Fprintf(&b, "no progress for %v of real time", stall.Patience)
	if busy := s.crew.busyCode(); busy != "" && !s.config.handlersInside {
		fmt.Fprintf(&b, ": %s has not returned, and virtual time stands still until it does.\n"+
			"If it sleeps, or waits for its context to end, either:\n"+
			"  - spend virtual time with scenarios.Sleep(ctx, d), or\n"+
			"  - run it on the virtual clock, with the option scenarios.HandlersInside().\n"+
			"If it is merely slow, allow it more with scenarios.Watchdog(d).", busy)
	} else {
		b.WriteString(": code on the virtual clock (Scenario.Go, or a handler under HandlersInside) waits for the real world.\n" +
			"A socket, a kept-alive connection, and a channel or context made by the spec all hold virtual time still.\n" +
			"Use httpmock or a test double there, and the context that you are given.")
		if busy != "" {
			fmt.Fprintf(&b, "\nThe likely one is %s.", busy)
		}
	}
	s.trouble.add(fmt.Errorf("%s\n\n%s", b.String(), stall.Stacks))
	return errStalled
}

// plain reduces the engine's refusal to its own words.
func plain(err error) error {
	if e, ok := errors.AsType[*engine.Error](err); ok && e.Message != "" {
		return errors.New("the engine refused: " + e.Message)
	}
	return err
}

// isAssertion tells whether a panic's stack is that of a failed Gomega or Ginkgo assertion.
func isAssertion(stack string) bool {
	for _, frame := range []string{"onsi/gomega/internal.", "onsi/ginkgo/v2.Fail", "onsi/ginkgo/v2.Skip", "onsi/ginkgo/v2.AbortSuite"} {
		if strings.Contains(stack, frame) {
			return true
		}
	}
	return false
}
