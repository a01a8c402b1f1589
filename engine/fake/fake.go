// Package fake is a Camunda 7 engine in memory. It deploys BPMN and serves the
// REST API as Camunda 7.24 does, traps included. What it does not implement is
// an error that names it, never a silent skip.
//
// An [Engine] is an [http.Handler], an [http.RoundTripper] and, as the method
// value RoundTrip, an httpmock responder. It uses plain package time and keeps
// no goroutine, so inside a testing/synctest bubble it runs on virtual time.
//
// JavaScript in a model needs a blank import of the package javascript.
package fake

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/rest"
)

// Engine serves Camunda's REST API under /engine-rest. It is safe for concurrent use.
type Engine struct {
	mu     sync.Mutex
	core   *core.Engine
	clock  clock
	polls  polls
	stubs  map[string]func(*Call) error
	report func(error)
	closed bool

	// One timer stands for all that is due: jobs, timeouts of polls, and tasks that polls wait for.
	alarm   *time.Timer
	alarmAt core.Time
}

// Option configures an [Engine].
type Option func(*Engine)

// Manual makes the clock stand still at start, until [Engine.SetClock] moves
// it. No job runs by itself: POST /job/{id}/execute runs one.
func Manual(start time.Time) Option {
	return func(e *Engine) {
		e.clock = clock{frozen: true, at: start}
		e.polls.prompt = true // Camunda's delay is wall time, which a frozen clock does not show
	}
}

// WakeWhenDue answers a long poll at the moment a task becomes available.
// Camunda notices an expired lock or the end of a retry timeout up to 30 s later.
func WakeWhenDue() Option {
	return func(e *Engine) { e.polls.prompt = true }
}

// OnUnsupported calls report whenever the engine cannot do what Camunda would,
// also within a job: a [*MissingStubError], an endpoint, a feature or a limit.
// The engine is locked meanwhile, so report must not call it.
func OnUnsupported(report func(error)) Option {
	return func(e *Engine) { e.report = report }
}

// New returns an empty engine. Unless it is [Manual], it follows the wall clock and runs jobs when they are due.
func New(opts ...Option) *Engine {
	e := &Engine{alarmAt: never}
	e.core = core.New(core.Config{FindStub: e.findStub, TaskChanged: e.polls.taskChanged})
	for _, opt := range opts {
		opt(e)
	}
	return e
}

// Close refuses the parked polls and all later requests, and stops running jobs.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	e.polls.abortAll()
	e.stopAlarm()
}

// answer returns the answered call for a request, which the caller releases.
// It fails only when the request's context ends during a long poll.
func (e *Engine) answer(r *http.Request) (*rest.Call, error) {
	if r.URL.Path == clockPath {
		return rest.Answered(e.serveClock(r)), nil
	}
	call := rest.Read(r)
	parked := e.run(call)
	if parked == nil {
		return call, nil
	}
	select {
	case <-parked.done:
	case <-r.Context().Done():
		if e.abandon(parked) {
			call.Release()
			return nil, r.Context().Err()
		}
	}
	return call, nil
}

// run answers a call, or parks it.
func (e *Engine) run(call *rest.Call) (parked *poll) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		abortOnShutdown(call)
		return nil
	}
	defer func() {
		if fault := e.recovered(recover()); fault != nil {
			call.Abort(http.StatusInternalServerError, fault.Error())
		}
	}()
	now := e.clock.now()
	if now >= e.alarmAt { // the timer is about to fire: what is due goes first, whichever goroutine wins
		e.settle(now)
	}
	e.polls.lastRequest = now
	call.Run(e.core, now)
	e.unsupported(call.Unsupported)
	if call.Waits() {
		parked = e.polls.park(call, e.core, now)
	}
	e.settle(now)
	return parked
}

// abandon takes a poll out of the queue, unless it has just been answered.
func (e *Engine) abandon(p *poll) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if p.answered {
		return false
	}
	e.polls.finish(p)
	e.setAlarm()
	return true
}

// settle does all that is due, and sets the alarm for what will be.
func (e *Engine) settle(now core.Time) {
	if !e.clock.frozen {
		e.runJobs(now)
	}
	e.polls.serve(e.core, now, e.unsupported)
	e.setAlarm()
}

// recovered turns a panic, which is a bug in the fake, into a reported error.
func (e *Engine) recovered(panicked any) error {
	if panicked == nil {
		return nil
	}
	err := fmt.Errorf("taskrig: the fake engine has a bug: %v\n%s", panicked, debug.Stack())
	e.unsupported(err)
	return err
}

func (e *Engine) unsupported(err error) {
	if err != nil && e.report != nil {
		e.report(withMissingStub(err))
	}
}

func abortOnShutdown(call *rest.Call) {
	call.Abort(http.StatusInternalServerError, "Request rejected due to shutdown of application server.")
}
