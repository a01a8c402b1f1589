package scenarios

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bubble"
	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/wire"
)

// BaseURL is the address of the engine's REST API for [Scenario.HTTPClient].
func (s *Scenario) BaseURL() string { return s.session.BaseURL() }

// HTTPClient reaches the scenario's engine, for a client library of any make.
// Its traffic shows in the timeline and meets injected faults. Run a worker
// built on it with [Scenario.Go]; a call from the spec itself is a step.
func (s *Scenario) HTTPClient() *http.Client {
	return &http.Client{Transport: workerTransport{s: s}}
}

// Client is an [engine.Client] on [Scenario.HTTPClient].
func (s *Scenario) Client() *engine.Client {
	return engine.NewClient(s.BaseURL(), engine.HTTPClient(s.HTTPClient()))
}

// stepTransport carries the requests of steps and matchers straight to the engine.
type stepTransport struct{ s *Scenario }

func (t stepTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	var resp *http.Response
	err := t.s.inside(func() (err error) {
		resp, err = t.s.session.RoundTrip(req) //nolint:bodyclose // the caller's
		return err
	})
	if err != nil {
		return nil, err
	}
	return resp, nil
}

// workerTransport carries requests past the faults and the timeline.
type workerTransport struct {
	s    *Scenario
	hook wire.Hook // nil for a foreign client
}

func (t workerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	call, err := wire.Read(req, t.hook)
	if err != nil {
		return nil, err
	}
	var answer *wire.Answer
	if bubble.Inside() {
		answer, err = t.s.send(call)
	} else {
		answer, err = t.s.sendFromOutside(call)
	}
	if err != nil {
		return nil, err
	}
	return answer.Response, nil
}

func (s *Scenario) send(call *wire.Call) (*wire.Answer, error) {
	s.bubble.Touch()
	s.gate.PassCall(call)
	answer, err := s.faults.Send(call)
	if call.Hook == nil {
		s.slowSpinner(call, err != nil || !answer.OK() || call.Op == wire.Fetch && len(answer.Tasks) == 0)
	}
	return answer, err
}

func (s *Scenario) sendFromOutside(call *wire.Call) (*wire.Answer, error) {
	ctx := call.Request.Context()
	if scopeOf(ctx) == nil { // the spec's own call
		s.startCrew()
		if call.Op == wire.Fetch {
			s.throttle.outsideFetches.Add(1)
			defer s.throttle.outsideFetches.Add(-1)
		}
	}
	var answer *wire.Answer
	var err error
	if mishap := s.bubble.Enter(ctx, func(ctx context.Context) {
		call.Request = call.Request.WithContext(ctx)
		answer, err = s.faults.Send(call)
		s.tick()
	}); mishap != nil {
		return nil, s.mishap(mishap)
	}
	return answer, err
}

var errStrayWorker = errors.New("a goroutine of the spec is fetching tasks, and steps cannot wait for it. " +
	"Run it on the virtual clock instead:\n\n\ts.Go(func(ctx context.Context) { ... })")

// A throttle watches foreign workers. One that asks again at once after a
// fruitless call would keep virtual time from ever passing.
type throttle struct {
	outsideFetches atomic.Int32

	mu       sync.Mutex
	spinners map[string]*spinner // by worker id
}

type spinner struct {
	at    time.Time
	calls int // fruitless ones in a row, at that instant
}

const spinning = 100

func (t *throttle) count(workerID string, fruitless bool) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.spinners == nil {
		t.spinners = map[string]*spinner{}
	}
	w := t.spinners[workerID]
	if w == nil {
		w = new(spinner)
		t.spinners[workerID] = w
	}
	if now := time.Now(); w.calls < spinning && (!fruitless || !now.Equal(w.at)) {
		*w = spinner{at: now}
	}
	if !fruitless {
		return 0
	}
	w.calls++
	return w.calls
}

// slowSpinner makes each fruitless call of a spinning worker take a virtual second.
func (s *Scenario) slowSpinner(call *wire.Call, fruitless bool) {
	calls := s.throttle.count(call.WorkerID, fruitless)
	if calls < spinning {
		return
	}
	if calls == spinning {
		s.log.Note(time.Now(), report.Note, nil, "%s asks again without a pause, so each call in vain now takes a second", call.WorkerID)
	}
	if s.ctx.Err() != nil {
		select {} // it ignores the end of the scenario, and is left behind
	}
	time.Sleep(time.Second)
}
