package worker

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// Camunda counts no deliveries, so a handler that kills its process would be run
// forever. This local variable counts a task's runs that have not reported.
const crashCounter = "taskrigUnreportedRuns"

// countAttempts bounds the tries to raise the counter before a run goes uncounted.
const countAttempts = 3

// takeCrashCount reads the counter and hides it from the handler.
func takeCrashCount(task *engine.ExternalTask) int {
	value, present := task.Variables[crashCounter]
	if !present {
		return 0
	}
	delete(task.Variables, crashCounter)
	var count int
	_ = value.Decode(&count) // anything else counts as none
	return count
}

func (d *delivery) suspect() bool { return d.topic.crashBudget > 0 && d.crashes > 0 }

func (d *delivery) overBudget() bool { return d.suspect() && d.crashes >= d.topic.crashBudget }

// fresh reports whether no earlier run can have died: its lock would still hold.
// Both times are the engine's, so the worker's clock plays no part.
func (d *delivery) fresh() bool {
	lockedAt := d.task.LockExpirationTime.Add(-d.topic.LockDuration)
	return !d.task.CreateTime.IsZero() && lockedAt.Sub(d.task.CreateTime.Time) < d.topic.LockDuration
}

// countRun raises the counter just before the run, if the task may be in a loop.
// The session's own retry is not: a crash would have erased that memory.
func (d *delivery) countRun() {
	if d.topic.crashBudget == 0 || (!d.suspect() && (d.ownRetry || d.fresh())) {
		return
	}
	d.counted = true // a write that fails may still have arrived
	pauses := d.session.newBackoff(d.task.ID, firstResendPause)
	for attempt := 1; ; attempt++ {
		err := d.setCrashCount(d.crashes + 1)
		if err == nil {
			return
		}
		d.renew() // which tells whether the task is still there
		if !d.mayRun() {
			return
		}
		if attempt == countAttempts || isFinal(err) {
			d.log(slog.LevelWarn, "cannot count this run against the crash budget", "error", err)
			return
		}
		d.keepLock(d.session.fetching.Done(), nil, time.Now().Add(pauses.next(maxErrorPause)))
	}
}

func (d *delivery) setCrashCount(count int) error {
	return d.session.request(d.requestTimeout(d.topic.LockDuration/4), func(ctx context.Context) error {
		return d.session.worker.client.SetLocalVariables(ctx, d.task.ExecutionID, engine.Vars{crashCounter: count})
	})
}

// withCounterReset adds to a failure's local variables what lets the next run start afresh.
func (d *delivery) withCounterReset(locals engine.Vars) engine.Vars {
	if !d.counted && d.crashes == 0 {
		return locals
	}
	if locals == nil {
		locals = engine.Vars{}
	}
	locals[crashCounter] = 0
	return locals
}

func (d *delivery) crashIncident() outcome {
	return outcome{
		kind: RaisedIncident,
		message: fmt.Sprintf("crash budget used up: the worker died or lost its lock in %d runs of this task, with no report",
			d.crashes),
		details: "The task ran alone after the first crash, so its handler is the likely cause: look for an out-of-memory " +
			"kill, a fatal error or an os.Exit in the workers' logs. A retry starts the count afresh.",
	}
}
