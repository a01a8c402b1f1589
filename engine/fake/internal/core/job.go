package core

import (
	"fmt"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/timer"
)

// A Job is a timer, or work left for a later command.
type Job struct {
	record
	DefinitionID        ID // of the job definition
	Timer               bool
	DueDate, CreateTime Time
	Retries             int
	Priority            int64

	ExceptionMessage         *string
	Activity, FailedActivity *Activity

	Definition *Definition
	Tenant     string
	Execution  *Execution // nil for a start event
	Instance   *Instance

	ticket
	engine       *Engine
	kind         *jobType
	step         step          // of a continuation
	flow         *bpmn.Flow    // that a continuation is about to take
	cycle        *timer.Cycle  // of a timer that repeats and has no successor yet
	subscription *Subscription // that an asynchronous signal is for
	incident     *Incident
	suspended    bool // a start timer, which has no instance to be suspended with
	hasFailed    bool
}

// A jobType is what Camunda calls a job definition.
type jobType struct {
	index    int
	action   jobAction
	activity *Activity
	timer    *bpmn.TimerDefinition
	listener *bpmn.Listener
}

// A jobAction is what running a job does, by the name of Camunda's handler.
type jobAction string

const (
	continuationJob jobAction = "async-continuation"
	timerJob        jobAction = "timer-transition"
	startTimerJob   jobAction = "timer-start-event"
	timeoutJob      jobAction = "timer-task-listener"
	signalJob       jobAction = "event"
)

func (p *process) newJobType(a *Activity, action jobAction) *jobType {
	p.jobTypes++
	return &jobType{index: p.jobTypes - 1, action: action, activity: a}
}

func (j *Job) edit() *Job {
	if !j.dirty {
		j.engine.jobs.save(j)
	}
	return j
}

// Suspended reports whether the job's process instance is, or its start event.
func (j *Job) Suspended() bool { return j.suspended || j.Instance != nil && j.Instance.Suspended }

// leaveJob stops the token x before a step, which the job will take.
func (x *Execution) leaveJob(kind *jobType, s step) {
	job := x.engine().newJob(kind, x.Instance.Definition, x)
	if job.step = s; s == takeFlow {
		job.flow = x.flow
	}
}

func (e *Engine) newJob(kind *jobType, d *Definition, x *Execution) *Job {
	job := e.addJob(kind, d, x)
	job.Retries = defaultRetries
	if retries, ok := job.retryCycle(); ok {
		job.Retries = max(retries.Runs, 1)
	}
	s := e.siteOf(kind.activity, d, x)
	job.Priority = s.priority(kind.activity.Model.JobPriority, d.Model.JobPriority, func() string {
		return fmt.Sprintf("Job %s/%s instantiated in context of %s", kind.activity.ID, kind.action, x)
	})
	return job
}

func (e *Engine) addJob(kind *jobType, d *Definition, x *Execution) *Job {
	job := e.jobs.create(e.nextID())
	job.engine, job.kind, job.Activity, job.Timer = e, kind, kind.activity, kind.timer != nil
	job.Definition, job.DefinitionID, job.Tenant = d, d.firstJobType+ID(kind.index), d.Tenant
	job.CreateTime, job.DueDate = e.now, NoTime
	if x != nil {
		job.Instance, job.Tenant = x.Instance, x.Instance.Tenant
		job.moveTo(x)
	}
	return job
}

func (j *Job) moveTo(x *Execution) {
	j.detach()
	j.edit().Execution = x
	x.edit().jobs.add(j)
}

func (j *Job) detach() {
	if x := j.Execution; x != nil {
		x.edit().jobs.remove(j)
	}
}

// delete removes the job, and closes its incident in the given state.
func (j *Job) delete(state IncidentState) {
	j.edit().gone = true
	j.detach()
	j.incident.close(state)
}

func (e *Engine) indexJob(j *Job) {
	j.serial++
	if j.gone || j.Retries <= 0 || j.Suspended() {
		return
	}
	due := j.DueDate
	if due == NoTime {
		due = j.CreateTime
	}
	e.dueJobs.push(j, rank{major: int64(due), id: j.ID})
}

// NextJob returns the job that a job executor would run next, due or not, or nil.
func (e *Engine) NextJob() *Job {
	if first := e.dueJobs.first(); first != nil {
		return first.entity
	}
	return nil
}
