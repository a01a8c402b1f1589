// Package workerhook is the seam through which scenarios runs the production
// worker in virtual time. It keeps that need out of the worker's public API.
package workerhook

import (
	"context"
	"fmt"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// Hooks adapt one worker. Each is optional.
type Hooks struct {
	// Around is called in place of run, which is the middleware and the handler.
	// Run touches no channel or timer of the worker, so it may be called on any
	// goroutine with any context, or not at all. It returns a panic as a *Panic.
	Around func(ctx context.Context, task *engine.ExternalTask, run func(context.Context) error) error

	// Enter runs f where the worker runs, on behalf of a handler that was given
	// ctx. The worker needs it to download a File variable.
	Enter func(ctx context.Context, f func(context.Context)) error

	// Subscribe is called by Handle while Run is going. Its argument starts
	// fetching all new topics, and must be called where the worker runs.
	Subscribe func(start func())

	// InvalidCycle hears of each delivery whose retry property cannot be read.
	InvalidCycle func(task *engine.ExternalTask, err error)

	// Turn is called, with no lock held, by a goroutine that a timer may have woken
	// together with others. By blocking in it a simulation fixes their order.
	Turn func(name string)

	// TimePoll is called in place of context.WithTimeout for a long poll.
	TimePoll func(context.Context, time.Duration) (context.Context, context.CancelFunc)

	// Seed, if not zero, fixes all jitter, whatever order goroutines run in.
	Seed uint64
}

// A Control reaches into one worker.
type Control interface {
	// SetHooks must be called before Run.
	SetHooks(Hooks)

	// Topics lists the handled topics in the order of their registration.
	Topics() []string

	// Kill acts like the death of the process: from its return on the worker
	// sends nothing, and Run returns at once. A later Run remembers nothing.
	// It must be called where the worker runs.
	Kill()
}

// Of returns the Control of a *worker.Worker. Package worker sets it.
var Of func(worker any) Control

// A Panic is a handler's panic as an error.
type Panic struct {
	Value any
	Stack string
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v", p.Value) }
