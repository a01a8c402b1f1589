package core

import (
	"time"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/timer"
	"github.com/taskrig/taskrig/internal/value"
)

// startTimers sets the timers that run while x is in a scope.
func (x *Execution) startTimers(scope *Activity) {
	for _, kind := range scope.timers {
		x.engine().newTimer(kind, x.Instance.Definition, x)
	}
}

// newTimer sets a timer for x, or for the start event of d if x is nil.
func (e *Engine) newTimer(kind *jobType, d *Definition, x *Execution) {
	job := e.newJob(kind, d, x)
	s := e.siteOf(kind.activity, d, x)
	when := must(s.eval(kind.timer.Expr))
	switch {
	case !when.IsNull() && when.Kind() == value.Date:
		job.DueDate = TimeOf(when.Time())
	case !when.IsNull() && when.Kind() == value.String:
		job.DueDate = TimeOf(job.firstDue(when.Text(), e.now.Std()))
	default:
		at := kind.activity
		if x != nil && x.at != nil {
			at = x.at
		}
		fail(engineError("Timer '%s' was not configured with a valid duration/time, either hand in a java.util.Date "+
			"or a String in format 'yyyy-MM-dd'T'hh:mm:ss'", at.ID))
	}
}

func (j *Job) firstDue(text string, now time.Time) time.Time {
	switch j.kind.timer.Kind {
	case bpmn.TimeDate:
		return must(timer.AtDate(text, now))
	case bpmn.TimeDuration:
		return must(timer.AfterDuration(text, now))
	}
	cycle, due, err := timer.StartCycle(text, now)
	check(err)
	if j.kind.action != timerJob || j.Activity.handler().entry == beside {
		j.cycle = &cycle
	}
	return due
}

// scheduleNext creates the job for the next occurrence of a repeating timer, if there is one.
func (j *Job) scheduleNext() {
	if j.cycle == nil {
		return
	}
	e := j.engine
	due, again, err := j.cycle.Next(e.now.Std())
	if check(err); !again {
		return
	}
	next := e.addJob(j.kind, j.Definition, j.Execution)
	next.DueDate, next.Retries, next.Priority, next.cycle = TimeOf(due), j.Retries, j.Priority, j.cycle
	next.suspended = j.suspended
	j.edit().cycle = nil
}
