// Package core is the fake engine's state machine. It runs one command at a
// time, at the time it is given, and a command that fails leaves no trace.
//
// A process instance is a tree of executions with the shape that Camunda gives
// it, because clients can see that shape: it decides execution ids, variable
// scopes and history. An execution goes through an activity in four moves, each
// in a file of its own: enter, execute (by the element's behaviour), leave, or
// else cancel.
//
// An Engine is not safe for concurrent use. What it returns is its own state,
// to be read, and only until the next command.
package core

import "iter"

// Config is what an Engine needs from its owner.
type Config struct {
	// FindStub returns the stand-in for something that the engine cannot run, or nil.
	FindStub func(Need) Stub
	// TaskChanged, if set, is called when a command changes the time at which a task of the topic is due.
	TaskChanged func(topic string)
}

// An Engine holds deployments, running processes and their history.
type Engine struct {
	config Config
	lastID ID
	command

	instances     store[Instance, *Instance]
	executions    store[Execution, *Execution]
	activities    store[ActivityInstance, *ActivityInstance]
	variables     store[Variable, *Variable]
	externalTasks store[ExternalTask, *ExternalTask]
	userTasks     store[UserTask, *UserTask]
	jobs          store[Job, *Job]
	subscriptions store[Subscription, *Subscription]
	incidents     store[Incident, *Incident]
	taskLog       slab[TaskLogEntry] // its entries never change, so they need no undo log

	// The indexes describe the state as of the last commit, so a rollback leaves them alone.
	repository
	topics          map[string]*topic
	dueJobs         queue[Job, *Job]
	subscribers     map[eventKey]*subscribers
	correlationKeys map[string]keyIndex
	incidentLog     []*Incident

	aftermath
	taskSignals, commits uint64
}

// New returns an empty engine.
func New(config Config) *Engine { return &Engine{config: config} }

func (e *Engine) nextID() ID {
	e.lastID++
	return e.lastID
}

// TaskSignals returns a counter that moves when an external task is created or unlocked, which is when Camunda wakes its long polls.
func (e *Engine) TaskSignals() uint64 { return e.taskSignals }

// Commits returns how many commands have succeeded.
func (e *Engine) Commits() uint64 { return e.commits }

// Instances yields the running process instances. Like every list, it comes oldest first.
func (e *Engine) Instances() iter.Seq[*Instance] {
	return func(yield func(*Instance) bool) {
		for x := range e.executions.all {
			if x.parent == nil && !yield(x.Instance) {
				return
			}
		}
	}
}

// Instance returns a running process instance, or nil.
func (e *Engine) Instance(id ID) *Instance {
	if x := e.executions.get(id); x != nil && x.parent == nil {
		return x.Instance
	}
	return nil
}

// HistoricInstances yields the process instances, running or ended.
func (e *Engine) HistoricInstances() iter.Seq[*Instance] { return e.instances.all }
func (e *Engine) HistoricInstance(id ID) *Instance       { return e.instances.get(id) }

func (e *Engine) Executions() iter.Seq[*Execution] { return e.executions.all }
func (e *Engine) Execution(id ID) *Execution       { return e.executions.get(id) }

func (e *Engine) ExternalTasks() iter.Seq[*ExternalTask] { return e.externalTasks.all }
func (e *Engine) ExternalTask(id ID) *ExternalTask       { return e.externalTasks.get(id) }

func (e *Engine) UserTasks() iter.Seq[*UserTask] { return e.userTasks.all }
func (e *Engine) UserTask(id ID) *UserTask       { return e.userTasks.get(id) }

func (e *Engine) Jobs() iter.Seq[*Job] { return e.jobs.all }
func (e *Engine) Job(id ID) *Job       { return e.jobs.get(id) }

func (e *Engine) Subscriptions() iter.Seq[*Subscription] { return e.subscriptions.all }

// Incidents yields the open incidents.
func (e *Engine) Incidents() iter.Seq[*Incident] { return e.incidents.all }
func (e *Engine) Incident(id ID) *Incident       { return e.incidents.get(id) }
