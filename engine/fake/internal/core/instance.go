package core

import (
	"cmp"
	"slices"
)

// A State is the state of a process instance in the history.
type State uint8

const (
	Active State = iota
	Suspended
	Completed
	ExternallyTerminated
	InternallyTerminated
)

func (s State) String() string {
	return [...]string{"ACTIVE", "SUSPENDED", "COMPLETED", "EXTERNALLY_TERMINATED", "INTERNALLY_TERMINATED"}[s]
}

// An Instance is a process instance, running or ended.
type Instance struct {
	record
	Definition  *Definition
	BusinessKey *string
	// HistoricBusinessKey lags behind after execution.setBusinessKey, until the history is next written.
	HistoricBusinessKey *string
	Tenant              string

	Root                *Execution // nil once it has ended
	Super, RootInstance *Instance

	StartTime, EndTime         Time
	StartActivity, EndActivity *Activity
	DeleteReason               *string
	State                      State
	Suspended                  bool

	depth          int32               // of calls
	lastIDAtEnd    ID                  // the highest id in the engine after the command that ended it
	conditions     list[*Subscription] // the conditional ones, in all its scopes
	engine         *Engine
	caller         *Execution
	finalVariables *[]*Variable

	lastActivity *ActivityInstance
	lastVariable *Variable
	lastLogEntry *TaskLogEntry
	lastIncident *Incident
}

func (p *Instance) edit() *Instance {
	if !p.dirty {
		p.engine.instances.save(p)
	}
	return p
}

func (p *Instance) process() *process { return p.Definition.process }

// Ended reports whether the instance is only history.
func (p *Instance) Ended() bool { return p.Root == nil }

// EndedBefore reports whether the record with the given id was made by a later command than the one that ended p.
func (p *Instance) EndedBefore(id ID) bool { return p.Ended() && id > p.lastIDAtEnd }

// Variables returns the variables of the process's own scope, or those it had when it ended.
func (p *Instance) Variables() Vars {
	if p.Root != nil {
		return p.Root.LocalVariables()
	}
	if p.finalVariables == nil {
		return nil
	}
	return varsOf(slices.Values(*p.finalVariables))
}

func (p *Instance) Executions() []*Execution {
	return gather(p, func(list []*Execution, x *Execution) []*Execution { return append(list, x) })
}

func (p *Instance) ExternalTasks() []*ExternalTask {
	return gather(p, func(list []*ExternalTask, x *Execution) []*ExternalTask { return appendSome(list, x.externalTask) })
}

func (p *Instance) UserTasks() []*UserTask {
	return gather(p, func(list []*UserTask, x *Execution) []*UserTask { return appendSome(list, x.userTask) })
}

func (p *Instance) Jobs() []*Job {
	return gather(p, func(list []*Job, x *Execution) []*Job { return append(list, x.jobs.all()...) })
}

func (p *Instance) Subscriptions() []*Subscription {
	return gather(p, func(list []*Subscription, x *Execution) []*Subscription {
		return append(list, x.subscriptions.all()...)
	})
}

func (p *Instance) Incidents() []*Incident {
	return gather(p, func(list []*Incident, x *Execution) []*Incident { return append(list, x.incidents.all()...) })
}

// LiveVariables returns the variables of every scope and user task.
func (p *Instance) LiveVariables() []*Variable {
	return gather(p, func(list []*Variable, x *Execution) []*Variable {
		if x.userTask != nil {
			list = append(list, x.userTask.variables.list...)
		}
		return append(list, x.variables.list...)
	})
}

// gather collects entities from every execution of p, oldest first.
func gather[T any, P entity[T]](p *Instance, add func([]P, *Execution) []P) []P {
	if p.Root == nil {
		return nil
	}
	var list []P
	for x := range p.Root.subtree {
		list = add(list, x)
	}
	slices.SortFunc(list, func(a, b P) int { return cmp.Compare(a.header().ID, b.header().ID) })
	return list
}

func appendSome[T any](list []*T, item *T) []*T {
	if item == nil {
		return list
	}
	return append(list, item)
}

// SuspendInstance suspends or resumes a process instance. Like Camunda, it ignores an unknown id.
func (e *Engine) SuspendInstance(now Time, id string, suspended bool) error {
	return e.do(now, func() {
		p := e.Instance(ParseID(id))
		if p == nil {
			return
		}
		p.edit().Suspended, p.State, p.HistoricBusinessKey = suspended, Active, p.BusinessKey
		if suspended {
			p.State = Suspended
		}
		// Touching them has the commit file them anew.
		for _, task := range p.ExternalTasks() {
			task.edit()
		}
		for _, job := range p.Jobs() {
			job.edit()
		}
	})
}

// endProcess ends the instance whose last token x was, and lets its caller go on.
func (x *Execution) endProcess() {
	x.requireActive()
	x = x.move()
	x.announceProcessEnd(cancellation{})
	x.stepOut()
	caller := x.Instance.caller
	if caller != nil {
		caller.receiveOutputs(x)
	}
	x.destroy()
	x.remove()
	if caller != nil {
		caller.edit().called = nil
		caller.leave()
	}
}

func (x *Execution) announceProcessEnd(c cancellation) {
	x.flow = nil
	if x.run == nil {
		return
	}
	if !x.cancelRoot {
		c.reason = nil // only the execution that was told to cancel knows why
	}
	p := x.Instance.edit()
	x.notify(p.process().root, p.process().root.endListeners, false)
	e := x.engine()
	p.EndTime, p.EndActivity, p.DeleteReason = e.now, x.at, cmp.Or(c.reason, e.reasons[p])
	if c.reason != nil {
		if e.reasons == nil {
			e.reasons = map[*Instance]*string{}
		}
		e.reasons[p] = c.reason
	}
	p.HistoricBusinessKey = p.BusinessKey
	switch {
	case x.at != nil:
		p.State = Completed
	case c.external:
		p.State = ExternallyTerminated
	default:
		p.State = InternallyTerminated
	}
}
