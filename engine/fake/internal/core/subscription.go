package core

import "github.com/taskrig/taskrig/internal/bpmn"

// The values of [Subscription.Type].
const (
	MessageEvent     = "message"
	SignalEvent      = "signal"
	ConditionalEvent = "conditional"
	CompensateEvent  = "compensate"
)

// A Subscription is an execution, or the start event of a definition, waiting for an event.
type Subscription struct {
	record
	Type       string
	Name       *string
	Activity   *Activity
	CreateTime Time
	Definition *Definition
	Tenant     string
	Execution  *Execution // nil for a start event
	Instance   *Instance

	engine  *Engine
	remnant *Execution // of the scope that a compensate subscription is for
	filed   *string    // the business key that the index has it under
}

func (s *Subscription) edit() *Subscription {
	if !s.dirty {
		s.engine.subscriptions.save(s)
	}
	return s
}

func eventType(event *Activity) string {
	return event.Model.Trigger().String()
}

// subscribe makes the new scope x listen for its messages, signals and conditions.
func (x *Execution) subscribe() {
	for _, event := range x.scope.events {
		s := x.site(event.origin())
		x.engine().newSubscription(eventType(event), s.text(event.Model.Event.Name), event, x.Instance.Definition, x)
	}
}

func (e *Engine) newSubscription(kind string, name *string, a *Activity, d *Definition, x *Execution) *Subscription {
	e.storeNullable(name, nameColumn)
	s := e.subscriptions.create(e.nextID())
	s.Type, s.Name, s.Activity, s.CreateTime = kind, name, a, e.now
	s.engine, s.Definition, s.Tenant = e, d, d.Tenant
	if x != nil {
		s.Instance, s.Tenant = x.Instance, x.Instance.Tenant
		s.moveTo(x)
		if kind == ConditionalEvent {
			x.Instance.edit().conditions.add(s)
		}
	}
	if kind != CompensateEvent && name != nil {
		e.fresh = append(e.fresh, s)
	}
	return s
}

func (s *Subscription) moveTo(x *Execution) {
	s.detach()
	s.edit().Execution = x
	x.edit().subscriptions.add(s)
}

func (s *Subscription) detach() {
	if x := s.Execution; x != nil {
		x.edit().subscriptions.remove(s)
	}
}

func (s *Subscription) delete() {
	if s.gone {
		return
	}
	s.edit().gone = true
	s.detach()
	if s.Type == ConditionalEvent && s.Instance != nil {
		s.Instance.edit().conditions.remove(s)
	}
}

// unsubscribe stops x listening. What it can compensate stays.
func (x *Execution) unsubscribe() {
	for _, s := range x.subscriptions.all() {
		if s.Type != CompensateEvent {
			s.delete()
		}
	}
}

// subscribedTo returns the subscriptions of x of one type, and with that name unless it is nil.
func (x *Execution) subscribedTo(kind string, name *string) []*Subscription {
	var found []*Subscription
	for _, s := range x.subscriptions.all() {
		if s.Type == kind && (name == nil || equal(s.Name, name)) {
			found = append(found, s)
		}
	}
	return found
}

// deliver makes the message or signal of s occur.
func (s *Subscription) deliver(variables, local Vars) {
	x := s.Execution
	x.setVariables(variables, false)
	x.setVariables(local, true)
	x.trigger(s.Activity)
}

// trigger lets x go on if it waits at the event, and else starts the event's handler.
func (x *Execution) trigger(event *Activity) {
	if x.at == event && event.Model.Kind != bpmn.BoundaryEvent && event.Model.Kind != bpmn.StartEvent {
		x.leave()
	} else {
		x.react(event.handler())
	}
}
