package worker

import (
	"context"
	"time"

	"github.com/taskrig/taskrig/internal/goroutine"
)

// until is how long a timer for t must wait.
func until(t time.Time) time.Duration { return goroutine.TimerWait(time.Until(t)) }

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	return goroutine.SleepUntil(time.Now().Add(d), ctx.Done(), nil)
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
