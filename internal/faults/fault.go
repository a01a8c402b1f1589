// Package faults breaks things between a worker and an engine, by name. It
// works on the wire and uses plain time, so it serves any worker and any
// engine, on a scenario's clock or on the wall clock.
package faults

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Kind is a way of going wrong. Its value is its name.
type Kind string

const (
	HandlerError Kind = "handler-error"
	Panic        Kind = "panic"
	Hang         Kind = "hang"
	Slow         Kind = "slow"
	BPMNError    Kind = "bpmn-error"
	CrashBefore  Kind = "crash-before"
	CrashAfter   Kind = "crash-after"
	LockStolen   Kind = "lock-stolen"
	RequestLost  Kind = "request-lost"
	ResponseLost Kind = "response-lost"
	Conflict     Kind = "conflict"
	Outage       Kind = "outage"
	Unauthorized Kind = "unauthorized"
	SilentPoll   Kind = "silent-poll"
	Cancelled    Kind = "cancelled"
	Suspended    Kind = "suspended"

	DependencyError   Kind = "dependency-error"
	DependencyTimeout Kind = "dependency-timeout"
	DependencyReset   Kind = "dependency-reset"
)

// WireKinds need nothing of the worker but its traffic.
var WireKinds = []Kind{
	Panic, Hang, Slow, BPMNError, CrashBefore, CrashAfter, LockStolen, RequestLost, ResponseLost,
	Conflict, Outage, Unauthorized, SilentPoll, Cancelled, Suspended,
}

// DependencyKinds strike at a fault point.
var DependencyKinds = []Kind{DependencyError, DependencyTimeout, DependencyReset}

// Timed tells whether a fault of this kind needs a Duration.
func (k Kind) Timed() bool { return k == Slow || k == Outage || k == Unauthorized || k == Suspended }

// A Fault is a Kind, and what it is aimed at.
type Fault struct {
	Kind   Kind
	Target string // a topic or an element id; optional beside a Point
	Point  string // for DependencyKinds
	Task   int    // if not 0, only this one of the target's tasks, counting from 1

	// Nth is the delivery to strike, or for DependencyKinds the call. It counts
	// from 1 and from when the fault was added; 0 means 1.
	Nth   int
	Every bool          // strike each later one too
	For   time.Duration // go on striking for this long

	Duration time.Duration // of a Timed kind
	Code     string        // of a BPMNError
}

// Validate says what is wrong with f, if anything.
func (f Fault) Validate() error {
	dependency := slices.Contains(DependencyKinds, f.Kind)
	switch {
	case !dependency && f.Kind != HandlerError && !slices.Contains(WireKinds, f.Kind):
		return fmt.Errorf("there is no fault named %q", f.Kind)
	case dependency && f.Point == "":
		return fmt.Errorf("%s needs the name of a fault point", f.Kind)
	case !dependency && f.Target == "":
		return fmt.Errorf("%s needs a topic or an element id to aim at", f.Kind)
	case f.Kind.Timed() && f.Duration <= 0:
		return fmt.Errorf("%s needs a duration above zero", f.Kind)
	case f.Kind == BPMNError && f.Code == "":
		return fmt.Errorf("%s needs an error code", f.Kind)
	case f.Nth < 0:
		return errors.New("deliveries count from 1")
	case f.For < 0:
		return fmt.Errorf("%s cannot last for %v", f.Kind, f.For)
	}
	return nil
}

// Name is the fault without its aim, such as "bpmn-error:unknown-recipient".
func (f Fault) Name() string {
	if detail := f.Code + f.Point; detail != "" {
		return string(f.Kind) + ":" + detail
	}
	return string(f.Kind)
}

func (f Fault) String() string {
	var b strings.Builder
	b.WriteString(f.Name())
	if f.Kind.Timed() {
		fmt.Fprintf(&b, " (%v)", f.Duration)
	}
	if f.Target != "" {
		b.WriteString(" at " + f.Target)
	}
	if f.Task > 0 {
		fmt.Fprintf(&b, ", task %d", f.Task)
	}
	unit := "delivery"
	if f.Point != "" {
		unit = "call"
	}
	switch {
	case f.Every && f.Nth <= 1:
		fmt.Fprintf(&b, ", every %s", unit)
	case f.Every:
		fmt.Fprintf(&b, ", from %s %d on", unit, f.Nth)
	default:
		fmt.Fprintf(&b, ", %s %d", unit, max(f.Nth, 1))
	}
	if f.For > 0 {
		fmt.Fprintf(&b, ", for %v", f.For)
	}
	return b.String()
}
