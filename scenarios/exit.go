package scenarios

import (
	"fmt"
	"runtime/debug"
	"strings"
)

// This file holds the ways in which a trial's body ends early.

// Panics that end a trial's body.
type (
	unreachable struct{}
	abort       struct{ reason string }
)

// trialT turns a scenario's failure into a finding of its trial.
type trialT struct{ T }

func (trialT) Helper() {}

func (trialT) Fatalf(format string, args ...any) { panic(abort{fmt.Sprintf(format, args...)}) }

// excuse runs f, which may find that it cannot go on.
func (tr *trial) excuse(f func()) {
	defer func() {
		if value := recover(); value != nil && value != (unreachable{}) {
			panic(carry(value))
		}
	}()
	f()
}

// A bodyPanic is a panic of the body, with the stack at which it happened.
type bodyPanic struct {
	value any
	stack string
}

func (p *bodyPanic) Error() string { return fmt.Sprintf("%v\n\n%s", p.value, p.stack) }

// carry must be called while the panic is being recovered.
func carry(value any) any {
	switch value.(type) {
	case nil, abort, *bodyPanic:
		return value
	}
	if stack := string(debug.Stack()); !isAssertion(stack) {
		return &bodyPanic{value, ownFrames(stack)}
	}
	return value // Ginkgo knows its own
}

// ownFrames keeps what lies between the panic and this package.
func ownFrames(stack string) string {
	_, frames, _ := strings.Cut(stack, "\npanic(")
	_, frames, _ = strings.Cut(frames, "\n")
	_, frames, _ = strings.Cut(frames, "\n")
	frames, _, _ = strings.Cut(frames, "github.com/taskrig/taskrig/scenarios.(*trial)")
	return frames
}

// guard makes a finding of a run that fails.
func (tr *trial) guard(f func()) {
	defer func() {
		switch value := carry(recover()).(type) {
		case nil:
		case abort:
			tr.findings = append(tr.findings, finding{damage: failed, what: value.reason})
		case *bodyPanic:
			tr.findings = append(tr.findings, finding{damage: failed, what: fmt.Sprintf("the body or an invariant panicked: %v\n%s", value, tr.s.story(nil))})
		default:
			panic(value)
		}
	}()
	f()
}
