package check

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
)

var (
	earlyTimer         = rule{"early-timer", Warning}
	earlyReminder      = rule{"early-timer", Note}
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
			if scope.Kind == bpmn.EventSubProcess && scope.Initial != nil && scope.Initial.Event.Interrupting {
				scope = scope.Parent // whose events ended when it was interrupted
			}
		}
	}
}

// checkDeadlines finds timers that cancel the task e while it still has retries.
func (c *checker) checkDeadlines(e *bpmn.Element, retries Retries) {
	for event := range eventsAround(e) {
		t := literalTimer(event)
		if t == nil || t.Kind == bpmn.TimeDate || t.Kind == bpmn.TimeCycle && !isPeriod(t.Expr.Text) {
			continue
		}
		due, err := firstDue(t)
		after := due.Sub(anyDay).Seconds()
		if err != nil || retries.Count == 0 || after > retries.IncidentAfterSeconds {
			continue
		}
		message := fmt.Sprintf("the timer %s fires after %s, but the retries (%s) take %s",
			event.ID, inWords(after), retries.Cycle, inWords(retries.IncidentAfterSeconds))
		switch {
		case event.Event.Interrupting:
			c.report(earlyTimer, e.ID, e.Line, message+"; it cancels the task, so a lasting failure never becomes an incident",
				"lengthen the timer or shorten the retries, unless the timer is meant to give up on the task")
		case event.Host == e.Outer():
			c.report(earlyReminder, e.ID, e.Line, message+"; it does not interrupt them", "none is needed if that is what you meant")
		}
	}
}

// isPeriod tells a cycle such as R3/PT5M from those that follow the calendar.
func isPeriod(cycle string) bool {
	_, period, _ := strings.Cut(cycle, "/")
	return strings.HasPrefix(cycle, "R") && strings.HasPrefix(period, "P") && !strings.Contains(period, "/")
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
