package core

import "github.com/taskrig/taskrig/internal/bpmn"

// An entryMode tells what starting an activity does to the tokens that are there.
type entryMode uint8

const (
	plainly          entryMode = iota
	beside                     // a new token in its scope: non-interrupting events
	cancellingHost             // boundary events, and the events after an event-based gateway
	clearingHost               // interrupting event subprocesses
	clearingOwnScope           // terminate and cancel end events
)

func entryModeOf(element *bpmn.Element) entryMode {
	switch element.Kind {
	case bpmn.BoundaryEvent:
		if element.Event.Interrupting {
			return cancellingHost
		}
		return beside
	case bpmn.CatchEvent:
		if element.Host != nil && element.Host != element {
			return cancellingHost
		}
	case bpmn.EventSubProcess:
		if element.Initial.Event.Interrupting {
			return clearingHost
		}
		return beside
	case bpmn.EndEvent:
		if trigger := element.Trigger(); trigger == bpmn.Terminate || trigger == bpmn.Cancel {
			return clearingOwnScope
		}
	}
	return plainly
}

// react starts a, the handler of an event that x listens for.
func (x *Execution) react(a *Activity) {
	if a.entry == beside && a.host != a.parent {
		x = x.executionOf(a.parent)
	}
	x.start(a)
}

// start begins an activity that no flow leads to.
func (x *Execution) start(a *Activity) {
	if a.entry != plainly {
		if !x.isScope {
			fail(engineError("Activity 'Activity(%s)' with start behavior '%s'cannot be executed by non-scope execution.",
				a.ID, a.entry))
		}
		x.requireActive()
		x.engine().focus = x.at
	}
	x.edit().ended, x.active = false, true
	switch a.entry {
	case beside:
		x = x.branch()
	case cancellingHost:
		x = x.cancelFor(a)
	case clearingHost:
		x = x.clearScopeFor(a)
	}
	x.at = a
	x.receivePayload()
	x.run = nil
	x.schedule(startActivity)
}

func (m entryMode) String() string {
	return [...]string{
		"DEFAULT", "CONCURRENT_IN_FLOW_SCOPE", "CANCEL_EVENT_SCOPE", "INTERRUPT_EVENT_SCOPE", "INTERRUPT_FLOW_SCOPE",
	}[m]
}

// openScope returns the execution that runs x.at: a new child if that is a scope, else x.
func (x *Execution) openScope() *Execution {
	if x.at == nil {
		fail(errNoActivity)
	}
	x.run = x.outerRun()
	if !x.at.isScope {
		return x
	}
	child := x.newChild()
	child.scope, child.flow = x.at, x.flow
	x.at, x.flow, x.active = nil, nil, false
	child.subscribe()
	return child
}

// enter begins an instance of x.at and executes it.
func (x *Execution) enter() {
	x = x.move()
	if !x.begin(true) {
		return
	}
	if x = x.settle(); x == nil {
		return
	}
	x.requireActive()
	x = x.move()
	x.phase = running
	if x.at.isScope && x.at.process.conditional {
		x = x.unlessMovedBy(func() { x.checkConditions(nil) })
	}
	if x != nil {
		x.at.behaviour.execute(x)
	}
}

// begin opens an instance of x.at. It reports false if a listener threw an error that sent the token elsewhere.
func (x *Execution) begin(catching bool) bool {
	a := x.at
	x.engine().spend(stepWork)
	x.openRun()
	x.flow = nil
	x.recordStart()
	if !x.notify(a, a.startListeners, catching) {
		return false
	}
	if x.holdsComposite() {
		x.parent.edit().run = x.run
	}
	return true
}

// openRun gives x a new activity instance, with its inputs and its timers.
func (x *Execution) openRun() {
	x.phase, x.endListenerFailed = starting, false
	x.run = x.newActivityInstance()
	if x.parent != nil && !x.skipMappings {
		x.mapInputs()
	}
	if x.at.isScope {
		x.startTimers(x.at)
	}
}

// holdsComposite reports whether x is the scope of an activity whose instance its parent holds.
func (x *Execution) holdsComposite() bool {
	return x.at != nil && (x.at.composite || x.at.throwsCompensation) && x.isScope && x.parent != nil
}
