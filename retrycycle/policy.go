// Package retrycycle describes when a failed external task is tried again.
//
// Camunda keeps one number for a task, its remaining retries, and leaves the
// counting to the worker. A [Policy] turns the number that was fetched into the
// number and the wait to report. A [Cycle] is a policy written as text.
package retrycycle

import (
	"cmp"
	"math"
	"math/rand/v2"
	"time"
)

// A Policy decides what follows a failure.
type Policy interface {
	// Next takes the task's retries as fetched, nil before its first failure.
	// It returns the retries that remain and the wait before the next run.
	// With none remaining, the engine raises an incident.
	Next(retries *int) (remaining int, wait time.Duration)
}

// Func is a Policy of your own.
type Func func(retries *int) (remaining int, wait time.Duration)

// Next calls f.
func (f Func) Next(retries *int) (remaining int, wait time.Duration) { return f(retries) }

// None raises an incident at the first failure.
type None struct{}

// Next implements [Policy].
func (None) Next(*int) (remaining int, wait time.Duration) { return 0, 0 }

const defaultRetries = 5

// Linear waits one Step, then two, and so on.
// Its zero value is five retries, each a minute later than the last.
type Linear struct {
	Retries int           // runs after the first; default 5
	Step    time.Duration // default one minute
}

// Next implements [Policy].
func (l Linear) Next(retries *int) (remaining int, wait time.Duration) {
	step := max(cmp.Or(l.Step, time.Minute), 0)
	return countDown(cmp.Or(l.Retries, defaultRetries), retries, func(nth int) time.Duration {
		if step > math.MaxInt64/time.Duration(nth+1) {
			return math.MaxInt64
		}
		return step * time.Duration(nth+1)
	})
}

// Exponential multiplies the wait with each retry, up to a cap.
// Its zero value waits 1, 2, 4, 8 and 16 minutes.
type Exponential struct {
	Retries int           // runs after the first; default 5
	First   time.Duration // the first wait; default one minute
	Factor  float64       // default 2; less than 1 counts as 1
	Cap     time.Duration // the longest wait; default one day

	// Jitter, from 0 to 1, is the largest share of a wait that is taken off at
	// random, so that tasks which failed together do not return together.
	Jitter float64

	// Random gives the jitter a number in [0, 1). It must be safe for
	// concurrent use. The default is [rand.Float64].
	Random func() float64
}

// Next implements [Policy].
func (e Exponential) Next(retries *int) (remaining int, wait time.Duration) {
	return countDown(cmp.Or(e.Retries, defaultRetries), retries, e.wait)
}

func (e Exponential) wait(nth int) time.Duration {
	wait := max(cmp.Or(e.Cap, 24*time.Hour), 0)
	grown := float64(cmp.Or(e.First, time.Minute)) * math.Pow(max(cmp.Or(e.Factor, 2), 1), float64(nth))
	if grown < float64(wait) {
		wait = time.Duration(max(grown, 0))
	}
	if e.Jitter > 0 {
		random := e.Random
		if random == nil {
			random = rand.Float64
		}
		wait -= time.Duration(float64(wait) * min(e.Jitter, 1) * random())
	}
	return wait
}

// countDown takes one from the fetched retries and finds that retry's place,
// from 0, in a schedule of total retries. Retries that an operator granted
// beyond the schedule all take its first place.
func countDown(total int, fetched *int, waitAt func(nth int) time.Duration) (int, time.Duration) {
	remaining := min(total, math.MaxInt32)
	if fetched != nil {
		remaining = max(*fetched, 0) - 1
	}
	if remaining <= 0 {
		return 0, 0
	}
	return remaining, waitAt(max(total-remaining, 0))
}
