package scenarios

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/taskrig/taskrig/internal/bubble"
)

// Close ends the scenario before its test does, as a benchmark's loop must. It
// fails the test on silent damage that no matcher expected, on a broken
// invariant, and on an injected fault that never struck.
func (s *Scenario) Close() {
	s.t.Helper()
	s.mu.Lock()
	closed := s.closed
	s.closed = true
	s.mu.Unlock()
	if closed || s.session == nil || s.trial != nil { // a trial closes its own
		return
	}
	s.unclosed.Store(nil)
	failure := s.lastWord()
	if failure = errors.Join(failure, s.addToReport(s.t.Name(), failure, nil), s.shutDown()); failure != nil {
		s.t.Errorf("%v\n\nThe scenario began at %v", failure, s.origin)
	}
}

// closer returns a clean-up that does not keep a closed scenario in memory,
// as a benchmark's many would be until it ends.
func (s *Scenario) closer() func() {
	unclosed := new(atomic.Pointer[Scenario])
	unclosed.Store(s)
	s.unclosed = unclosed
	return func() {
		if s := unclosed.Load(); s != nil {
			s.t.Helper()
			s.Close()
		}
	}
}

// lastWord returns what the spec has left unnoticed.
func (s *Scenario) lastWord() error {
	s.t.Helper()
	if s.t.Failed() {
		// What is left undone is no news then, but the story may be.
		if !s.trouble.told.Load() && len(s.models.Files()) > 0 {
			s.t.Logf("%s", s.Timeline())
		}
		return s.takeTrouble()
	}
	findings, err := s.inspect(false)
	all := []error{err, s.takeTrouble()}
	for _, f := range findings {
		all = append(all, errors.New(s.explain(f)))
	}
	for _, f := range s.faults.Unstruck() {
		all = append(all, s.explainUnstruck(f))
	}
	return errors.Join(all...)
}

// shutDown stops the workers, the bubble and the engine.
func (s *Scenario) shutDown() error {
	s.bubble.Interrupt(bubble.ErrClosed)
	stop := func() {
		s.gate.Open()
		s.stop()
		s.crew.dismiss()
	}
	if s.trouble.stalled.Load() { // the stall has been reported, and may never clear
		go func() {
			_ = s.bubble.Do(stop)
			_ = s.bubble.Close()
		}()
		return s.session.Close()
	}
	err := s.mishap(s.bubble.Do(stop))
	// A foreign worker that cannot be stopped is left behind, blocked for good.
	if leak := s.bubble.Close(); err == nil && leak != nil && !s.crew.foreign && !s.config.handlersInside {
		err = fmt.Errorf("the worker did not stop cleanly: %w", leak)
	}
	return errors.Join(err, s.session.Close())
}
