package faults

import (
	"time"

	"github.com/taskrig/taskrig/internal/wire"
)

// An armed fault counts what it is aimed at. Injector.mu guards it.
type armed struct {
	Fault
	tasks map[string]int // ordinals, up to Fault.Task
	seen  int
	since time.Time // the first strike
}

// Qualify returns a target for an element whose id another process uses too. No id has a colon.
func Qualify(process, element string) string { return process + ":" + element }

// covers tells whether the task is one that the fault is aimed at.
func (a *armed) covers(task *wire.Task) bool {
	if a.Target == "" {
		return true
	}
	if a.Target != task.Topic && a.Target != task.Element && a.Target != Qualify(task.Process, task.Element) {
		return false
	}
	if a.Task == 0 {
		return true
	}
	if _, known := a.tasks[task.ID]; !known && len(a.tasks) < a.Task {
		a.tasks[task.ID] = len(a.tasks) + 1
	}
	return a.tasks[task.ID] == a.Task
}

// due counts one more delivery or call, and tells whether to strike it.
func (a *armed) due() bool {
	a.seen++
	nth := max(a.Nth, 1)
	return a.seen == nth || a.seen > nth && (a.Every || a.lasting())
}

// lasting tells whether the fault has a For that has not run out.
func (a *armed) lasting() bool {
	return a.For > 0 && (a.since.IsZero() || time.Since(a.since) < a.For)
}
