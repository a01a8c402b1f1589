// Package timer computes when Camunda's timers and job retries are due, with
// its calendar arithmetic, its quirks and the texts of its errors. The engine's
// time zone is UTC.
package timer

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/value"
)

// AfterDuration returns when a timeDuration that starts at from is due.
func AfterDuration(text string, from time.Time) (time.Time, error) {
	i, err := parseInterval(text, from)
	if err != nil {
		return time.Time{}, badDueDate(text, err)
	}
	return scheduled(i.after(from))
}

// AtDate returns when a timeDate is due.
func AtDate(text string, now time.Time) (time.Time, error) {
	if strings.HasPrefix(text, "P") {
		p, err := parseJodaPeriod(text)
		return p.addTo(now), badDueDate(text, err)
	}
	due, err := ParseDateTime(text)
	return due.UTC(), badDueDate(text, err)
}

// Cycle is a timeCycle that has started. It is immutable.
type Cycle struct {
	cron     *cron
	interval interval
	err      error // Camunda finds some faults only when the first job runs
}

// StartCycle starts a timeCycle at now, and returns when it is first due.
func StartCycle(text string, now time.Time) (Cycle, time.Time, error) {
	if !strings.HasPrefix(text, "R") {
		c, err := parseCron(text)
		if err != nil {
			return Cycle{}, time.Time{}, badCycle(text, err)
		}
		return Cycle{cron: c}, c.after(now), nil
	}
	i, err := parseInterval(text, now)
	if err != nil {
		return Cycle{}, time.Time{}, badCycle(text, err)
	}
	due, err := scheduled(i.after(now))
	if len(fields(text, "/")) != 2 {
		return Cycle{interval: i}, due, err
	}
	// Camunda notes the start in the text, without its milliseconds.
	text = strings.ReplaceAll(text, "/", now.UTC().Format("/2006-01-02T15:04:05/"))
	i, later := parseInterval(text, now)
	return Cycle{interval: i, err: badCycle(text, later)}, due, err
}

// Next returns when the cycle is due again after its job ran at now, or false if it has ended.
func (c Cycle) Next(now time.Time) (time.Time, bool, error) {
	switch {
	case c.err != nil:
		return time.Time{}, false, c.err
	case c.cron != nil:
		return c.cron.after(now), true, nil
	}
	due, ok := c.interval.after(now)
	return due, ok, nil
}

// Retries is a failedJobRetryTimeCycle.
type Retries struct {
	// Runs is the job's retries when it is created.
	Runs  int
	waits []string
}

// ParseRetries reads a failedJobRetryTimeCycle. It returns false if Camunda would use its default instead.
func ParseRetries(text string) (Retries, bool) {
	waits := fields(text, ",")
	for i, wait := range waits {
		waits[i] = strings.TrimSpace(wait)
	}
	r := Retries{Runs: len(waits) + 1, waits: waits}
	if len(waits) != 1 { // the items of a list are not checked until they are needed
		return r, true
	}
	i, err := parseInterval(waits[0], time.Time{})
	if i.repeats {
		r.Runs = i.times
	}
	return r, err == nil
}

// Due returns when a job that failed at now runs again. left is its retries before that
// failure is subtracted. On an error Camunda leaves the due date as it was; the zero time
// means that it clears it.
func (r Retries) Due(left int, now time.Time) (time.Time, error) {
	if len(r.waits) == 0 {
		return time.Time{}, errors.New("the retry cycle has no interval")
	}
	i, err := parseInterval(r.waits[max(0, min(len(r.waits)-1, len(r.waits)-left+1))], now)
	if err != nil {
		return time.Time{}, err
	}
	due, _ := i.after(now)
	return due, nil
}

func scheduled(due time.Time, ok bool) (time.Time, error) {
	if !ok {
		return due, value.Throw("org.camunda.bpm.engine.exception.NullValueException", "duedate is null")
	}
	return due, nil
}

func badDueDate(text string, cause error) error {
	return explain("ENGINE-09027 Exception while resolving duedate", text, cause)
}

func badCycle(text string, cause error) error {
	return explain("ENGINE-09026 Exception while parsing cycle expression", text, cause)
}

func explain(problem, text string, cause error) error {
	if _, unsupported := errors.AsType[*value.UnsupportedError](cause); unsupported || cause == nil {
		return cause
	}
	return value.Throw(value.EngineException, "%s '%s': %s", problem, text, cause)
}

// malformed returns an error in the words of the Java library that would raise it.
func malformed(format string, args ...any) error {
	return &value.Exception{Class: value.IllegalArgument, Message: fmt.Sprintf(format, args...)}
}

// fields splits as Java does, dropping empty fields at the end.
func fields(text, separator string) []string {
	all := strings.Split(text, separator)
	for text != "" && len(all) > 0 && all[len(all)-1] == "" {
		all = all[:len(all)-1]
	}
	return all
}
