package scenarios

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/backend"
	"github.com/taskrig/taskrig/internal/bubble"
	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/suggest"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/internal/wire"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
	"github.com/taskrig/taskrig/scenarios/internal/gate"
)

// T is what a scenario needs of a *testing.T, a *testing.B or GinkgoT().
type T interface {
	Name() string
	Helper()
	Cleanup(func())
	Failed() bool
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// A Scenario is an engine, its workers and a virtual clock. A step that cannot
// be taken fails the test, with the timeline.
type Scenario struct {
	t      T
	config *config
	origin origin
	trial  *trial // nil outside a sweep or a simulation

	bubble  *bubble.Bubble
	now     atomic.Int64 // the virtual time, for code outside the bubble
	entered atomic.Int32 // calls of inside that have not returned
	session backend.Session
	engine  *engine.Client // for steps and matchers: no fault touches it
	models  *catalog.Catalog

	// These are made inside the bubble. A worker's call passes them in this order.
	ctx    context.Context
	stop   context.CancelFunc
	gate   *gate.Gate
	faults *faults.Injector
	log    *timeline.Log

	crew     crew
	trouble  trouble
	throttle throttle
	orphans  orphanage

	mu          sync.Mutex
	expected    map[expectation]bool
	invariants  []invariant
	stubs       []string
	failedStubs []catalog.Place // without their definitions
	closed      bool
	unclosed    *atomic.Pointer[Scenario]
}

// New starts a scenario, which ends with the test.
func New(t T, options ...Option) *Scenario {
	t.Helper()
	s := &Scenario{t: t, config: configure(options), origin: here()}
	err := s.open(patientLimits)
	t.Cleanup(s.closer())
	if err != nil {
		t.Fatalf("%v", err)
	}
	return s
}

// patientLimits let a spec watch a loop for long before it is halted.
var patientLimits = timeline.Limits{Lapses: 5000, Stalls: 50_000}

func (s *Scenario) open(limits timeline.Limits) (err error) {
	if year := s.config.start.Year(); year < 2000 || year >= 2200 {
		return fmt.Errorf("scenarios.Clock: %v is not between the years 2000 and 2200", s.config.start)
	}
	if s.config.patience <= 0 {
		return fmt.Errorf("scenarios.Watchdog: %v is not above zero", s.config.patience)
	}
	if bubble.Inside() {
		return errors.New("a scenario has a virtual clock of its own; start it outside synctest.Test")
	}
	runtime.KeepAlive(headroom)
	if s.session, err = s.openEngine(); err != nil {
		return err
	}
	s.bubble = bubble.Open(bubble.Config{Start: s.config.start, Patience: s.config.patience, Settle: s.settle})
	s.engine = engine.NewClient(s.BaseURL(), engine.HTTPClient(&http.Client{Transport: stepTransport{s}}))
	s.models = catalog.New(s.engine)
	return s.inside(func() error {
		s.ctx, s.stop = context.WithCancel(context.Background())
		if s.trial != nil && s.trial.seed != 0 {
			s.gate = gate.New(s.trial.seed)
		}
		s.log = timeline.New(s.ctx, s.gate.After(wire.Engine{RoundTripper: s.session}), limits)
		s.faults = faults.New(s.ctx, s.log, s.log)
		if err := s.session.Start(s.ctx, s.bubble); err != nil {
			return err
		}
		return s.deploy()
	})
}

func (s *Scenario) deploy() error {
	for _, d := range s.config.deployments {
		files, err := catalog.Load(d.fsys, d.patterns)
		if err != nil {
			return fmt.Errorf("cannot deploy: %w", err)
		}
		if err := s.models.Deploy(context.Background(), files); err != nil {
			return fmt.Errorf("cannot deploy %s: %w", suggest.Quoted(d.patterns, ", "), plain(err))
		}
	}
	return nil
}

// inside runs f on the virtual clock, and returns once all is idle.
func (s *Scenario) inside(f func() error) error {
	if s.trouble.stalled.Load() {
		return errStalled
	}
	s.entered.Add(1)
	defer s.entered.Add(-1)
	var result error
	err := s.bubble.Do(func() {
		s.tick()
		result = f()
	})
	if err != nil {
		return s.mishap(err)
	}
	return result
}

// tick shows the virtual time to the outside.
func (s *Scenario) tick() { s.now.Store(time.Now().UnixNano()) }

func (s *Scenario) settle() (acted bool) {
	s.tick()
	if s.gate.Admit() {
		return true
	}
	s.trouble.add(s.session.Err())
	return false
}

// Now returns the virtual time.
func (s *Scenario) Now() time.Time { return time.Unix(0, s.now.Load()).UTC() }

// An origin is the line of a spec that began something.
type origin [1]uintptr

// here returns the line that called its caller.
func here() (o origin) {
	runtime.Callers(3, o[:])
	return o
}

func (o origin) frame() runtime.Frame {
	frame, _ := runtime.CallersFrames(o[:]).Next()
	return frame
}

func (o origin) String() string { return fmt.Sprintf("%s:%d", o.frame().File, o.frame().Line) }
