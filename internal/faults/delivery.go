package faults

import (
	"errors"

	"github.com/taskrig/taskrig/internal/wire"
)

// ErrCrashed is what a handler is told when its worker has been made to crash.
var ErrCrashed = errors.New("the worker crashed (injected fault)")

// A Delivery is a task in a worker's hands. Injector.mu guards what changes.
type Delivery struct {
	Task  *wire.Task
	fetch *wire.Call
	batch int // which fetch brought it
	place int // in that fetch

	faults   []*armed // due, and not yet struck
	begun    bool     // its handler has started
	reported bool
	dead     bool // its worker crashed, so nothing more is heard of it
}

type holding struct{ task, worker string }

func (d *Delivery) holding() holding { return holding{d.Task.ID, d.Task.WorkerID} }

// hold notes what a fetch delivered, and which faults are due for each task.
func (in *Injector) hold(fetch *wire.Call, tasks []wire.Task) []*Delivery {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.fetches++
	deliveries := make([]*Delivery, len(tasks))
	for i := range tasks {
		d := &Delivery{Task: &tasks[i], fetch: fetch, batch: in.fetches, place: i}
		for _, a := range in.armed {
			if a.covers(d.Task) && a.Point == "" && a.due() {
				d.faults = append(d.faults, a)
			}
		}
		in.held[d.holding()], deliveries[i] = d, d
	}
	return deliveries
}

// Delivery returns the task's delivery to the worker, or nil.
func (in *Injector) Delivery(taskID, workerID string) *Delivery {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.held[holding{taskID, workerID}]
}

func (in *Injector) release(d *Delivery) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.held[d.holding()] == d {
		delete(in.held, d.holding())
	}
}

func (in *Injector) forgotten(d *Delivery) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return d.dead
}

// Crash makes d's worker lose every task that it holds. To the engine, that is
// a process that was killed and started again.
func (in *Injector) Crash(d *Delivery) {
	in.mu.Lock()
	for key, other := range in.held {
		if key.worker == d.Task.WorkerID {
			other.dead = true
		}
	}
	in.mu.Unlock()
	if hook := d.fetch.Hook; hook != nil {
		hook.Kill()
	}
}
