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

// resend repeats a report that has failed, until the engine has it or the worker stops.
func (r *reporter) resend(err error) (result outcome) {
	r.stopPacing()
	r.failingSince = time.Now()
	for pauses := r.session.newBackoff(r.task.ID, firstResendPause); err != nil; r.resends++ {
		if !r.pause(err, &pauses) {
			return outcome{kind: Lost, message: fmt.Sprintf("the worker stopped before it could report (%s): %s",
				r.outcome.kind, r.explain(err, &r.outcome))}
		}
		result, err = r.reattempt(err)
	}
	return result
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
	if r.failureInDoubt() || isSuspended(previous) {
		r.proofs = 0
	} else {
		r.allowMoreTime(previous)
		r.seekProof(previous)
	}
	return r.attempt()
}

// allowMoreTime doubles the timeout, and the lock with it, if only the report
// times out: the process may have much to do after this task.
func (r *reporter) allowMoreTime(previous error) {
	longer := min(2*r.timeout, longPatience)
	if errors.Is(previous, context.DeadlineExceeded) && r.renewFor(max(r.lock.duration, 2*longer)) {
		r.timeout = longer
	}
}

// seekProof tells a report that cannot pass from an engine that is down.
func (r *reporter) seekProof(previous error) {
	patience := longPatience
	if errors.Is(previous, engine.ErrRefused) || r.unjudged() {
		patience = shortPatience
	}
	switch {
	case time.Since(r.failingSince) < patience:
	case r.renew():
		r.proofs++
	default:
		r.failingSince, r.proofs = time.Now(), 0
	}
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

func (r *reporter) proven() bool { return r.proofs >= provingTries }

func (r *reporter) failureInDoubt() bool { return r.inDoubt != nil && r.inDoubt.isFailure() }

// failureArrived asks the engine about the failure in doubt.
func (r *reporter) failureArrived() (bool, error) {
	var task engine.ExternalTask
	err := r.session.request(r.requestTimeout(r.topic.LockDuration/4), func(ctx context.Context) (err error) {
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
