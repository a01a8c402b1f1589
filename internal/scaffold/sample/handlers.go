package main

import (
	"context"

	"github.com/taskrig/taskrig/worker"
)

// register wires the handlers, for main and for the specs alike.
//
// A handler that returns nil completes its task, and so far these do no work:
// keep them away from an engine that matters until they do. Any error follows the
// task's retry cycle; worker.BPMNError and worker.Incident choose another ending.
func register(w *worker.Worker) {
	w.Handle(TopicAssess, handleAssess)
	w.Handle(TopicPayOut, handlePayOut)
}

// handleAssess does the work of Assess damage.
// The model gives it photo.
func handleAssess(ctx context.Context, task *worker.Task) error {
	// TODO: read the input with task.Decode, and do the work.
	task.Set("damage", map[string]any{"cost": 999})
	task.Set("payees", []any{"example"})
	return nil
}

// handlePayOut does the work of Pay.
// The model catches ErrorNoAccount.
func handlePayOut(ctx context.Context, task *worker.Task) error {
	// TODO: read the input with task.Decode, and do the work.
	return nil
}
