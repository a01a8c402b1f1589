package worker

import (
	"cmp"
	"errors"
	"maps"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// The causes with which a handler's context ends. See [context.Cause].
var (
	ErrTaskCancelled = errors.New("the task was cancelled")
	ErrLockLost      = errors.New("the task's lock was lost")
	ErrTimeout       = errors.New("the handler timed out")
	ErrShutdown      = errors.New("the worker is stopping")
)

// BPMNError ends the task with a business error for the model to catch. The
// message may be empty. The variables go with it, as do those given to [Task.Set].
//
// If the model does not catch the code, the task becomes an incident: Camunda
// would end the instance without a trace.
func BPMNError(code, message string, variables ...engine.Vars) error {
	e := &bpmnError{code: code, message: message, variables: engine.Vars{}}
	for _, vars := range variables {
		maps.Copy(e.variables, vars)
	}
	return e
}

// BPMNErrorCode reports whether a handler's error is a [BPMNError], and its code.
// With it a middleware tells a business result from a fault.
func BPMNErrorCode(err error) (code string, thrown bool) {
	found, _ := errors.AsType[verdict](err)
	if e, thrown := found.(*bpmnError); thrown {
		return e.code, true
	}
	return "", false
}

// Incident marks an error that no retry can cure: it becomes an incident at once.
func Incident(err error) error { return Retry(err, 0, 0) }

// Retry marks an error that sets its own course, whatever the retry cycle says.
// Remaining is stored as it is, so to reach an incident count it down from the
// task's Retries.
func Retry(err error, remaining int, wait time.Duration) error {
	return &retryError{cause: cmp.Or(err, errNoReason), remaining: remaining, wait: wait}
}

var errNoReason = errors.New("the handler gave no reason")

// A verdict is an error that decides the outcome. The outermost in a chain counts.
type verdict interface {
	error
	isVerdict()
}

type bpmnError struct {
	code, message string
	variables     engine.Vars
}

func (*bpmnError) isVerdict() {}

func (e *bpmnError) Error() string {
	if e.message == "" {
		return "BPMN error " + e.code
	}
	return "BPMN error " + e.code + ": " + e.message
}

type retryError struct {
	cause     error
	remaining int
	wait      time.Duration
}

func (*retryError) isVerdict()      {}
func (e *retryError) Error() string { return e.cause.Error() }
func (e *retryError) Unwrap() error { return e.cause }
