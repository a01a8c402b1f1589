package core

import "github.com/taskrig/taskrig/internal/value"

// An ExternalTask is work that waits for a worker.
type ExternalTask struct {
	record
	Topic                      *string // never nil
	WorkerID                   *string
	LockExpiration, CreateTime Time
	Retries                    *int
	ErrorMessage, ErrorDetails *string
	Priority                   int64

	Execution        *Execution
	Instance         *Instance
	ActivityInstance *ActivityInstance

	ticket
	queue       *topic
	incident    *Incident
	lastFailure ID // in the log
}

// A TaskEvent is what an entry of the external task log tells.
type TaskEvent uint8

const (
	TaskCreated TaskEvent = iota
	TaskFailed
	TaskSucceeded
	TaskDeleted
)

// A TaskLogEntry is an external task at the time of an event. It never changes.
type TaskLogEntry struct {
	ID, TaskID, ExecutionID ID
	Event                   TaskEvent
	Time                    Time
	Topic, WorkerID         *string
	Retries                 *int
	Priority                int64
	ActivityInstance        *ActivityInstance

	failure *TaskFailure
	earlier *TaskLogEntry
}

// A TaskFailure is what a worker said of a failure.
type TaskFailure struct{ Message, Details *string }

// Failure returns that of a TaskFailed entry, and else the zero value.
func (entry *TaskLogEntry) Failure() TaskFailure {
	if entry.failure == nil {
		return TaskFailure{}
	}
	return *entry.failure
}

// externalTask is the behaviour of every element with camunda:type="external".
type externalTask struct{ passThrough }

func (externalTask) execute(x *Execution) {
	e := x.engine()
	topic, priority := x.topicAndPriority()
	e.store(*topic, nameColumn)

	t := e.externalTasks.create(e.nextID())
	t.Topic, t.Priority, t.CreateTime, t.LockExpiration = topic, priority, e.now, NoTime
	t.Execution, t.Instance, t.ActivityInstance = x, x.Instance, x.run
	x.externalTask = t
	t.log(TaskCreated)
}

func (x *Execution) topicAndPriority() (*string, int64) {
	external, fallback := x.at.Model.External(), x.Instance.Definition.Model.TaskPriority
	if x.at.plainTopic && external.Priority == nil && fallback == nil {
		return &external.Topic.Text, 0
	}
	s := x.here()
	priority := s.priority(external.Priority, fallback, func() string { return "" })
	topic := s.text(external.Topic)
	if topic == nil {
		fail(unsupported("the topic of %s is null, so no worker could fetch it", x.at))
	}
	return topic, priority
}

func (t *ExternalTask) edit() *ExternalTask {
	if !t.dirty {
		t.Instance.engine.externalTasks.save(t)
	}
	return t
}

func (t *ExternalTask) log(event TaskEvent) *TaskLogEntry {
	p := t.Instance.edit()
	entry := p.engine.taskLog.take()
	entry.ID = p.engine.nextID()
	entry.Event, entry.Time, entry.TaskID, entry.ExecutionID = event, p.engine.now, t.ID, t.Execution.ID
	entry.Topic, entry.WorkerID, entry.Retries, entry.Priority = t.Topic, t.WorkerID, t.Retries, t.Priority
	entry.ActivityInstance, entry.earlier, p.lastLogEntry = t.ActivityInstance, p.lastLogEntry, entry
	return entry
}

// delete removes a task that has succeeded or was deleted.
func (t *ExternalTask) delete(event TaskEvent) {
	t.edit().gone = true
	t.Execution.edit().externalTask = nil
	if event == TaskSucceeded {
		t.incident.close(IncidentResolved)
	} else {
		t.incident.close(IncidentDeleted)
	}
	t.log(event)
}

func (t *ExternalTask) hasRetries() bool { return t.Retries == nil || *t.Retries > 0 }

func (t *ExternalTask) setRetries(retries int) {
	switch t.edit(); {
	case t.hasRetries() && retries == 0:
		t.incident = t.Instance.engine.openIncident(Incident{
			Type: FailedExternalTask, Message: t.ErrorMessage, Configuration: t.ID, HistoryConfiguration: t.lastFailure,
			Activity: t.ActivityInstance.Activity, Definition: t.Instance.Definition, Tenant: t.Instance.Tenant,
		}, t.Execution)
	case retries > 0:
		t.incident.close(IncidentResolved)
		t.incident = nil
	}
	t.Retries = &retries
}

func (t *ExternalTask) lock(worker *string, duration int64) {
	e := t.Instance.engine
	e.store(*worker, nameColumn)
	t.edit().WorkerID, t.LockExpiration = worker, e.now+Time(duration)
}

func (t *ExternalTask) requireActive() {
	if t.Instance.Suspended {
		fail(suspendedError("ExternalTask", t.ID))
	}
}

// takeVariables stores the variables of a worker's report.
func (t *ExternalTask) takeVariables(variables, local Vars) {
	t.requireActive()
	t.Execution.setVariables(admit(variables), false)
	t.Execution.setVariables(admit(local), true)
}

// throwDefinedError throws the first camunda:errorEventDefinition that holds, if one does.
func (t *ExternalTask) throwDefinedError(ignoreFaults bool) bool {
	for _, definition := range t.Execution.at.Model.External().Errors {
		s := t.Execution.here()
		holds, err := s.eval(definition.Expression)
		if err != nil && (!ignoreFaults || asError(err).Unsupported) {
			check(err)
		}
		if err == nil && holds.Kind() == value.Boolean && holds.Bool() {
			t.Execution.throwFromTask(definition.Code, t.ErrorMessage, nil)
			return true
		}
	}
	return false
}
