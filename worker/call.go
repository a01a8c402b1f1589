package worker

import (
	"context"
	"errors"
	"time"

	"github.com/taskrig/taskrig/internal/workerhook"
)

var errGoexit = errors.New("the handler called runtime.Goexit")

// A call is one run of a handler. Most end before anything else is due, so it
// has the delivery's own goroutine. If it lasts, a keeper takes the delivery over.
type call struct {
	label           callLabel
	began, deadline time.Time
	ctx             context.Context
	cancel          context.CancelCauseFunc

	done    chan struct{} // closed, if there is a keeper, once the next two are set
	outcome outcome
	ended   time.Time

	stack string // where it hung; set before it is abandoned
}

// run calls the handler, and concludes the delivery unless a keeper has taken it over.
func (d *delivery) run() {
	c := &d.call
	c.label, c.began, c.done = newCallLabel(), time.Now(), make(chan struct{})
	timeout := d.session.handlerDeadlines.share(c.began.Add(d.topic.timeout))
	c.deadline = timeout.at
	c.ctx, c.cancel = context.WithCancelCause(timeout.ctx)
	d.watchCall()

	task := &Task{ExternalTask: *d.task, delivery: d}
	err := errGoexit
	defer func() {
		c.outcome, c.ended = outcomeOf(task, err), time.Now()
		c.cancel(nil)
		timeout.release()
		if d.alarm.Stop() {
			d.conclude(d.callOutcome(true))
		} else {
			d.returned()
		}
	}()
	err = d.invoke(task)
}

func (d *delivery) invoke(task *Task) error {
	run := func(ctx context.Context) (err error) {
		defer recoverInto(&err)
		d.call.label.do(ctx, d.topic.Name, func(ctx context.Context) {
			task.ctx = ctx
			err = (*d.topic.chain.Load())(ctx, task)
		})
		return err
	}
	if around := d.session.worker.hooks.Around; around != nil {
		return around(d.call.ctx, d.task, run)
	}
	return run(d.call.ctx)
}

func recoverInto(err *error) {
	if value := recover(); value != nil {
		*err = &workerhook.Panic{Value: value, Stack: panicStack()}
	}
}

// callOutcome is the outcome of a call that has returned or been given up.
func (d *delivery) callOutcome(returned bool) outcome {
	c := &d.call
	d.took = time.Since(c.began)
	inTime := returned && c.ended.Before(c.deadline)
	if inTime && (c.outcome.kind == Completed || c.outcome.kind == ThrewBPMNError) {
		return c.outcome // work that is done is reported, come what may
	}
	switch cause := context.Cause(c.ctx); {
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
	return hang("the handler timed out after "+d.topic.timeout.String(), c.stack)
}
