package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/taskrig/taskrig/internal/workerhook"
)

// stackLead is how long before its timeout a handler's stack is taken. At the
// timeout itself, one that heeds its context would be gone.
const stackLead = 100 * time.Millisecond

var errGoexit = errors.New("the handler called runtime.Goexit")

// A call is one run of a handler, on a goroutine that can be left behind.
type call struct {
	label   callLabel
	done    chan struct{} // closed once the next two are set
	outcome outcome
	ended   time.Time

	stack string // where it hung; set before it is abandoned
}

// run calls the handler and keeps the lock until it returns or is given up.
func (d *delivery) run() outcome {
	s, timeout, began := d.session, d.topic.timeout, time.Now()
	deadline := began.Add(timeout)
	ctx, cancel := context.WithCancelCause(s.handling)
	defer cancel(nil)
	ctx, stopTimer := context.WithDeadlineCause(ctx, deadline, ErrTimeout)
	c := &call{label: newCallLabel(), done: make(chan struct{})}
	go d.invoke(ctx, c, stopTimer)

	if !d.await(c, deadline.Add(-min(stackLead, timeout/10)), cancel) && s.alive.Err() == nil {
		c.stack = c.label.stacks()
		if !d.await(c, deadline, cancel) && s.awaiting.Err() == nil {
			<-ctx.Done() // due this instant; let it end with the timeout as its cause
		}
	}
	d.took = time.Since(began)
	returned := isClosed(c.done) || !d.abandon(c)
	inTime := returned && c.ended.Before(deadline)
	switch cause := context.Cause(ctx); {
	case inTime && (c.outcome.kind == Completed || c.outcome.kind == ThrewBPMNError):
		return c.outcome // work that is done is reported, come what may
	case inTime && !c.outcome.interrupted && errors.Is(cause, errLockExpired):
		return c.outcome // the engine takes it unless another worker has the task
	case errors.Is(cause, ErrLockLost), errors.Is(cause, ErrTaskCancelled):
		return outcome{kind: Lost, message: cause.Error()}
	case inTime && c.outcome.interrupted && errors.Is(cause, ErrShutdown):
		return outcome{kind: Released}
	case inTime:
		return c.outcome
	case errors.Is(cause, ErrShutdown):
		return hang("the handler did not return when the worker stopped", c.stack)
	}
	return hang(fmt.Sprintf("the handler timed out after %v", timeout), c.stack)
}

// await keeps the lock, and reports whether the call returned before until.
func (d *delivery) await(c *call, until time.Time, cancel context.CancelCauseFunc) bool {
	for d.session.awaiting.Err() == nil && !isClosed(c.done) && time.Now().Before(until) {
		d.keepLock(c.done, d.session.awaiting.Done(), until)
		if d.lock.lost != nil && !isClosed(c.done) {
			cancel(d.lock.lost)
		}
	}
	return isClosed(c.done)
}

// invoke is the handler's goroutine.
func (d *delivery) invoke(ctx context.Context, c *call, stopTimer func()) {
	task := &Task{ExternalTask: *d.task, delivery: d}
	err := errGoexit
	defer func() {
		c.outcome, c.ended = outcomeOf(task, err), time.Now()
		stopTimer()
		d.returned(c)
	}()
	run := func(ctx context.Context) (err error) {
		defer recoverInto(&err)
		c.label.do(ctx, d.topic.Name, func(ctx context.Context) {
			task.ctx = ctx
			err = (*d.topic.chain.Load())(ctx, task)
		})
		return err
	}
	if around := d.session.worker.hooks.Around; around != nil {
		err = around(ctx, d.task, run)
	} else {
		err = run(ctx)
	}
}

func recoverInto(err *error) {
	if value := recover(); value != nil {
		*err = &workerhook.Panic{Value: value, Stack: panicStack()}
	}
}
