package core

import (
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/javahash"
)

// arm makes the timer, message, signal and conditional start events of d listen.
func (e *Engine) arm(d *Definition) {
	var events []*Activity
	for _, element := range d.Model.Root.Children {
		a := d.process.activity(element)
		if element.Kind != bpmn.StartEvent || element.Trigger() == bpmn.None {
			continue
		}
		if element.Trigger() == bpmn.Timer {
			e.newTimer(a.timers[0], d, nil)
		} else {
			events = append(events, a)
		}
	}
	for _, a := range javahash.MapOrder(events, func(a *Activity) string { return a.ID }) {
		outside := e.siteOf(a, d, nil)
		name := outside.text(a.Model.Event.Name)
		if a.Model.Trigger() == bpmn.Message && e.startsOn(*name, d.Tenant) {
			fail(engineError("ENGINE-01011 Cannot deploy process definition '%s': there already is a message event "+
				"subscription for the message with name '%s'.", d.Resource.Name, *name))
		}
		e.newSubscription(eventType(a), name, a, d, nil)
	}
}

func (e *Engine) startsOn(message, tenant string) bool {
	for _, s := range e.listeningFor(eventKey{kind: MessageEvent, name: message}.ofStartEvents()) {
		if s.Execution == nil && !s.gone && s.Tenant == tenant {
			return true
		}
	}
	return false
}

// disarm stops the start events of d, which may be nil.
func (e *Engine) disarm(d *Definition) {
	if d == nil {
		return
	}
	for job := range e.jobs.all {
		if job.Definition == d && job.Execution == nil {
			job.delete(IncidentDeleted)
		}
	}
	for s := range e.subscriptions.all {
		if s.Definition == d && s.Execution == nil {
			s.delete()
		}
	}
}

// SuspendStartTimer suspends or resumes the job of the timer start event of d, if it has one.
func (e *Engine) SuspendStartTimer(now Time, d *Definition, suspended bool) error {
	return e.do(now, func() {
		for job := range e.jobs.all {
			if job.Definition == d && job.Execution == nil {
				job.edit().suspended = suspended
			}
		}
	})
}

// startBy starts an instance at the start event that s belongs to.
func (e *Engine) startBy(s *Subscription, businessKey *string, variables Vars) *Instance {
	p := e.newInstance(s.Definition, s.Activity, businessKey)
	p.Root.launch(variables)
	return p
}
