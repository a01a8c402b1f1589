// Package timer computes when Camunda's timers and job retries are due.
package timer

import (
	"errors"
	"time"
)

var errPending = errors.New("timer: not written yet")

// AfterDuration returns when a timeDuration that starts at from is due.
func AfterDuration(text string, from time.Time) (time.Time, error) { return from, errPending }

// AtDate returns when a timeDate is due.
func AtDate(text string, now time.Time) (time.Time, error) { return now, errPending }

// Cycle is a timeCycle that has started. It is immutable.
type Cycle struct{ text string }

// StartCycle starts a timeCycle at now, and returns when it is first due.
func StartCycle(text string, now time.Time) (Cycle, time.Time, error) {
	return Cycle{text}, now, errPending
}

// Next returns when the cycle is due again after its job ran at now, or false if it has ended.
func (c Cycle) Next(now time.Time) (time.Time, bool, error) { return now, false, errPending }

// Retries is a failedJobRetryTimeCycle.
type Retries struct {
	// Runs is the job's retries when it is created.
	Runs int
}

// ParseRetries reads a failedJobRetryTimeCycle. It returns false if Camunda would use its default instead.
func ParseRetries(text string) (Retries, bool) { return Retries{}, false }

// Due returns when a job that failed at now runs again. left is its retries before that failure is subtracted.
func (r Retries) Due(left int, now time.Time) (time.Time, error) { return now, errPending }
