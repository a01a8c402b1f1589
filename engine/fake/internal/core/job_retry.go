package core

import (
	"github.com/taskrig/taskrig/internal/timer"
	"github.com/taskrig/taskrig/internal/value"
)

const defaultRetries = 3

// retryCycle returns the failedJobRetryTimeCycle of the job, if it has one that can be read.
func (j *Job) retryCycle() (timer.Retries, bool) {
	source := j.Activity.Model.JobRetryCycle
	if source == nil || j.kind.action == timeoutJob || j.kind.action == signalJob {
		return timer.Retries{}, false
	}
	if !isExpression(source.Text) {
		return timer.ParseRetries(source.Text)
	}
	s := j.engine.siteOf(j.Activity, j.Definition, j.Execution)
	text, err := s.eval(source)
	if err != nil || text.Kind() != value.String {
		return timer.Retries{}, false
	}
	return timer.ParseRetries(text.Text())
}

// fail books a failed run of the job, after that has been rolled back.
func (j *Job) fail(err *Error, at *Activity) {
	j.scheduleNext()
	first := !j.hasFailed
	j.edit().ExceptionMessage, j.FailedActivity, j.hasFailed = cutMessage(nonEmpty(err.Message)), at, true
	if cycle, ok := j.retryCycle(); ok {
		if first {
			j.setRetries(cycle.Runs)
		}
		switch due, err := cycle.Due(j.Retries, j.engine.now.Std()); {
		case err != nil: // the job stays due
		case due.IsZero():
			j.DueDate = NoTime
		default:
			j.DueDate = TimeOf(due)
		}
	}
	j.setRetries(j.Retries - 1)
}

func (j *Job) setRetries(retries int) {
	retries = max(retries, 0)
	switch {
	case j.Retries == 0 && retries > 0:
		j.incident.close(IncidentResolved)
		j.incident = nil
	case j.Retries > 0 && retries == 0:
		j.incident = j.engine.openIncident(Incident{
			Type: FailedJob, Message: j.ExceptionMessage, Configuration: j.ID, JobDefinitionID: j.DefinitionID,
			Activity: j.Activity, FailedActivity: j.FailedActivity, Definition: j.Definition, Tenant: j.Tenant,
			HistoryConfiguration: j.failureLogID(),
		}, j.Execution)
	}
	j.Retries = retries
}

// failureLogID stands for the entry of the job's last failure in Camunda's job log, which the fake does not keep.
func (j *Job) failureLogID() ID {
	if !j.hasFailed {
		return 0
	}
	return j.engine.nextID()
}
