package core

import (
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/value"
)

// escalationThrow is an intermediate or end event that throws an escalation.
type escalationThrow struct{ passThrough }

func (escalationThrow) execute(x *Execution) {
	if event := x.escalate(x.at.Model.Event.Code); event == nil || !event.Model.Event.Interrupting {
		x.successor().leave()
	}
}

// escalate starts the handler of an escalation, and returns the event that caught it, or nil.
func (x *Execution) escalate(code string) *Activity {
	for scope, holder := range x.outward() {
		event := escalationCatcher(scope, x.at, code)
		if event == nil {
			continue
		}
		handler := event.handler()
		if !event.Model.Event.Interrupting {
			holder = holder.executionOf(handler.parent)
		}
		if name := event.Model.Event.CodeVariable; name != "" {
			check(holder.setVariable(name, value.OfString(code)))
		}
		holder.start(handler)
		return event
	}
	return nil
}

// escalationCatcher returns the event of a scope that catches code, or nil. Event subprocesses come first.
func escalationCatcher(scope, thrower *Activity, code string) *Activity {
	for _, kind := range [...]bpmn.Kind{bpmn.StartEvent, bpmn.BoundaryEvent} {
		for _, element := range scope.Model.Catchers {
			event := scope.process.activity(element)
			if element.Kind == kind && element.Trigger() == bpmn.Escalation &&
				(element.Event.Code == "" || element.Event.Code == code) && event.handler() != thrower.parent {
				return event
			}
		}
	}
	return nil
}
