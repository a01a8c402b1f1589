// Package idlepoll lets one long poll stand for its own repeats while nothing
// happens in the engine, so that idle virtual weeks cost no requests. A worker in
// a scenario sends a Timeout with the poll, and the fake holds it as it holds the poll.
package idlepoll

import (
	"context"
	"time"
)

// A Timeout ends a poll's context, unless it is held.
type Timeout struct {
	at    time.Time
	timer *time.Timer
}

type key struct{}

// WithTimeout is [context.WithTimeout] with a Timeout that an engine can find.
func WithTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	t := &Timeout{time.Now().Add(d), time.AfterFunc(d, func() { cancel(context.DeadlineExceeded) })}
	return context.WithValue(ctx, key{}, t), func() {
		t.timer.Stop()
		cancel(nil)
	}
}

// TimeoutOf returns the Timeout of a poll, or nil if it has none.
func TimeoutOf(ctx context.Context) *Timeout {
	t, _ := ctx.Value(key{}).(*Timeout)
	return t
}

// Hold stops the timeout.
func (t *Timeout) Hold() { t.timer.Stop() }

// Resume makes it the timeout of a repeat of the poll, sent that much later.
func (t *Timeout) Resume(later time.Duration) {
	t.at = t.at.Add(later)
	t.timer.Reset(time.Until(t.at))
}
