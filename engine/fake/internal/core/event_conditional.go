package core

import (
	"errors"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
)

// conditionalCatch is an intermediate conditional event.
type conditionalCatch struct{ passThrough }

func (conditionalCatch) execute(x *Execution) {
	if x.satisfies(x.at) {
		x.leave()
	}
}

// A variableChange waits until a token is between two moves, where conditional events may interrupt it.
type variableChange struct {
	scope       *Execution
	name, event string
}

func (x *Execution) noteChange(v *Variable, event string) {
	if !x.Instance.process().conditional || v.TaskID != 0 {
		return
	}
	e := x.engine()
	if e.changes == nil {
		e.changes = map[*Instance][]variableChange{}
	}
	e.changes[x.Instance] = append(e.changes[x.Instance], variableChange{x, v.Name, event})
}

// settle shows the changed variables to the conditional events. It returns
// the execution that has the token of x afterwards, or nil if that was cancelled.
func (x *Execution) settle() *Execution {
	if changes := x.engine().changes; changes != nil && len(changes[x.Instance]) > 0 {
		return x.unlessMovedBy(x.Instance.dispatchChanges)
	}
	if x.phase == canceled {
		return nil
	}
	return x
}

func (x *Execution) unlessMovedBy(events func()) *Execution {
	before := x.position()
	events()
	if x = x.successor(); x.phase == canceled || !before.is(x.position()) {
		return nil
	}
	return x
}

// A position is where an execution stands, so that one can tell whether an event has moved it.
type position struct {
	at  *Activity
	run *ActivityInstance
}

func (x *Execution) position() position {
	if x.concurrent || x.at != nil && !x.at.composite {
		return position{x.at, x.run}
	}
	return position{x.at, x.outerRun()}
}

func (p position) is(now position) bool {
	return p.run == now.run && (p.at == now.at || p.at == nil && p.run != nil)
}

func (p *Instance) dispatchChanges() {
	e := p.engine
	if e.conditionDepth++; e.conditionDepth > maxConditionDepth {
		fail(unsupported("conditional events are nested more than %d deep at %s", maxConditionDepth, e.focus))
	}
	changes := e.changes[p]
	delete(e.changes, p)
	before := make([]position, len(changes))
	for i, change := range changes {
		before[i] = change.scope.position()
	}
	for i, change := range changes {
		scope := change.scope
		if (before[i].is(scope.position()) || before[i].is(scope.successor().position())) && scope.listens() {
			scope.checkConditions(&change)
		}
	}
	e.conditionDepth--
}

// listens reports whether the scope x is neither starting nor ending.
func (x *Execution) listens() bool { return x.at == nil || !x.at.isScope || x.phase == running }

// checkConditions fires the conditional events at and below x that hold after a change, or on entry if that is nil.
func (x *Execution) checkConditions(change *variableChange) {
	for _, holder := range x.conditionHolders() {
		for _, s := range holder.subscriptions.all() {
			if s.Type == ConditionalEvent {
				s.Execution.checkCondition(s.Activity, change)
			}
		}
	}
}

// conditionHolders returns the executions at and below x that listen for a condition, level by level.
func (x *Execution) conditionHolders() []*Execution {
	unseen := 0 // counted first, so that the search can stop short of a wide multi-instance activity
	for _, s := range x.Instance.conditions.all() {
		for above := s.Execution; above != nil; above = above.parent {
			if above == x {
				unseen++
			}
		}
	}
	var holders []*Execution
	queue := []*Execution{x}
	for i := 0; unseen > 0; i++ {
		own := len(queue[i].subscribedTo(ConditionalEvent, nil))
		if own > 0 && queue[i].listens() {
			holders = append(holders, queue[i])
		}
		unseen -= own
		for child := queue[i].firstChild; child != nil && unseen > 0; child = child.next {
			queue = append(queue, child)
		}
	}
	x.engine().spend(len(queue) + len(x.Instance.conditions.all()))
	return holders
}

func (x *Execution) checkCondition(a *Activity, change *variableChange) {
	if x.ended || !change.concerns(a.Model.Event) {
		return
	}
	switch {
	case a.Model.Kind != bpmn.CatchEvent:
		if x.isScope && x.satisfies(a) {
			x.react(a.handler())
		}
	case change == nil || !x.satisfies(a) || !x.active || !x.isScope: // on entry, the event looks for itself
	case a.entry == cancellingHost:
		x.react(a)
	default:
		x.leave()
	}
}

func (c *variableChange) concerns(event *bpmn.Event) bool {
	return c == nil || (event.VariableName == "" || event.VariableName == c.name) &&
		(len(event.VariableEvents) == 0 || slices.Contains(event.VariableEvents, c.event))
}

// satisfies evaluates the condition of the event a. One that names an unknown variable does not hold.
func (x *Execution) satisfies(a *Activity) bool {
	holds, err := x.test(a.Model.Event.Condition, a.origin())
	if !errors.Is(err, juel.ErrUnknownProperty) {
		check(err)
	}
	return holds
}
