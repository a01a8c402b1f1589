package core

import "github.com/taskrig/taskrig/internal/bpmn"

// A behaviour is what one kind of element does.
type behaviour interface {
	// execute runs once x has entered the activity. It waits by just returning, or calls x.leave.
	execute(x *Execution)
	// depart chooses where x goes when it leaves.
	depart(x *Execution)
}

// A composite runs other activities inside itself.
type composite interface {
	behaviour
	// branchEnded is called when one of several tokens in the scope has ended.
	branchEnded(scope, branch *Execution)
	// emptied is called when the only token in the scope has ended.
	emptied(scope *Execution)
}

// passThrough is the behaviour of elements that do nothing, and the base of the others.
type passThrough struct{}

func (passThrough) execute(x *Execution) { x.leave() }

func (passThrough) depart(x *Execution) {
	x.rememberForCompensation()
	a := x.at
	switch {
	case len(a.Model.Outgoing) > 0 || a.Model.DefaultID != "":
		flows := x.openFlows()
		if len(flows) == 0 {
			fail(engineError("ENGINE-02006 No conditional sequence flow leaving the Flow Node '%s' "+
				"could be selected for continuing the process.", a.ID))
		}
		x.exitBy(flows)
	case a.Model.ForCompensation && x.compensating():
		x.endCompensation()
	default:
		x.end(true)
	}
}

// wait is the behaviour of elements that do nothing until their event occurs.
type wait struct{ passThrough }

func (wait) execute(*Execution) {}

func behaviourOf(element *bpmn.Element) behaviour {
	switch element.Kind {
	case bpmn.UserTask:
		return userTask{}
	case bpmn.ReceiveTask:
		return wait{}
	case bpmn.CallActivity:
		return callActivity{}
	case bpmn.SubProcess, bpmn.EventSubProcess, bpmn.Transaction:
		return subProcess{}
	case bpmn.MultiInstanceBody:
		if element.Loop.Sequential {
			return sequentialLoop{}
		}
		return parallelLoop{}
	case bpmn.ExclusiveGateway:
		return exclusiveGateway{}
	case bpmn.ParallelGateway:
		return parallelGateway{}
	case bpmn.InclusiveGateway:
		return inclusiveGateway{}
	case bpmn.EventBasedGateway:
		return eventBasedGateway{}
	case bpmn.CatchEvent:
		return catchBehaviour(element)
	}
	switch {
	case element.External() != nil:
		return externalTask{}
	case element.Implementation != nil:
		return serviceTask{}
	case element.Kind == bpmn.ThrowEvent || element.Kind == bpmn.EndEvent:
		return throwBehaviour(element)
	}
	return passThrough{}
}

func catchBehaviour(event *bpmn.Element) behaviour {
	afterGateway := event.Host != nil && event.Host != event
	switch {
	case afterGateway || event.Trigger() == bpmn.Link:
		return passThrough{}
	case event.Trigger() == bpmn.Conditional:
		return conditionalCatch{}
	}
	return wait{}
}

func throwBehaviour(event *bpmn.Element) behaviour {
	switch event.Trigger() {
	case bpmn.Error:
		return errorEnd{}
	case bpmn.Signal:
		return signalThrow{}
	case bpmn.Escalation:
		return escalationThrow{}
	case bpmn.Compensation:
		return compensationThrow{}
	case bpmn.Cancel:
		return cancelEnd{}
	case bpmn.None, bpmn.Terminate:
		if event.Kind == bpmn.EndEvent {
			return plainEnd{}
		}
	}
	return passThrough{}
}

// plainEnd is a none or terminate end event. The latter has done its work on entry.
type plainEnd struct{ passThrough }

func (plainEnd) execute(x *Execution) { x.end(true) }
