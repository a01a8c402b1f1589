package scenarios

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/bubble"
	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/report"
)

// Go runs a foreign worker, one built on [Scenario.Client] or
// [Scenario.HTTPClient], from the next step until ctx ends with the scenario.
// Steps wait until it is idle. If a [HandlerPanic] fault kills it, it is started again.
//
// All of it runs on the virtual clock, with the limits of [HandlersInside].
func (s *Scenario) Go(run func(ctx context.Context)) {
	s.crew.mu.Lock()
	defer s.crew.mu.Unlock()
	s.crew.foreign = true
	s.crew.pending = append(s.crew.pending, func() {
		s.crew.launch(func() {
			for s.runForeign(run) && s.ctx.Err() == nil {
			}
		})
	})
}

// An injectedPanic is the value of a Panic fault in a foreign worker.
type injectedPanic struct{ delivery *faults.Delivery }

func (injectedPanic) Error() string { return faults.Message }

func (s *Scenario) runForeign(run func(context.Context)) (restart bool) {
	ctx, cancel := context.WithCancel(context.WithValue(s.ctx, scopeKey{}, &scope{s: s}))
	err := bubble.ErrGoexit
	defer func() {
		switch value := recover().(type) {
		case injectedPanic:
			cancel()
			s.faults.Crash(value.delivery)
			restart = true
			return
		case nil:
		default:
			err = &bubble.Panic{Value: value, Stack: debug.Stack()}
		}
		context.AfterFunc(s.ctx, cancel) // goroutines that it started may still be at work
		if err != nil && s.ctx.Err() == nil {
			s.trouble.add(fmt.Errorf("the function given to Scenario.Go did not return: %w", err))
		}
	}()
	run(ctx)
	err = nil
	return false
}

// panicInForeignWorker panics where that cannot take the test binary down. On
// any other goroutine it does what an unrecovered panic does to the worker.
func (s *Scenario) panicInForeignWorker(d *faults.Delivery) {
	if strings.Contains(string(debug.Stack()), "(*Scenario).runForeign(") {
		panic(injectedPanic{d})
	}
	s.log.Note(time.Now(), report.Note, &d.Task.InstanceID,
		"the panic is played as a crash: on a goroutine of the worker's own, it could end the test binary")
	s.faults.Crash(d)
}
