package scenarios

import (
	"context"
	"fmt"
	"time"

	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/suggest"
)

// A Fault is something that goes wrong on purpose. Its target is a topic or an
// element id, and it strikes the first delivery there after [Scenario.Inject].
//
// Faults reach any worker, on any engine. Where a foreign worker's handler
// cannot be seen, they strike at its first [FaultPoint], or else on the wire.
type Fault struct{ f faults.Fault }

// Inject arms faults. One that has not struck when the scenario ends fails it.
func (s *Scenario) Inject(all ...Fault) {
	s.t.Helper()
	for _, fault := range all {
		s.step(nil, func(context.Context) error {
			if fault.f.Target != "" {
				if err := s.models.CheckTarget(fault.f.Target, true); err != nil {
					return err
				}
			}
			if fault.f.Point != "" {
				s.orphans.open.Store(true)
			}
			return s.faults.Add(fault.f)
		}, "inject %v", fault)
	}
}

func (s *Scenario) explainUnstruck(f faults.Fault) error {
	why := "no such delivery got that far"
	var points []string
	for _, point := range s.log.Points() {
		points = append(points, point.Name)
	}
	switch {
	case f.Point != "" && len(points) == 0:
		why = "no fault point was reached; on any goroutine but the handler's own, FaultPoint and FaultTransport need the handler's context"
	case f.Point != "":
		why = "no such call was made" + suggest.Near(f.Point, points)
	case f.Kind == faults.HandlerError && s.crew.foreign:
		why += ", or it went to a foreign worker, whose handler can only be failed at a FaultPoint"
	}
	return fmt.Errorf("the injected fault (%v) never struck: %s\n\n%s", f, why, s.story(nil))
}

// Nth aims the fault at the nth delivery, or the nth call of a fault point, counting from 1.
func (f Fault) Nth(n int) Fault {
	if f.f.Nth = n; n == 0 {
		f.f.Nth = -1 // refused by Inject
	}
	return f
}

// Always makes the fault strike every delivery or call from then on.
func (f Fault) Always() Fault {
	f.f.Every = true
	return f
}

// For makes the fault strike every delivery or call, and every resent report,
// until d after it first does.
func (f Fault) For(d time.Duration) Fault {
	f.f.For = d
	return f
}

// String describes the fault, as in "crash-after at SendMail, every delivery".
func (f Fault) String() string { return f.f.String() }

func aimed(kind faults.Kind, target string) Fault { return timed(kind, target, 0) }

func timed(kind faults.Kind, target string, d time.Duration) Fault {
	return Fault{faults.Fault{Kind: kind, Target: target, Duration: d}}
}

// HandlerError returns an error in place of the handler.
func HandlerError(target string) Fault { return aimed(faults.HandlerError, target) }

// HandlerPanic panics in place of the handler.
func HandlerPanic(target string) Fault { return aimed(faults.Panic, target) }

// Hang blocks in place of the handler, until 30 seconds after its context has ended.
func Hang(target string) Fault { return aimed(faults.Hang, target) }

// Slow makes the handler take d longer.
func Slow(target string, d time.Duration) Fault { return timed(faults.Slow, target, d) }

// BPMNError reports a BPMN error in place of the handler's result.
func BPMNError(target, code string) Fault {
	return Fault{faults.Fault{Kind: faults.BPMNError, Target: target, Code: code}}
}

// CrashBefore kills the worker just before the handler runs. It loses every
// task that it holds, and is back at once; the tasks return as their locks expire.
func CrashBefore(target string) Fault { return aimed(faults.CrashBefore, target) }

// CrashAfter is [CrashBefore] after the handler has run, and before it is reported.
func CrashAfter(target string) Fault { return aimed(faults.CrashAfter, target) }

// LockStolen gives the task's lock to another worker as the handler starts.
// That one holds it for five minutes, and never reports.
func LockStolen(target string) Fault { return aimed(faults.LockStolen, target) }

// RequestLost resets the connection before the report reaches the engine.
func RequestLost(target string) Fault { return aimed(faults.RequestLost, target) }

// ResponseLost resets the connection after the engine has acted on the report.
func ResponseLost(target string) Fault { return aimed(faults.ResponseLost, target) }

// Conflict answers the report with an OptimisticLockingException.
func Conflict(target string) Fault { return aimed(faults.Conflict, target) }

// Outage refuses every worker's connections for d, from when the handler starts.
func Outage(target string, d time.Duration) Fault { return timed(faults.Outage, target, d) }

// Unauthorized answers every worker with 401 for d, from when the handler starts.
func Unauthorized(target string, d time.Duration) Fault { return timed(faults.Unauthorized, target, d) }

// SilentPoll lets the poll lock the task, and never answers it.
func SilentPoll(target string) Fault { return aimed(faults.SilentPoll, target) }

// Cancelled deletes the task's instance as the handler starts.
func Cancelled(target string) Fault { return aimed(faults.Cancelled, target) }

// Suspended suspends the task's instance for d, from when the handler starts.
func Suspended(target string, d time.Duration) Fault { return timed(faults.Suspended, target, d) }

func atPoint(kind faults.Kind, point string) Fault {
	return Fault{faults.Fault{Kind: kind, Point: point}}
}

// DependencyError makes a [FaultPoint] return an error, and a [FaultTransport] answer 503.
func DependencyError(point string) Fault { return atPoint(faults.DependencyError, point) }

// DependencyTimeout makes a fault point take 30 seconds and return a timeout, a [net.Error].
func DependencyTimeout(point string) Fault { return atPoint(faults.DependencyTimeout, point) }

// DependencyReset makes a fault point return "connection reset by peer".
func DependencyReset(point string) Fault { return atPoint(faults.DependencyReset, point) }
