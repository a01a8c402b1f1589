package fake

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/internal/goroutine"
)

// never is later than any time.
const never = core.Time(math.MaxInt64)

// clock stands still at a time, or runs ahead of the wall clock.
type clock struct {
	frozen bool
	at     time.Time
	ahead  core.Time
}

func (c *clock) now() core.Time {
	if c.frozen {
		return core.TimeOf(c.at)
	}
	return core.TimeOf(time.Now()) + c.ahead
}

// Now returns the engine's time, to the millisecond.
func (e *Engine) Now() time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.clock.now().Std()
}

// SetClock moves the clock forward to t, and tries the parked polls again.
// A clock that is not [Manual] runs on from there, and the jobs that fell due run first.
//
// PUT /taskrig/clock with {"time": "2030-01-01T00:00:00Z"} does the same.
func (e *Engine) SetClock(t time.Time) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	now, then := e.clock.now(), core.TimeOf(t)
	if then < now {
		return fmt.Errorf("the clock only moves forward: it is %s, which is after %s",
			now.Std().Format(time.RFC3339Nano), t.UTC().Format(time.RFC3339Nano))
	}
	e.clock.at, e.clock.ahead = t, e.clock.ahead+then-now
	if !e.closed {
		e.stopAlarm()
		e.polls.stirred = true
		e.settle(then)
	}
	return nil
}

const clockPath = "/taskrig/clock"

// serveClock answers a request to clockPath with a status and, for an error, its cause.
func (e *Engine) serveClock(r *http.Request) (int, error) {
	if r.Method != http.MethodPut {
		return http.StatusMethodNotAllowed, fmt.Errorf("%s takes only PUT", clockPath)
	}
	var body struct{ Time *time.Time }
	if r.Body == nil || json.NewDecoder(io.LimitReader(r.Body, 1<<10)).Decode(&body) != nil || body.Time == nil {
		return http.StatusBadRequest, fmt.Errorf(`%s takes a time in RFC 3339, as in {"time": "2030-01-01T00:00:00Z"}`, clockPath)
	}
	if err := e.SetClock(*body.Time); err != nil {
		return http.StatusBadRequest, err
	}
	return http.StatusNoContent, nil
}

// setAlarm makes the timer fire when the next thing is due, and not at all if nothing is.
func (e *Engine) setAlarm() {
	if e.clock.frozen {
		return
	}
	at := e.polls.nextDue()
	if job := e.core.NextJob(); job != nil {
		at = min(at, job.DueDate)
	}
	if at == e.alarmAt {
		return
	}
	if e.alarmAt = at; at == never {
		e.stopAlarm()
		return
	}
	wait := goroutine.TimerWait(time.Until((at - e.clock.ahead).Std()))
	if e.alarm == nil {
		e.alarm = time.AfterFunc(wait, e.ring)
	} else {
		e.alarm.Reset(wait)
	}
}

func (e *Engine) stopAlarm() {
	if e.alarmAt = never; e.alarm != nil {
		e.alarm.Stop()
	}
}

func (e *Engine) ring() {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer func() { _ = e.recovered(recover()) }() // reported; there is no request to answer
	if !e.closed {
		e.alarmAt = never
		e.settle(e.clock.now())
	}
}
