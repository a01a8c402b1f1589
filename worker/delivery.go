package worker

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
)

// A delivery is one task from its fetch to its report. One goroutine at a time
// has it and makes its requests, so a renewal of the lock never overlaps the report.
type delivery struct {
	session *session
	lane    *lane
	topic   *subscription
	task    *engine.ExternalTask
	slot    chan struct{} // closed when it may run

	crashes  int   // earlier runs that never reported
	counted  bool  // this run is among them in the engine, until it reports
	ownRetry bool  // this session reported its last failure
	ahead    bool  // it was fetched to wait for a slot
	surplus  bool  // a long poll brought it after the slots had filled
	hung     *call // an earlier run that has not returned

	lock      lock
	roundTrip time.Duration // as last measured before it came
	cycle     retrycycle.Policy
	began     time.Time // when it got its slot
	took      time.Duration
	resends   int

	call    call
	alarm   *time.Timer // see keeper.go
	calling atomic.Bool // the alarm is set for the call

	// Guarded by the session's mutex.
	stage  stage
	pacing bool      // see thrift
	again  *delivery // the same task, fetched once more meanwhile
}

func newDelivery(sub *subscription, task *engine.ExternalTask, lockedAt time.Time, roundTrip time.Duration) *delivery {
	return &delivery{
		session: sub.lane.session, lane: sub.lane, topic: sub, task: task, roundTrip: roundTrip,
		slot: make(chan struct{}), crashes: takeCrashCount(task), lock: grantedLock(lockedAt, sub.LockDuration),
	}
}

// deliver runs the handler, unless there is a reason not to.
func (d *delivery) deliver() {
	d.cycle = d.retryCycle()
	switch {
	case d.surplus:
		d.conclude(outcome{kind: Released})
	case d.overBudget():
		d.conclude(d.crashIncident())
	case d.hung != nil && !d.outwaitHungRun():
		d.conclude(d.stillHung())
	default:
		d.runInSlot()
	}
}

func (d *delivery) runInSlot() {
	d.awaitSlot()
	if d.mayRun() {
		d.began = time.Now()
		d.countRun()
	}
	switch {
	case d.lock.lost != nil:
		d.conclude(d.lost())
	case d.session.stopping():
		d.conclude(outcome{kind: Released})
	default:
		d.run()
	}
}

// conclude reports the outcome and ends the delivery.
func (d *delivery) conclude(o outcome) {
	defer d.session.underWay.Done()
	d.session.awaitTurn("slot", d.task.ID)
	d.leaveSlot()
	o = d.report(o)
	d.finish(o)
	d.announce(o)
}

func (d *delivery) awaitSlot() {
	d.keepLock(d.slot, d.session.fetching.Done(), time.Time{})
	if d.mayRun() {
		d.renewIfDue()
	}
}

func (d *delivery) mayRun() bool { return d.lock.lost == nil && !d.session.stopping() }

func (d *delivery) lost() outcome { return outcome{kind: Lost, message: d.lock.lost.Error()} }

func (d *delivery) retryCycle() retrycycle.Policy {
	text, given := d.task.ExtensionProperties[d.topic.retryProperty]
	if !given {
		return d.topic.retries
	}
	cycle, err := retrycycle.Parse(text)
	if err == nil {
		return cycle
	}
	err = fmt.Errorf("%s of %s: %w", d.topic.retryProperty, d.task.ActivityID, err)
	d.log(slog.LevelWarn, "using the worker's retry policy instead of the model's", "error", err)
	if invalid := d.session.worker.hooks.InvalidCycle; invalid != nil {
		invalid(d.task, err)
	}
	return d.topic.retries
}

// announce tells the log and the observers how the delivery ended.
func (d *delivery) announce(o outcome) {
	switch o.kind {
	case Retried:
		d.log(slog.LevelWarn, "task failed", "error", o.message, "retries", o.retries, "wait", o.wait)
	case RaisedIncident:
		d.log(slog.LevelError, "task failed; raised an incident", "error", o.message)
	case Lost:
		d.log(slog.LevelWarn, "task ended without a report", "reason", o.message)
	default:
		d.log(slog.LevelDebug, "task ended", "outcome", o.kind)
	}
	for _, observe := range *d.session.worker.observers.Load() {
		observe(Report{
			Topic: d.topic.Name, TaskID: d.task.ID, Outcome: o.kind, Message: o.message,
			HandlerTime: d.took, Resends: d.resends,
		})
	}
}

func (d *delivery) log(level slog.Level, message string, attributes ...any) {
	if log := d.session.config.log; log.Enabled(context.Background(), level) {
		log.Log(d.session.alive, level, message, append([]any{"task", logValue(d.task)}, attributes...)...)
	}
}
