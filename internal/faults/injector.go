package faults

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/internal/goroutine"
	"github.com/taskrig/taskrig/internal/wire"
)

// An Observer is told what an Injector does. It is called under the
// Injector's lock.
type Observer interface {
	// Struck says that a fault hit a delivery of task.
	Struck(f Fault, task *wire.Task)
	// Worked says that a handler did the work of task, whatever came of the report.
	Worked(task *wire.Task)
	// Misfired says that the engine refused what a fault had to ask of it.
	Misfired(f Fault, err error)
}

// An Injector stands between workers and an engine. It is safe for concurrent use.
type Injector struct {
	ctx      context.Context
	next     wire.Sender
	observer Observer

	// meddling is a lock that a bubble sees as idle. It makes a fault's several requests one.
	meddling    chan struct{}
	suspensions map[string]int // by instance; guarded by meddling
	steals      atomic.Bool    // a LockStolen has been armed

	mu      sync.Mutex
	armed   []*armed
	held    map[holding]*Delivery
	fetches int
	polls   map[*wire.Call]context.CancelFunc
	barrier Kind // Outage or Unauthorized, until lifted
	lifted  time.Time
}

// New returns an Injector with no faults. Whatever its faults hold up ends with ctx.
func New(ctx context.Context, next wire.Sender, observer Observer) *Injector {
	return &Injector{
		ctx: ctx, next: next, observer: observer,
		meddling: make(chan struct{}, 1), suspensions: map[string]int{},
		held: map[holding]*Delivery{}, polls: map[*wire.Call]context.CancelFunc{},
	}
}

// Add arms a fault.
func (in *Injector) Add(f Fault) error {
	if err := f.Validate(); err != nil {
		return err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if f.Kind == LockStolen {
		in.steals.Store(true)
	}
	in.armed = append(in.armed, &armed{Fault: f, tasks: map[string]int{}})
	return nil
}

// Clear removes every fault, and ends an outage.
func (in *Injector) Clear() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.armed, in.barrier = nil, ""
	for _, d := range in.held {
		d.faults = nil
	}
}

// Unstruck returns the faults that have hit nothing yet.
func (in *Injector) Unstruck() []Fault {
	in.mu.Lock()
	defer in.mu.Unlock()
	var idle []Fault
	for _, a := range in.armed {
		if a.since.IsZero() {
			idle = append(idle, a.Fault)
		}
	}
	return idle
}

// RoundTrip is Send for a worker known only by its traffic.
func (in *Injector) RoundTrip(req *http.Request) (*http.Response, error) {
	call, err := wire.Read(req, nil)
	if err != nil {
		return nil, err
	}
	answer, err := in.Send(call)
	if err != nil {
		return nil, err
	}
	return answer.Response, nil
}

// Send passes a worker's call on to the engine, unless a fault has other plans.
func (in *Injector) Send(call *wire.Call) (*wire.Answer, error) {
	if call.Op == wire.Fetch {
		return in.fetch(call)
	}
	d := in.Delivery(call.TaskID, call.WorkerID)
	if d != nil && call.Op.Reports() {
		return in.report(call, d)
	}
	if d != nil && in.forgotten(d) {
		return call.Answer(http.StatusNoContent, ""), nil
	}
	if kind := in.barred(); kind != "" {
		return turnAway(call, kind)
	}
	return in.forward(call)
}

// take strikes d with the first of its faults that is of one of the kinds, and returns it.
func (in *Injector) take(d *Delivery, kinds ...Kind) (Fault, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	i := slices.IndexFunc(d.faults, func(a *armed) bool { return slices.Contains(kinds, a.Kind) })
	// A worker may report without running the handler, as it does to stop a crash loop.
	if i < 0 || d.dead || d.faults[i].Kind == CrashAfter && !d.begun {
		return Fault{}, false
	}
	a := d.faults[i]
	if resent := a.For > 0 && slices.Contains(reportKinds, a.Kind); !resent {
		d.faults = slices.Delete(d.faults, i, i+1)
	} else if !a.lasting() {
		return Fault{}, false
	}
	in.strike(a, d.Task)
	return a.Fault, true
}

func (in *Injector) strike(a *armed, task *wire.Task) {
	if a.since.IsZero() {
		a.since = time.Now()
	}
	in.observer.Struck(a.Fault, task)
}

// pause waits for d, or without end if d is 0, and returns why it was cut short.
func (in *Injector) pause(ctx context.Context, d time.Duration) error {
	var end time.Time
	if d > 0 {
		end = time.Now().Add(d)
	}
	if goroutine.SleepUntil(end, ctx.Done(), in.ctx.Done()) {
		return nil
	}
	return cmp.Or(context.Cause(ctx), in.ctx.Err())
}
