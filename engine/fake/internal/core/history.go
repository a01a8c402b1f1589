package core

import (
	"cmp"
	"iter"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// An ActivityInstance is one run of an activity. Its ID orders runs by their start.
type ActivityInstance struct {
	record
	Activity *Activity
	Instance *Instance

	ExecutionID             ID
	StartTime, EndTime      Time
	Canceled, CompleteScope bool

	recorded bool // it is in the history
	extras   *Extras
	parent   *ActivityInstance
	earlier  *ActivityInstance
}

// Extras are what most activity instances do without. They are copied before a change, for the undo log.
type Extras struct {
	TaskID, CalledInstanceID ID
	Assignee                 *string

	// origin names an instance that Camunda has ended as another Activity, as it does when it cancels a remnant.
	origin *Activity
}

// Extras returns them, or the zero value.
func (r *ActivityInstance) Extras() Extras {
	if r.extras == nil {
		return Extras{}
	}
	return *r.extras
}

func (r *ActivityInstance) editExtras() *Extras {
	r.extras = new(r.Extras())
	return r.extras
}

func (r *ActivityInstance) origin() *Activity { return cmp.Or(r.Extras().origin, r.Activity) }

// wholeProcess stands for the activity instance of the process itself.
var wholeProcess = new(ActivityInstance)

// Key returns the id that clients know the activity instance by.
func (r *ActivityInstance) Key() string { return qualified(r.origin().ID, r.ID) }

// ParentKey returns the key of the enclosing activity instance.
func (r *ActivityInstance) ParentKey() string { return r.Instance.keyOf(r.parent) }

func (p *Instance) keyOf(r *ActivityInstance) string {
	switch r {
	case nil:
		return ""
	case wholeProcess:
		return p.ID.String()
	}
	return r.Key()
}

func (r *ActivityInstance) edit() *ActivityInstance {
	if !r.dirty {
		r.Instance.engine.activities.save(r)
	}
	return r
}

func (x *Execution) newActivityInstance() *ActivityInstance {
	e := x.engine()
	r := e.activities.create(e.nextID())
	r.Activity, r.Instance = x.at, x.Instance
	r.StartTime, r.EndTime = e.now, NoTime
	return r
}

func (x *Execution) recordStart() {
	if x.at.Model.Trigger() == bpmn.Link {
		return
	}
	r, p := x.run, x.Instance.edit()
	p.engine.store(x.at.ID, nameColumn)
	p.engine.storeNullable(x.at.Name, nameColumn)
	r.recorded, r.earlier, p.lastActivity = true, p.lastActivity, r
	x.chronicle(x.at)
}

// chronicle brings the history of the activity instance of x up to date, and returns it if it has any.
func (x *Execution) chronicle(a *Activity) *ActivityInstance {
	r := x.run
	if r == nil || !r.recorded {
		return nil
	}
	if r.edit(); r.Activity != a {
		origin := r.origin()
		r.editExtras().origin, r.Activity = origin, a
	}
	r.ExecutionID, r.parent = x.ID, x.outerRun()
	if x.called != nil {
		r.editExtras().CalledInstanceID = x.called.ID
	}
	if thrower := x.parent; thrower != nil && thrower.at != nil && thrower.at.throwsCompensation && x.at != nil {
		r.parent = x.runAround(x.at)
	}
	return r
}

func (x *Execution) recordEnd(a *Activity) {
	if a.Model.Trigger() == bpmn.Link {
		return
	}
	if r := x.chronicle(a); r != nil {
		r.EndTime, r.Canceled, r.CompleteScope = x.engine().now, x.phase == canceled, x.phase == completingScope
	}
}

// Activities returns the history of the activities that the instance has started.
func (p *Instance) Activities() []*ActivityInstance {
	return chain(p.lastActivity, func(r *ActivityInstance) *ActivityInstance { return r.earlier })
}

// HistoricVariables returns every variable that the instance has stored, in any scope.
func (p *Instance) HistoricVariables() []*Variable {
	return chain(p.lastVariable, func(v *Variable) *Variable { return v.earlier })
}

// TaskLog returns the log of the instance's external tasks.
func (p *Instance) TaskLog() []*TaskLogEntry {
	return chain(p.lastLogEntry, func(entry *TaskLogEntry) *TaskLogEntry { return entry.earlier })
}

// HistoricIncidents returns the instance's incidents, open or not.
func (p *Instance) HistoricIncidents() []*Incident {
	return chain(p.lastIncident, func(i *Incident) *Incident { return i.earlier })
}

// HistoricIncidents yields all incidents, open or not.
func (e *Engine) HistoricIncidents() iter.Seq[*Incident] {
	return func(yield func(*Incident) bool) {
		for _, i := range e.incidentLog {
			if (i.Instance == nil || !i.Instance.gone) && !yield(i) {
				return
			}
		}
	}
}

// chain lists, oldest first, the records that link back from last. Linking back
// lets history grow without a change to what is already there.
func chain[T any](last *T, earlier func(*T) *T) []*T {
	var list []*T
	for item := last; item != nil; item = earlier(item) {
		list = append(list, item)
	}
	slices.Reverse(list)
	return list
}

// DeleteHistoricInstance forgets a process instance that has ended.
func (e *Engine) DeleteHistoricInstance(now Time, id string) error {
	return e.do(now, func() {
		p := e.instances.get(ParseID(id))
		if p == nil {
			fail(exception(BadUserRequest, "No historic process instance found with id: %s: historicProcessInstanceIds is empty", id))
		}
		if !p.Ended() {
			fail(exception(BadUserRequest,
				"Process instance is still running, cannot delete historic process instance: %s: instance.getEndTime() is null", id))
		}
		p.edit().gone = true
	})
}
