package core

import (
	"cmp"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// compensationThrow is an intermediate or end event that throws compensation.
type compensationThrow struct{ passThrough }

func (compensationThrow) execute(x *Execution) {
	pending := x.compensable()
	if target := x.at.process.activity(x.at.Model.Event.Compensates); target != nil {
		subject := target.compensationSubject()
		pending = slices.DeleteFunc(pending, func(s *Subscription) bool { return s.Activity != subject })
	}
	x.compensateAndLeave(pending)
}

// compensationSubject returns the activity of the subscriptions by which a is compensated.
func (a *Activity) compensationSubject() *Activity {
	if outer := a.Model.Outer(); outer.Kind == bpmn.MultiInstanceBody {
		return a.process.activity(outer)
	}
	return cmp.Or(a.compensationHandler(), a)
}

// rememberForCompensation notes that x has completed an activity that has a handler.
func (x *Execution) rememberForCompensation() {
	if handler := x.at.compensationHandler(); handler != nil && handler.Model.Kind != bpmn.EventSubProcess {
		x.executionOf(x.at.parent).awaitCompensation(handler)
	}
}

func (x *Execution) awaitCompensation(a *Activity) *Subscription {
	return x.engine().newSubscription(CompensateEvent, nil, a, x.Instance.Definition, x)
}

// leaveRemnant keeps what it takes to compensate the scope that x completes: its variables and its subscriptions.
func (x *Execution) leaveRemnant() {
	a, handler := x.at, x.at.compensationHandler()
	subscriptions := x.subscribedTo(CompensateEvent, nil)
	if len(subscriptions) == 0 && (handler == nil || handler.Model.Kind != bpmn.EventSubProcess) {
		return
	}
	outer := x.executionOf(a.parent)
	remnant := outer.newChild()
	remnant.scope, remnant.at = a, a
	remnant.openRun()
	remnant.active = false
	remnant.setRemnant(true)
	for _, v := range x.variables.list {
		check(remnant.setLocal(v.Name, storable(v.Name, v.object())))
	}
	for _, s := range subscriptions {
		kept := remnant.awaitCompensation(s.Activity)
		kept.remnant, kept.CreateTime = s.remnant, s.CreateTime
	}
	for _, inner := range x.children(true) {
		remnant.adopt(inner)
	}
	if handler == nil || !handler.composite {
		handler = a
	}
	outer.awaitCompensation(handler).remnant = remnant
}

// compensable returns what a throw at x reaches: the completed activities of its
// scope and, from inside an event subprocess, those of the scope around that.
func (x *Execution) compensable() []*Subscription {
	if throw := x.waitingThrow(); throw != nil && throw.at == x.at {
		fail(errThrowInsideItself)
	}
	var pending []*Subscription
	for scope := x.at.parent; ; scope = scope.parent {
		pending = append(pending, x.executionOf(scope).subscribedTo(CompensateEvent, nil)...)
		if scope.Model.Kind != bpmn.EventSubProcess {
			return pending
		}
	}
}

func (x *Execution) compensateAndLeave(pending []*Subscription) {
	if len(pending) == 0 {
		x.leave()
		return
	}
	slices.Reverse(pending) // here Camunda leaves completions within one millisecond in any order
	x.compensate(pending)
}

// compensate starts all the handlers as children of x, for the latest completion first.
func (x *Execution) compensate(pending []*Subscription) {
	for _, s := range pending {
		if s.remnant == nil || s.remnant.gone {
			s.edit().remnant = x.newChild()
		} else if s.remnant.setRemnant(false); s.remnant.parent != x {
			x.adopt(s.remnant)
		}
		s.remnant.edit().concurrent = true
	}
	slices.SortStableFunc(pending, func(a, b *Subscription) int { return cmp.Compare(b.CreateTime, a.CreateTime) })
	for _, s := range pending {
		s.delete()
		s.remnant.runHandler(s)
	}
}

func (x *Execution) runHandler(s *Subscription) {
	handler := s.Activity
	x.edit().active = true
	if x.at.composite {
		x.parent.edit().run = x.run
	}
	if handler.isScope && !handler.Model.ForCompensation { // a scope with no handler of its own
		x.compensate(x.subscribedTo(CompensateEvent, nil))
		return
	}
	err := attempt(func() {
		if handler.Model.Kind == bpmn.EventSubProcess {
			x.start(handler)
			return
		}
		if x.parent.strands(handler) {
			fail(errNoScopeExecution)
		}
		if x.at = handler; handler.isScope {
			x.scope = handler
		}
		x.requireActive()
		x.enter()
	})
	if err != nil {
		fail(wrap(err, "Error while handling compensation event EventSubscriptionEntity[id=%s, eventType=compensate, eventName=null, "+
			"executionId=%s, processInstanceId=%s, activityId=%s, tenantId=%s, configuration=%s, revision=1, created=%s]",
			s.ID, s.Execution.ID, s.Instance.ID, handler.ID, nullIfEmpty(s.Tenant), x.ID, nullableDate(s.CreateTime)))
	}
}

// compensating reports whether x runs below an event that throws compensation.
func (x *Execution) compensating() bool { return x.waitingThrow() != nil }

// waitingThrow returns the nearest execution above x that is at such an event, or nil.
func (x *Execution) waitingThrow() *Execution {
	for above := x.parent; above != nil; above = above.parent {
		if above.at != nil && above.at.throwsCompensation {
			return above
		}
	}
	return nil
}

// runAround returns the activity instance under which a, at or above x, is shown. A handler that is
// no scope, and that was started by the handler of the subprocess around it, is shown under that one.
func (x *Execution) runAround(a *Activity) *ActivityInstance {
	holder := x.executionOf(a.parent)
	if holder.scope != a.parent && !a.isScope {
		if handler := a.parent.compensationHandler(); handler != nil {
			holder = x.executionOf(handler)
		}
	}
	return holder.outerRun()
}

// abandonCompensation removes a handler that is no scope and was ended by an error that nothing
// catches. Its parent, which it returns, ends in its place as if it were the scope around the handler.
func (x *Execution) abandonCompensation() *Execution {
	x.remove()
	parent := x.parent.edit()
	if parent.at = x.at; x.at.enclosing() != nil {
		parent.scope = x.at.parent
	}
	return parent
}

// endCompensation ends the handler at x. When the last one ends, the throw goes on.
func (x *Execution) endCompensation() {
	x.notifyEnd(x.at, false)
	x.remove()
	waiting := x.parent.edit()
	if waiting.at == nil {
		waiting.at = x.at.parent
	}
	for waiting.tokens == 0 && waiting.parent != nil {
		if waiting.at.throwsCompensation {
			waiting.leave()
			return
		}
		waiting.remove()
		waiting = waiting.parent
	}
}
