package worker

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
)

// A delivery is one task from its fetch to its report. One goroutine makes all
// its requests, so a renewal of the lock never overlaps the report.
type delivery struct {
	session *session
	lane    *lane
	topic   *subscription
	task    *engine.ExternalTask
	slot    chan struct{} // closed when it may run

	crashes  int   // earlier runs that never reported
	counted  bool  // this run is among them in the engine, until it reports
	ownRetry bool  // this session reported its last failure
	surplus  bool  // a long poll brought it after the slots had filled
	hung     *call // an earlier run that has not returned

	lock      lock
	roundTrip time.Duration // as last measured before it came
	cycle     retrycycle.Policy
	began     time.Time // when it got its slot
	took      time.Duration
	resends   int

	// Guarded by the session's mutex.
	stage stage
	again *delivery // the same task, fetched once more meanwhile
}

func newDelivery(sub *subscription, task *engine.ExternalTask, lockedAt time.Time, roundTrip time.Duration) *delivery {
	return &delivery{
		session: sub.lane.session, lane: sub.lane, topic: sub, task: task, roundTrip: roundTrip,
		slot: make(chan struct{}), crashes: takeCrashCount(task), lock: grantedLock(lockedAt, sub.LockDuration),
	}
}

func (d *delivery) deliver() {
	d.cycle = d.retryCycle()
	o := d.work()
	d.session.awaitTurn("slot", d.task.ID)
	d.leaveSlot()
	o = d.report(o)
	d.finish(o)
	d.announce(o)
}

// work runs the handler, unless there is a reason not to.
func (d *delivery) work() outcome {
	switch {
	case d.surplus:
		return outcome{kind: Released}
	case d.overBudget():
		return d.crashIncident()
	case d.hung != nil && !d.outwaitHungRun():
		return d.stillHung()
	}
	d.awaitSlot()
	if d.mayRun() {
		d.began = time.Now()
		d.countRun()
	}
	switch {
	case d.lock.lost != nil:
		return d.lost()
	case d.session.stopping():
		return outcome{kind: Released}
	}
	return d.run()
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
