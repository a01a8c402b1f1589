package core

import (
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// An InstructionType tells what the target of an Instruction is.
type InstructionType string

const (
	StartBeforeActivity InstructionType = "startBeforeActivity"
	StartAfterActivity  InstructionType = "startAfterActivity"
	StartTransition     InstructionType = "startTransition"
)

// An Instruction puts a token somewhere in a new process instance.
type Instruction struct {
	Type                      InstructionType
	Target                    string // the id of an activity or a flow
	Variables, LocalVariables Vars
}

// A placement is an instruction whose target has been found.
type placement struct {
	Instruction
	activity                    *Activity // the source, if there is a flow
	flow                        *bpmn.Flow
	skipListeners, skipMappings bool
}

func (e *Engine) startInMiddle(d *Definition, request StartRequest) *Instance {
	first, found := d.locate(request.Instructions[0])
	if !found {
		fail(exception(NotValid, "Element '%s' does not exist in process %s: targetElement is null", first.Target, d.ID))
	}
	start := first.activity
	if first.flow != nil {
		start = d.process.activity(first.flow.Target)
	}
	p := e.newInstance(d, start, request.BusinessKey)
	root := p.Root
	root.run, root.skipListeners = wholeProcess, request.SkipCustomListeners
	root.prepare(admit(request.Variables))
	root.notify(root.scope, root.scope.startListeners, false)
	root.at, root.keepAlive = nil, true

	for _, instruction := range request.Instructions {
		place, found := d.locate(instruction)
		if !found {
			fail(instruction.refusal("Element '" + instruction.Target + "' does not exist in process '" + d.ID + "': element is null"))
		}
		place.skipListeners, place.skipMappings = request.SkipCustomListeners, request.SkipIOMappings
		root.place(place)
	}
	if root.firstChild == nil && root.ended {
		root.endProcess()
	}
	return p
}

func (i Instruction) refusal(detail string) *Error {
	what := map[InstructionType]string{
		StartBeforeActivity: "before activity", StartAfterActivity: "after activity", StartTransition: "transition",
	}[i.Type]
	return exception(NotValid, "Cannot perform instruction: Start %s '%s'; %s", what, i.Target, detail)
}

func (d *Definition) locate(i Instruction) (place placement, found bool) {
	place.Instruction = i
	element := d.Model.Element(i.Target)
	if element == d.Model.Root {
		element = nil
	}
	switch i.Type {
	case StartTransition:
		if place.flow = d.Model.Flow(i.Target); place.flow == nil || place.flow.Source.Kind == bpmn.EventBasedGateway {
			return place, false
		}
		element = place.flow.Source
	case StartAfterActivity:
		switch {
		case element == nil:
			fail(i.refusal("Activity '" + i.Target + "' does not exist: activity is null"))
		case len(element.Outgoing) == 0 || element.Kind == bpmn.EventBasedGateway:
			fail(engineError("Cannot start after activity %s; activity has no outgoing sequence flow to take", i.Target))
		case len(element.Outgoing) > 1:
			fail(engineError("Cannot start after activity %s; activity has more than one outgoing sequence flow", i.Target))
		}
		place.flow = element.Outgoing[0]
	}
	place.activity = d.process.activity(element)
	return place, element != nil
}

// place adds a token to the instance whose root x is, opening the scopes that lie in between.
func (x *Execution) place(p placement) {
	if a := p.activity.Model; a.Kind == bpmn.BoundaryEvent && a.Trigger() == bpmn.Compensation {
		fail(engineError("Cannot start before activity %s; activity is a compensation boundary event.", a.ID))
	}
	if x.firstChild == nil && x.at != nil && x.run != nil {
		x.ownsScope() // fails where an earlier instruction has left a token that Camunda cannot place
	}
	var closed []*Activity // outermost first
	scope := p.activity.parent
	for ; len(x.executionsOf(scope)) == 0; scope = scope.parent {
		closed = slices.Insert(closed, 0, scope)
	}
	holders := x.executionsOf(scope)
	if len(holders) > 1 {
		fail(engineError("Ancestor activity execution is ambiguous for activity Activity(%s)", p.activity.parent.ID))
	}
	if _, sequential := scope.behaviour.(sequentialLoop); sequential {
		fail(engineError("Concurrent instantiation not possible for activities in scope %s", scope.ID))
	}
	holders[0].tokenFor(p, append(closed, p.activity)).descend(p, closed)
}

func (x *Execution) executionsOf(scope *Activity) []*Execution {
	var holders []*Execution
	for other := range x.subtree {
		// Camunda takes an event subprocess at which the process has just ended for one that is still open.
		if other.scope == scope && !other.remnant || other.ended && other.at == scope && scope.Model.Kind == bpmn.EventSubProcess {
			holders = append(holders, other)
		}
	}
	return holders
}

// tokenFor returns a token in the scope x that is free to go down path, after what path's first activity interrupts.
func (x *Execution) tokenFor(p placement, path []*Activity) *Execution {
	top := path[0]
	entry := top.entry
	if len(path) == 1 && p.flow != nil || len(path) > 1 && (top.Model.Initial != path[1].Model || len(path) == 2 && p.flow != nil) {
		entry = beside
	}
	c := cancellation{skipListeners: p.skipListeners, skipMappings: p.skipMappings}
	switch entry {
	case cancellingHost:
		if hosts := x.executionsOf(top.host); len(hosts) > 0 {
			c.reason = new("Cancelling activity Activity(" + top.ID + ") executed.")
			hosts[0].cancel(c)
			return hosts[0].parent
		}
		return x.branch()
	case clearingHost, clearingOwnScope:
		c.reason = new("Interrupting activity Activity(" + top.ID + ") executed.")
		x.interrupt(c)
		x.at = nil
		x.stepOut()
		return x
	}
	if x.firstChild == nil && (x.at == nil || x.ended) {
		return x
	}
	if loop, ok := x.scope.behaviour.(parallelLoop); ok {
		return loop.addInstance(x)
	}
	return x.branch()
}

// descend opens the scopes, and sets the token off inside the last.
func (x *Execution) descend(p placement, scopes []*Activity) {
	x.edit().skipListeners, x.skipMappings = p.skipListeners, p.skipMappings
	reused := x.ended // Camunda leaves it at the activity where an earlier instruction's token ended
	x.run, x.ended = nil, false
	for i, scope := range scopes {
		if x.active = false; i > 0 || !reused {
			x.at = nil
		}
		x = x.newChild()
		x.scope, x.at = scope, scope
		x.subscribe()
		x.begin(false)
		x.phase = running
		if loop, ok := scope.behaviour.(loop); ok {
			x = loop.openWithOne(x)
		}
	}
	x.run = nil
	x.setVariables(admit(p.Variables), false)
	x.setVariables(admit(p.LocalVariables), true)
	x.at, x.flow = p.activity, p.flow
	if p.flow != nil {
		x.followFlow(false)
	} else {
		x.schedule(startActivity)
	}
}
