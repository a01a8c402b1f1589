package worker

import (
	"context"
	"time"
)

// No timer is set for a time that has come. In a synctest bubble under -race,
// two such at once crash the runtime: go.dev/issue/78156.

// until is how long a timer for t must wait.
func until(t time.Time) time.Duration { return max(time.Until(t), time.Nanosecond) }

// sleepUntil reports whether t came before a or b was closed.
func sleepUntil(t time.Time, a, b <-chan struct{}) bool {
	wait := time.Until(t)
	if wait <= 0 {
		return !isClosed(a) && !isClosed(b)
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-a:
	case <-b:
	}
	return false
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	return sleepUntil(time.Now().Add(d), ctx.Done(), nil)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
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
