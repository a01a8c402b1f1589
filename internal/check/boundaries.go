package check

import (
	"fmt"
	"iter"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

var (
	conditionalRefires = rule{"conditional-refire", Warning}
	uncaughtError      = rule{"uncaught-error", Warning}
)

// eventsAround yields the events that listen while the task e waits, innermost first.
func eventsAround(e *bpmn.Element) iter.Seq[*bpmn.Element] {
	return func(yield func(*bpmn.Element) bool) {
		for scope := e; scope != nil; scope = scope.Parent {
			for _, event := range scope.Catchers {
				if !yield(event) {
					return
				}
			}
			if interruptsParent(scope) {
				scope = scope.Parent // whose events ended when it was interrupted
			}
		}
	}
}

func interruptsParent(e *bpmn.Element) bool {
	return e.Kind == bpmn.EventSubProcess && e.Initial != nil && e.Initial.Event.Interrupting
}

// checkConditionalBoundaries finds events that fire when the worker counts a delivery in a local variable of e.
func (c *checker) checkConditionalBoundaries(e *bpmn.Element) {
	for _, boundary := range e.Catchers {
		event := boundary.Event
		onWrites := len(event.VariableEvents) == 0 || slices.Contains(event.VariableEvents, "create") || slices.Contains(event.VariableEvents, "update")
		if event.Trigger == bpmn.Conditional && !event.Interrupting && event.VariableName == "" && onWrites {
			c.report(conditionalRefires, boundary.ID, boundary.Line,
				fmt.Sprintf("while its condition holds, this event fires again whenever the worker's crash budget counts a delivery of %s in a variable", e.ID),
				"set camunda:variableName to the variable that the condition watches")
		}
	}
}

// checkThrows finds a camunda:errorEventDefinition whose error nothing catches.
func (c *checker) checkThrows(e *bpmn.Element, catches []Catch) {
	for _, definition := range e.External().Errors {
		if !slices.ContainsFunc(catches, func(catch Catch) bool { return catch.Code == "" || catch.Code == definition.Code }) {
			c.report(uncaughtError, e.ID, definition.Line,
				fmt.Sprintf("nothing in these models catches the error %q that this task is set to throw, so Camunda would end the token without an incident", definition.Code),
				"add an error boundary event for it, or check the calling process together with this one")
		}
	}
}
