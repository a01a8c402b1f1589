package worker

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// An Outcome is how one delivery of a task ended.
type Outcome string

// The outcomes of a delivery.
const (
	Completed      Outcome = "completed"
	ThrewBPMNError Outcome = "bpmn_error"
	Retried        Outcome = "retry"    // it failed, and will be delivered again
	RaisedIncident Outcome = "incident" // it failed, and waits for an operator
	Released       Outcome = "released" // it was unlocked for another worker, at no cost in retries
	Lost           Outcome = "lost"     // it was cancelled or taken, or the worker stopped before it could report
)

// A Report tells an observer how a delivery ended. See [Worker.Observe].
type Report struct {
	Topic, TaskID string
	Outcome       Outcome
	Message       string        // of the failure or BPMN error, or why the task was lost
	HandlerTime   time.Duration // zero if the handler did not run
	Resends       int           // how often the report had to be repeated
}

// An outcome is all that the engine is to be told.
type outcome struct {
	kind              Outcome
	code              string
	message, details  string
	variables, locals engine.Vars

	scheduled bool // retries and wait are set
	retries   int
	wait      time.Duration
	due       time.Time // when the wait ends, once the engine has the failure

	interrupted bool // the error is that of a cancelled context
}

// outcomeOf reads what a handler returned. That runs methods of the user's
// errors, which may panic as well.
func outcomeOf(task *Task, returned error) outcome {
	var o outcome
	if panicked := try(func() { o = interpret(task, returned) }); panicked != nil {
		return failure(fmt.Errorf("the handler's error, a %T, cannot be read: %w", returned, panicked))
	}
	return o
}

func try(f func()) (panicked error) {
	defer recoverInto(&panicked)
	f()
	return nil
}

func interpret(task *Task, returned error) outcome {
	found, _ := errors.AsType[verdict](returned)
	thrown, isBPMNError := found.(*bpmnError)
	if isBPMNError {
		for name, value := range thrown.variables {
			task.Set(name, value)
		}
	}
	variables, locals, unsendable := task.takeResults()
	switch {
	case (returned == nil || isBPMNError) && unsendable != nil:
		return incident(unsendable)
	case returned == nil:
		return outcome{kind: Completed, variables: variables, locals: locals}
	case isBPMNError && strings.TrimSpace(thrown.code) == "":
		return incident(fmt.Errorf("a BPMN error needs a code: %w", returned))
	case isBPMNError:
		return outcome{kind: ThrewBPMNError, code: thrown.code, message: bpmnMessage(thrown.message), variables: variables}
	}
	// The results of a failed run stay out of the process. Locals stay with the task.
	o := failure(returned)
	o.locals = locals
	o.interrupted = errors.Is(returned, context.Canceled) || errors.Is(returned, ErrShutdown) || errors.Is(returned, ErrLockLost)
	if chosen, ok := found.(*retryError); ok {
		o.schedule(chosen.remaining, chosen.wait)
	}
	return o
}

func failure(err error) outcome {
	return outcome{kind: Retried, message: failureMessage(err), details: failureDetails(errorChain(err))}
}

func incident(err error) outcome {
	o := failure(err)
	o.schedule(0, 0)
	return o
}

// schedule keeps retries and wait within what the engine accepts.
func (o *outcome) schedule(retries int, wait time.Duration) {
	o.scheduled = true
	if retries <= 0 {
		o.kind = RaisedIncident
		return
	}
	o.retries, o.wait = min(retries, math.MaxInt32), max(wait, 0)
}

// followCycle schedules a failure by the task's retry cycle.
func (d *delivery) followCycle(o *outcome) {
	if panicked := try(func() { o.schedule(d.cycle.Next(d.task.Retries)) }); panicked != nil {
		*o = incident(fmt.Errorf("%s; then the retry policy failed: %w", o.message, panicked))
	}
}

func (o *outcome) isFailure() bool { return o.kind == Retried || o.kind == RaisedIncident }

// shownBy reports whether the task is as this failure leaves it.
func (o *outcome) shownBy(task *engine.ExternalTask) bool {
	return task.Retries != nil && *task.Retries == o.retries && task.ErrorMessage == o.message
}
