package core

import (
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// leave ends the work of x at its activity, unless a conditional event takes the token first.
func (x *Execution) leave() {
	if x = x.settle(); x == nil {
		return
	}
	x.requireActive()
	x = x.move()
	x.phase = leaving
	x.at.behaviour.depart(x)
}

// openFlows returns the outgoing flows whose conditions hold, or else the default flow.
func (x *Execution) openFlows() []*bpmn.Flow {
	element := x.at.Model
	if len(element.Outgoing) == 1 && element.Outgoing[0].Condition == nil {
		return element.Outgoing
	}
	var open []*bpmn.Flow
	for _, flow := range element.Outgoing {
		if flow != element.Default && x.allows(flow) {
			open = append(open, flow)
		}
	}
	if len(open) == 0 {
		return x.defaultFlow()
	}
	return open
}

func (x *Execution) defaultFlow() []*bpmn.Flow {
	element := x.at.Model
	if i := slices.Index(element.Outgoing, element.Default); i >= 0 {
		return element.Outgoing[i : i+1]
	}
	if element.DefaultID != "" {
		fail(engineError("ENGINE-02005 Default sequence flow '%s' for element with id '%s' could not be not found.",
			element.DefaultID, element.ID))
	}
	return nil
}

func (x *Execution) allows(flow *bpmn.Flow) bool {
	return flow.Condition == nil || must(x.test(flow.Condition, flowOrigin(flow)))
}

// exitBy closes the activity of x and takes the flows.
func (x *Execution) exitBy(flows []*bpmn.Flow) {
	x = x.successor().edit()
	x.active, x.ended = true, false
	if len(flows) == 0 {
		x.end(!x.concurrent)
		return
	}
	if x = x.closeRun(); x == nil {
		return
	}
	x.stepOut()
	x = x.move()
	if x.ownsScope() {
		x = x.closeScope()
		x.active = true
	}
	if len(flows) == 1 {
		x.take(flows[0])
	} else {
		x.fork(flows)
	}
}

// closeRun ends the activity instance of x. It returns the execution that goes on, or nil.
func (x *Execution) closeRun() *Execution {
	if x = x.move(); x.phase == canceled || !x.announceEnd(x.at, true) {
		return nil
	}
	return x.settle()
}

// announceEnd tells the listeners and the history that x is done with a.
// It reports false if a listener threw an error that sent the token elsewhere.
func (x *Execution) announceEnd(a *Activity, catching bool) bool {
	if x.holdsComposite() {
		x.run = x.parent.run
		x.parent.stepOut()
	}
	x.flow = nil
	return x.run == nil || x.notifyEnd(a, catching)
}

// ownsScope reports whether x is the scope execution of its activity. It is not if a token
// has set off an interrupting event subprocess, and goes on to leave before that has begun.
func (x *Execution) ownsScope() bool {
	if x.parent == nil && x.at.Model.ForCompensation && !x.at.isScope {
		fail(errLoneHandler)
	}
	if !x.isScope || !x.at.isScope {
		return false
	}
	if x.scope != x.at && x.at.Model.Kind != bpmn.EventSubProcess && !x.at.throwsCompensation ||
		x.remnant && x.parent.outsideItsScope() {
		fail(errNoScopeExecution)
	}
	return x.scope == x.at
}

// closeScope gives up the scope of the activity at x, and returns the execution that has the token afterwards.
func (x *Execution) closeScope() *Execution {
	x.destroy()
	if x.concurrent { // a compensation handler, which is scope and token in one
		return x
	}
	parent := x.parent.edit()
	parent.at, parent.flow = x.at, x.flow
	x.remove()
	return parent
}

func (x *Execution) take(flow *bpmn.Flow) {
	x.edit().flow, x.at = flow, x.Instance.process().activity(flow.Source)
	x.run, x.active = nil, true
	x.schedule(takeFlow)
}

func (x *Execution) fork(flows []*bpmn.Flow) {
	x.active = false
	tokens := make([]*Execution, len(flows))
	tokens[0] = x
	scope := x.nearestScope()
	for i := 1; i < len(flows); i++ {
		tokens[i] = scope.branch()
	}
	if !x.concurrent {
		tokens[0] = scope.firstToken()
	}
	for i, token := range tokens {
		token.edit().flow, token.run = flows[i], nil
	}
	for _, token := range slices.Backward(tokens) {
		switch token = token.successor(); {
		case token.ended:
		case token.flow == nil:
			fail(noFlow(token))
		default:
			token.take(token.flow)
		}
	}
}

// followFlow moves x along its flow to the next activity.
func (x *Execution) followFlow(catching bool) {
	flow := x.flow
	if len(flow.Listeners) > 0 && !x.notifyTake(flow, catching) {
		return
	}
	target := x.Instance.process().activity(flow.Target)
	if target.entry == clearingOwnScope {
		x.at = nil
		x.requireActive()
		x = x.clearScopeFor(target)
	}
	x.at = target
	if x = x.settle(); x != nil {
		x.schedule(reachActivity)
	}
}

// end ends the token x at its activity.
func (x *Execution) end(completesScope bool) {
	if x.edit(); completesScope && x.phase != canceled {
		x.phase = completingScope
	}
	x.active, x.ended = false, true
	x.forgetReplacement()
	x.requireActive()
	if x = x.closeRun(); x != nil {
		x.stepOut()
		x.run = nil
		x.schedule(finishActivity)
	}
}

// finish removes an ended token, and tells its scope.
func (x *Execution) finish() {
	if x.run == nil {
		x.run = x.outerRun()
	}
	a := x.at
	if x.ownsScope() {
		x = x.closeScope()
	} else if a.Model.ForCompensation && x.scope == nil && x.isScope {
		x = x.abandonCompensation()
	}
	scope := a.enclosing()
	switch {
	case scope != nil && x.concurrent && !x.isScope:
		scope.behaviour.(composite).branchEnded(x.parent, x)
	case scope != nil:
		x.at = scope
		scope.behaviour.(composite).emptied(x)
	case x.concurrent:
		x.endBranch()
	default:
		x.ended = true
		if !x.keepAlive {
			x.endProcess()
		}
	}
}
