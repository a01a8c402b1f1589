package core

import (
	"errors"
	"iter"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/value"
)

// errorEnd is an error end event.
type errorEnd struct{ passThrough }

func (errorEnd) execute(x *Execution) {
	event, s := x.at.Model.Event, x.here()
	thrown := BPMNError{event.Code, s.text(event.ErrorMessage)}
	var c catcher
	if err := attempt(func() { c = x.findCatcher(thrown.hasCode) }); err != nil {
		fail(failedErrorEnd(x.at, err))
	}
	x.throwTo(c, thrown)
}

// failedErrorEnd is the error for an error end event whose process cannot hand its outputs to its caller.
func failedErrorEnd(end *Activity, err *Error) *Error {
	cause := juel.DescribeCause(err)
	if cause == "" || err.Unsupported || err.Missing != nil {
		return err
	}
	failure := wrap(err, `couldn't execute activity <errorEndEvent id="%s" ...>: %s`, end.ID, cause)
	failure.Type = PvmException
	return failure
}

// hasCode reports whether an event with the given error code, or with none, catches e.
func (e *BPMNError) hasCode(code string) bool { return code == "" || code == e.Code }

// throw hands a BPMN error to the event that catches it. If there is none, the token just ends.
func (x *Execution) throw(err BPMNError) { x.throwTo(x.findCatcher(err.hasCode), err) }

func (x *Execution) throwTo(c catcher, err BPMNError) {
	if !c.catch(value.OfString(err.Code), err.Message) {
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
	if thrown.Unsupported || thrown.cause == nil || !x.findCatcher(thrown.isA).catch(value.Value{}, &thrown.Message) {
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

// A catcher is an error event and the execution of its scope. The zero value catches nothing.
type catcher struct {
	event  *Activity
	holder *Execution
}

func (x *Execution) findCatcher(matches func(code string) bool) catcher {
	thrower := x.at
	for scope, holder := range x.outward() {
		event := errorCatcher(scope, thrower, matches)
		if event == nil {
			continue
		}
		if scope == thrower && x.run == nil {
			fail(errNoCatchingExecution)
		}
		return catcher{event, holder}
	}
	return catcher{}
}

// catch starts the handler of the event, and reports whether there is one.
func (c catcher) catch(code value.Value, message *string) bool {
	if c.event == nil {
		return false
	}
	definition := c.event.Model.Event
	if definition.CodeVariable != "" {
		check(c.holder.setVariable(definition.CodeVariable, code))
	}
	if definition.MessageVariable != "" {
		check(c.holder.setVariable(definition.MessageVariable, nullableString(message)))
	}
	c.holder.start(c.event.handler())
	return true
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
