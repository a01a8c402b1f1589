package core

import (
	"errors"
	"iter"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/value"
)

// errorEnd is an error end event.
type errorEnd struct{ passThrough }

func (errorEnd) execute(x *Execution) {
	event, s := x.at.Model.Event, x.here()
	x.throw(BPMNError{event.Code, s.text(event.ErrorMessage)})
}

// throw hands a BPMN error to the event that catches it. If there is none, the token just ends.
func (x *Execution) throw(err BPMNError) {
	caught := x.catchError(value.OfString(err.Code), err.Message, func(code string) bool { return code == "" || code == err.Code })
	if !caught {
		x.end(true)
	}
}

// throwFromTask throws the error that a worker or a user reports for the task at x.
func (x *Execution) throwFromTask(code string, message *string, variables Vars) {
	if isBlank(code) {
		fail(engineError("Error Code is empty"))
	}
	if message != nil && isBlank(*message) {
		fail(engineError("Error Message is empty"))
	}
	err := attempt(func() {
		x.setVariables(admit(variables), false)
		x.throw(BPMNError{code, message})
	})
	if err != nil {
		fail(wrap(err, "ENGINE-13033 Propagation of bpmn error %s failed. ", code))
	}
}

// raise handles the error of some code that ran in x. An event can catch a Java
// exception too, by the name of its class; one that none catches ends the command.
func (x *Execution) raise(err error) {
	if thrown, ok := errors.AsType[*BPMNError](err); ok {
		x.throw(*thrown)
		return
	}
	thrown := asError(err)
	if thrown.Unsupported || thrown.cause == nil || !x.catchError(value.Value{}, &thrown.Message, thrown.isA) {
		fail(thrown)
	}
}

// isA reports whether the root cause of e is of a Java class.
func (e *Error) isA(class string) bool {
	switch class {
	case "":
		return false
	case "java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException":
		return true
	}
	return strings.HasPrefix(e.Message, class+": ") // as Java words an exception that only wraps its cause
}

func (x *Execution) catchError(code value.Value, message *string, matches func(code string) bool) bool {
	thrower := x.at
	for scope, holder := range x.outward() {
		event := errorCatcher(scope, thrower, matches)
		if event == nil {
			continue
		}
		if scope == thrower && x.run == nil {
			fail(errNoCatchingExecution)
		}
		definition := event.Model.Event
		if definition.CodeVariable != "" {
			check(holder.setVariable(definition.CodeVariable, code))
		}
		if definition.MessageVariable != "" {
			check(holder.setVariable(definition.MessageVariable, nullableString(message)))
		}
		holder.start(event.handler())
		return true
	}
	return false
}

// errorCatcher returns the error event of a scope that takes precedence among those that match, or nil.
func errorCatcher(scope, thrower *Activity, matches func(code string) bool) *Activity {
	var best *Activity
	bestRank := -1
	for _, element := range scope.Model.Catchers {
		event := scope.process.activity(element)
		if element.Trigger() != bpmn.Error || !matches(element.Event.Code) || event.handler().encloses(thrower) {
			continue
		}
		rank := 0
		if element.Kind == bpmn.StartEvent {
			rank = 2
		}
		if element.Event.Code != "" {
			rank++
		}
		if rank > bestRank {
			best, bestRank = event, rank
		}
	}
	return best
}

// outward yields the scopes around the token x with their executions, and goes on in the
// calling processes. Each called process that it reaches the top of hands its outputs to its caller.
func (x *Execution) outward() iter.Seq2[*Activity, *Execution] {
	return func(yield func(*Activity, *Execution) bool) {
		for token := x; token != nil; token = token.Instance.caller {
			scope := token.at
			if token.flow != nil || !scope.isScope {
				scope = scope.parent
			}
			for ; scope != nil; scope = scope.parent {
				if caller := token.Instance.caller; scope.parent == nil && caller != nil {
					caller.receiveOutputs(token.Instance.Root)
				}
				if !yield(scope, token.executionOf(scope)) {
					return
				}
			}
		}
	}
}
