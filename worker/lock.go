package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/goroutine"
)

const (
	// A lock is renewed after a third of its duration, which leaves time to try again.
	renewalsPerLock = 3

	// One lost renewal can use up a short lock, and shows no outage.
	failuresToLapse = 2

	minRequestTimeout = 2 * time.Second
	maxRequestTimeout = 30 * time.Second
	roundTripsToWait  = 3
)

var errLockExpired = fmt.Errorf("%w: it expired while the engine could not be reached", ErrLockLost)

// A lock is what the worker knows of a task's lock, on its own clock.
type lock struct {
	duration         time.Duration
	renewAt, expires time.Time
	failures         int   // of renewals, in a row
	lost             error // ErrTaskCancelled, ErrLockLost or errLockExpired
}

func grantedLock(at time.Time, duration time.Duration) lock {
	return lock{duration: duration, renewAt: at.Add(duration / renewalsPerLock), expires: at.Add(duration)}
}

// lapsed gives the lock up if it has expired for want of a renewal, since another
// replica may have the task by now. It reports whether it did so in this call.
func (l *lock) lapsed() bool {
	if l.lost != nil || l.failures < failuresToLapse || time.Now().Before(l.expires) {
		return false
	}
	l.lost = errLockExpired
	return true
}

// taken reports whether the engine has said that the task is not this worker's.
// A lock that merely expired is still good for a report, and can be renewed.
func (l *lock) taken() bool { return l.lost != nil && !errors.Is(l.lost, errLockExpired) }

// keepLock renews the lock until a or b is closed, the deadline (if any) has
// come, or the lock is lost in this call.
func (d *delivery) keepLock(a, b <-chan struct{}, deadline time.Time) {
	for !goroutine.IsClosed(a) && !goroutine.IsClosed(b) {
		wake := d.lock.renewAt
		last := !deadline.IsZero() && !deadline.After(wake)
		if last {
			wake = deadline
		}
		if !goroutine.SleepUntil(wake, a, b) {
			return
		}
		held := d.lock.lost == nil
		if last || goroutine.IsClosed(a) || d.lock.lapsed() || (!d.renew() && held && d.lock.lost != nil) {
			return
		}
	}
}

func (d *delivery) renewIfDue() {
	if !time.Now().Before(d.lock.renewAt) {
		d.renew()
	}
}

func (d *delivery) renew() bool { return d.renewFor(d.lock.duration) }

// renewFor makes one attempt, and sets the time of the next.
func (d *delivery) renewFor(duration time.Duration) bool {
	sent := time.Now()
	if d.lock.taken() && !d.fetchedAgain() {
		d.lock.renewAt = sent.Add(duration / renewalsPerLock)
		return false
	}
	err := d.extendLock(duration)
	now := time.Now()
	switch {
	case err == nil:
		d.lock = grantedLock(sent, duration)
		// With a round trip as long as the lock, still leave time for other things.
		d.lock.renewAt = latest(d.lock.renewAt, now.Add(duration/10))
		return true
	case errors.Is(err, engine.ErrNotFound):
		d.lock.lost = ErrTaskCancelled
	case errors.Is(err, engine.ErrLockedByAnother):
		d.lock.lost = ErrLockLost
	}
	d.lock.failures++
	d.log(slog.LevelDebug, "cannot renew the lock", "error", err)
	d.lock.renewAt = now.Add(min(duration/12, maxErrorPause))
	if !d.lock.lapsed() && d.lock.lost == nil {
		d.lock.renewAt = earliest(d.lock.renewAt, d.lock.expires)
	}
	return false
}

func (d *delivery) extendLock(duration time.Duration) error {
	client, id := d.session.worker.client, d.session.config.id
	timeout := d.topic.LockDuration / 4
	if d.lock.lost == nil {
		timeout = min(timeout, time.Until(d.lock.expires))
	}
	timeout = d.requestTimeout(timeout)
	err := d.session.request(timeout, func(ctx context.Context) error { return client.ExtendLock(ctx, d.task.ID, id, duration) })
	if !isLockExpired(err) && !isSuspended(err) {
		return err
	}
	// The engine has checked the owner first, so this takes the task from nobody.
	return d.session.request(timeout, func(ctx context.Context) error { return client.Lock(ctx, d.task.ID, id, duration) })
}

// fetchedAgain reports whether one of the worker's fetches has locked the task
// anew since this delivery last held it.
func (d *delivery) fetchedAgain() bool {
	d.session.mu.Lock()
	defer d.session.mu.Unlock()
	return d.again != nil && d.again.lock.expires.After(d.lock.expires)
}

// requestTimeout keeps a share of the lock duration within what suits a request.
func (d *delivery) requestTimeout(share time.Duration) time.Duration {
	return min(max(share, minRequestTimeout, roundTripsToWait*d.roundTrip), maxRequestTimeout)
}
