package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// A reporter brings one outcome to the engine.
type reporter struct {
	*delivery
	outcome outcome
	judged  bool // the BPMN error is known to be caught

	timeout      time.Duration
	failingSince time.Time
	proofs       int
	wary         bool // a refusal is not taken at its word

	refusal  string  // the last one, and
	fallback outcome // the incident that tells of it

	// What was last sent without an answer, and so may have arrived.
	inDoubt     *outcome
	blindRounds int
}

// report tells the engine of the outcome, and returns what became of the task.
func (d *delivery) report(o outcome) outcome {
	switch {
	case o.kind == Lost:
		return o
	case o.kind == Released:
		return d.release()
	case o.kind == Retried && !o.scheduled:
		d.followCycle(&o)
	}
	r := reporter{delivery: d, outcome: o, wary: o.isFailure(), timeout: d.requestTimeout(d.topic.LockDuration / 2)}
	result, err := r.attempt()
	if err != nil {
		return r.resend(err)
	}
	return result
}

// attempt sends the outcome or, if the engine will never take that, an incident.
func (r *reporter) attempt() (outcome, error) {
	if !r.failureInDoubt() { // a renewal after a failure would rewrite its wait
		r.renewIfDue()
	}
	if r.lock.taken() && !r.fetchedAgain() {
		return r.gone(r.lock.lost), nil
	}
	if r.unjudged() {
		if err := r.judge(); err != nil {
			return outcome{}, err
		}
	}
	o := r.outcome
	err := r.send(&o)
	if (isFinal(err) && !r.wary) || (err != nil && r.proven() && !isGone(err) && !isSuspended(err)) {
		if text := err.Error(); text != r.refusal {
			r.refusal, r.fallback = text, r.refused(err)
		}
		o = r.fallback
		err = r.raise(&o)
	}
	switch {
	case errors.Is(err, engine.ErrNotFound):
		return r.gone(ErrTaskCancelled), nil
	case errors.Is(err, engine.ErrLockedByAnother):
		return r.gone(ErrLockLost), nil
	}
	return o, err
}

// raise sends an incident in place of a refused outcome.
func (r *reporter) raise(incident *outcome) error {
	err := r.send(incident)
	if isFinal(err) && r.proven() { // as when an error event definition breaks on every failure
		return r.session.request(r.timeout, func(ctx context.Context) error {
			return r.session.worker.client.SetRetries(ctx, r.task.ID, 0)
		})
	}
	r.wary = isFinal(err) // an engine that refuses everything has trouble of its own
	return err
}

func (r *reporter) send(o *outcome) error {
	client, workerID, taskID := r.session.worker.client, r.session.config.id, r.task.ID
	err := r.session.request(r.timeout, func(ctx context.Context) error {
		switch o.kind {
		case Completed:
			return client.Complete(ctx, taskID, engine.Completion{WorkerID: workerID, Variables: o.variables, LocalVariables: o.locals})
		case ThrewBPMNError:
			return client.ThrowBPMNError(ctx, taskID, engine.BPMNError{WorkerID: workerID, Code: o.code, Message: o.message, Variables: o.variables})
		default:
			return client.Fail(ctx, taskID, engine.Failure{
				WorkerID: workerID, Message: o.message, Details: o.details,
				Retries: o.retries, RetryTimeout: o.wait, LocalVariables: r.withCounterReset(o.locals),
			})
		}
	})
	if o.kind == Retried {
		o.due = time.Now().Add(o.wait)
	}
	if errors.Is(err, engine.ErrUnreachable) {
		r.inDoubt = new(*o)
	}
	return err
}

// gone is the end of a task that is no longer this worker's. If a report that
// removes it went unanswered, that is why.
func (r *reporter) gone(cause error) outcome {
	if r.inDoubt != nil && !r.inDoubt.isFailure() && errors.Is(cause, ErrTaskCancelled) {
		return *r.inDoubt
	}
	if errors.Is(cause, ErrTaskCancelled) {
		r.forgetAgain()
	}
	return outcome{kind: Lost, message: cause.Error()}
}

func (r *reporter) refused(err error) outcome {
	what := "the completion"
	if r.outcome.kind == ThrewBPMNError {
		what = fmt.Sprintf("BPMN error %q", r.outcome.code)
	}
	if r.outcome.isFailure() {
		return incident(fmt.Errorf("the engine refused the failure: %s; the failure was: %s", r.explain(err, &r.outcome), r.outcome.message))
	}
	return incident(fmt.Errorf("the engine refused %s: %s", what, r.explain(err, &r.outcome)))
}

// release hands the task to other workers at once. The engine unlocks whoever
// holds it, so this is tried only while the lock is surely this worker's, and once.
func (d *delivery) release() outcome {
	d.forgetAgain()
	var err error
	if d.counted {
		err = d.setCrashCount(d.crashes)
	}
	if d.lock.lost == nil && time.Now().Before(d.lock.expires) {
		err = d.session.request(d.requestTimeout(0), func(ctx context.Context) error {
			return d.session.worker.client.Unlock(ctx, d.task.ID)
		})
	}
	if err != nil && d.session.alive.Err() == nil {
		d.log(slog.LevelWarn, "cannot unlock the task; it is free once its lock expires", "error", err)
	}
	return outcome{kind: Released}
}
