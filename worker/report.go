package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/taskrig/taskrig/engine"
)

const (
	firstResendPause = 20 * time.Millisecond

	// A report that keeps failing while the engine renews the lock will never
	// pass. After its patience has run out, a few more tries prove that.
	shortPatience = time.Second // with what looks like a fault of the database
	longPatience  = 10 * time.Minute
	provingTries  = 3

	// maxBlindRounds is how often a failure is held back because the engine
	// cannot be asked whether it arrived.
	maxBlindRounds = 3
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

	// What was last sent without an answer, and so may have arrived.
	inDoubt     *outcome
	blindRounds int
}

// report resends the outcome until the engine has it, and returns what became of the task.
func (d *delivery) report(o outcome) outcome {
	switch {
	case o.kind == Lost:
		return o
	case o.kind == Released:
		return d.release()
	case o.kind == Retried && !o.scheduled:
		d.followCycle(&o)
	}
	r := reporter{delivery: d, outcome: o, wary: o.isFailure(), timeout: requestTimeout(d.topic.LockDuration / 2)}
	result, err := r.attempt()
	if err == nil {
		return result
	}
	r.failingSince = time.Now()
	for pauses := d.session.newBackoff(d.task.ID, firstResendPause); err != nil; d.resends++ {
		if !r.pause(err, &pauses) {
			return outcome{kind: Lost, message: fmt.Sprintf("the worker stopped before it could report (%s): %s", o.kind, d.explain(err, &o))}
		}
		result, err = r.reattempt(err)
	}
	return result
}

// pause waits for the next attempt, and reports whether there is one.
func (r *reporter) pause(err error, pauses *backoff) bool {
	s, limit := r.session, min(r.topic.LockDuration/6, maxErrorPause)
	ctx := s.alive
	switch conflict := errors.Is(err, engine.ErrConflict); {
	case conflict && r.resends == 0: // the other transaction has committed
		return true
	case isSuspended(err): // which may last for days
		r.stepAside()
		ctx, limit = s.fetching, r.topic.LockDuration/renewalsPerLock
	case r.resends == 0 && ctx.Err() == nil:
		r.log(slog.LevelWarn, "cannot report; resending until it works", "error", r.explain(err, &r.outcome))
	}
	return ctx.Err() == nil && sleep(ctx, pauses.next(limit))
}

func (r *reporter) reattempt(previous error) (outcome, error) {
	if r.failureInDoubt() {
		switch arrived, err := r.failureArrived(); {
		case arrived:
			return *r.inDoubt, nil
		case err == nil:
			r.inDoubt, r.blindRounds = nil, 0
		case errors.Is(err, engine.ErrUnreachable) && r.blindRounds < maxBlindRounds:
			r.blindRounds++
			return outcome{}, err
		default: // its retries are absolute, so sending it twice takes none away
			r.blindRounds = 0
		}
	}
	// If only the report times out, the process may have much to do after this task.
	if longer := min(2*r.timeout, longPatience); errors.Is(previous, context.DeadlineExceeded) &&
		!r.failureInDoubt() && r.renewFor(max(r.lock.duration, 2*longer)) {
		r.timeout = longer
	}
	patience := longPatience
	if mayPass(previous) || isFinal(previous) || r.unjudged() {
		patience = shortPatience
	}
	switch {
	case r.failureInDoubt() || isSuspended(previous):
		r.proofs = 0
	case time.Since(r.failingSince) < patience:
	case r.renew():
		r.proofs++
	default:
		r.failingSince, r.proofs = time.Now(), 0
	}
	return r.attempt()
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
		o = r.refused(err)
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

func isGone(err error) bool {
	return errors.Is(err, engine.ErrNotFound) || errors.Is(err, engine.ErrLockedByAnother)
}

func (r *reporter) proven() bool { return r.proofs >= provingTries }

func (r *reporter) failureInDoubt() bool { return r.inDoubt != nil && r.inDoubt.isFailure() }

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

// failureArrived asks the engine about the failure in doubt.
func (r *reporter) failureArrived() (bool, error) {
	var task engine.ExternalTask
	err := r.session.request(requestTimeout(r.topic.LockDuration/4), func(ctx context.Context) (err error) {
		task, err = r.session.worker.client.ExternalTask(ctx, r.task.ID)
		return err
	})
	// A task that looked the same before proves nothing.
	if err != nil || !r.inDoubt.shownBy(&task) || r.inDoubt.shownBy(r.task) {
		return false, err
	}
	r.session.mu.Lock()
	defer r.session.mu.Unlock()
	r.inDoubt.due = earliest(r.inDoubt.due, r.session.clock.toLocal(task.LockExpirationTime.Time))
	return true, nil
}

// gone is the end of a task that is no longer this worker's. If a report that
// removes it went unanswered, that is why.
func (r *reporter) gone(cause error) outcome {
	if r.inDoubt != nil && !r.inDoubt.isFailure() && errors.Is(cause, ErrTaskCancelled) {
		return *r.inDoubt
	}
	r.session.mu.Lock()
	defer r.session.mu.Unlock()
	if errors.Is(cause, ErrTaskCancelled) {
		r.again = nil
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
	var err error
	if d.counted {
		err = d.setCrashCount(d.crashes)
	}
	if d.lock.lost == nil && time.Now().Before(d.lock.expires) {
		err = d.session.request(minRequestTimeout, func(ctx context.Context) error {
			return d.session.worker.client.Unlock(ctx, d.task.ID)
		})
	}
	if err != nil && d.session.alive.Err() == nil {
		d.log(slog.LevelWarn, "cannot unlock the task; it is free once its lock expires", "error", err)
	}
	return outcome{kind: Released}
}
