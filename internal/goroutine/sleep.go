package goroutine

import "time"

// TimerWait is d, unless a timer for d would be due at once. In a synctest bubble
// under -race, two such timers crash the runtime: go.dev/issue/78156.
func TimerWait(d time.Duration) time.Duration { return max(d, time.Nanosecond) }

// SleepUntil reports whether t came before a or b was closed. The zero time never
// comes. For a time that has come it sets no timer; see [TimerWait].
func SleepUntil(t time.Time, a, b <-chan struct{}) bool {
	var due <-chan time.Time
	switch wait := time.Until(t); {
	case t.IsZero():
	case wait <= 0:
		return !IsClosed(a) && !IsClosed(b)
	default:
		timer := time.NewTimer(wait)
		defer timer.Stop()
		due = timer.C
	}
	select {
	case <-due:
		return true
	case <-a:
	case <-b:
	}
	return false
}

// IsClosed reports whether c is closed. Nothing may be sent on it.
func IsClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
