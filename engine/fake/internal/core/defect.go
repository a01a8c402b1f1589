package core

import (
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/value"
)

// Some valid models make Camunda itself break. A spec must not pass on them, so the fake breaks alike.

const implPackage = "org.camunda.bpm.engine.impl."

func nullPointer(method, culprit string) *Error {
	return exception(NullPointer, `Cannot invoke "%s%s" because %s is null`, implPackage, method, culprit)
}

var (
	// The outputs of a process's last activity are mapped again, when no scope is left to take them.
	errNoOuterScope = nullPointer("core.variable.scope.AbstractVariableScope.setVariable(String, Object)", `"outerScope"`)

	// The outputs of a subprocess that could be compensated are mapped again, into a process that has ended.
	errEndedScope = nullPointer("persistence.entity.ExecutionEntity.delayEvent("+
		implPackage+"pvm.runtime.PvmExecutionImpl, "+implPackage+"core.variable.event.VariableEvent)", `"scopeExecution"`)

	// Two interrupting events of one scope fire in the same move.
	errNoActivity = nullPointer("pvm.PvmActivity.isScope()", `"activity"`)

	// The token of an asynchronous continuation has moved on without its job.
	errJobWithoutActivity = nullPointer("pvm.process.ActivityImpl.isAsyncBefore()", `"activity"`)

	// A called process has only start events that need a trigger.
	errNoInitial = nullPointer("pvm.process.ActivityImpl.isAsyncBefore()",
		`the return value of "`+implPackage+`pvm.runtime.PvmExecutionImpl.getActivity()"`)

	// A task that has ended, and waits for its asynchronous end, throws to its own boundary event.
	errNoCatchingExecution = nullPointer("pvm.runtime.PvmExecutionImpl.executeActivity("+implPackage+"pvm.PvmActivity)", `"errorHandlingExecution"`)

	// A process that was started at a boundary event has a token that is nowhere, and an inclusive gateway asks where.
	errEmptyToken = exception(NullPointer, `Cannot invoke "Object.equals(Object)" because "srcActivity" is null`)

	// A process was started at a compensation handler.
	errLoneHandler = nullPointer("pvm.runtime.PvmExecutionImpl.getFlowScopeExecution()",
		`the return value of "`+implPackage+`pvm.runtime.PvmExecutionImpl.getParent()"`)

	// A scope that is being compensated is left by its flows, and the token comes to the throw that waits for it.
	errThrowInsideItself = exception("IndexOutOfBoundsException", "Index -1 out of bounds for length 0")

	// A token is made to leave a scope that it has not entered, or a handler to start in one.
	errNoScopeExecution = engineError("Cannot construct activity-execution mapping: there are " +
		"more scope executions missing than explained by the flow scope hierarchy.")

	// An execution is removed while something still refers to it.
	errForeignKey = &Error{Type: PersistenceException, Code: 10001, Message: errTooLong.Message}
)

// noFlow is the error for a fork, straight from a scope activity, in a subprocess that is a compensation handler.
func noFlow(token *Execution) *Error {
	return exception(PvmException, "%s: no transition to take specified", token)
}

// strands reports whether the throw x would start a handler in a scope that has no execution.
// That happens when a boundary event's handler is a subprocess, and throws compensation in turn.
func (x *Execution) strands(handler *Activity) bool {
	if x.at == nil || !x.at.throwsCompensation || !handler.isScope || handler.parent.encloses(x.at) {
		return false
	}
	// Camunda forgives one missing execution for each scope that had none in its early versions.
	for scope := handler.parent; scope != nil; scope = scope.parent {
		_, sequential := scope.behaviour.(sequentialLoop)
		if sequential || scope.Model.Kind == bpmn.EventSubProcess ||
			scope.Model.Kind == bpmn.MultiInstanceBody && x.executionOf(scope).compensating() {
			return false
		}
	}
	return true
}

// outsideItsScope reports whether x waits for a job before or after a scope activity, and yet claims to be inside.
func (x *Execution) outsideItsScope() bool {
	return x.isScope && x.tokens == 0 && x.run != nil && x.at != nil && x.at.isScope && x.scope != x.at
}

// orphans reports whether x has been removed, and yet has children or holds anything but jobs.
func (x *Execution) orphans() bool {
	return x.gone && (x.firstChild != nil || x.externalTask != nil || x.userTask != nil ||
		!x.subscriptions.empty() || len(x.variables.list) > 0 || !x.incidents.empty())
}

// notAnInteger is the error for a counter of a multi-instance activity that was overwritten with another type.
func notAnInteger(v value.Value) *Error {
	const variable = "org.camunda.bpm.engine.variable."
	class := variable + "impl.value.PrimitiveTypeValueImpl$" + v.Kind().String() + "ValueImpl"
	switch v.Kind() {
	case value.Null, value.Object, value.File:
		class = variable + "impl.value." + v.Kind().String() + "ValueImpl"
	case value.JSON, value.XML:
		class = "org.camunda.spin.plugin.variable.value.impl." + v.Kind().String() + "ValueImpl"
	}
	return exception(ClassCast, "class %[1]s cannot be cast to class %[2]s (%[1]s and %[2]s are in unnamed module of loader 'app')",
		class, variable+"value.IntegerValue")
}
