package core

import "github.com/taskrig/taskrig/internal/bpmn"

// ExecuteJob runs a job, due or not. If that fails, the job loses a retry and its error is returned.
func (e *Engine) ExecuteJob(now Time, id string) error {
	job := e.jobs.get(ParseID(id))
	if job == nil {
		return engineError("ENGINE-14026 No job found with id '%s'", id)
	}
	err := e.do(now, job.run)
	if err != nil {
		failedAt := e.focus
		if job.kind.action == startTimerJob { // Camunda starts the process in a command of its own
			failedAt = nil
		}
		if bookkeeping := e.do(now, func() { job.fail(asError(err), failedAt) }); bookkeeping != nil {
			return bookkeeping
		}
	}
	return err
}

func (j *Job) run() {
	e, x := j.engine, j.Execution
	if x != nil && x.gone {
		fail(exception(NullValue, "Cannot find execution with id '%s' referenced from job '%s': execution is null", x.ID, j.ID))
	}
	j.scheduleNext()
	switch j.kind.action {
	case continuationJob:
		if x.at == nil {
			fail(errJobWithoutActivity)
		}
		x.edit().flow = j.flow
		e.book(appointment{execution: x, step: j.step})
	case timerJob:
		x.trigger(j.Activity)
	case startTimerJob:
		e.newInstance(j.Definition, j.Definition.initial(), nil).Root.launch(nil)
	case timeoutJob:
		x.userTask.callListeners([]*bpmn.Listener{j.kind.listener}, j.kind.listener.Event)
	case signalJob:
		if !j.subscription.gone {
			j.subscription.receiveSignal(nil, nil)
		}
	}
	j.delete(IncidentResolved)
}

// SetJobRetries sets the retries of a job, which opens or resolves its incident.
func (e *Engine) SetJobRetries(now Time, id string, retries int) error {
	if retries < 0 {
		return engineError("ENGINE-13054 The number of job retries must be a non-negative Integer, but '%d' has been provided.", retries)
	}
	return e.changeJob(now, id, engineError("ENGINE-13053 No job found with id '%s'.'", id), func(j *Job) { j.setRetries(retries) })
}

// SetJobDueDate sets when a job is due.
func (e *Engine) SetJobDueDate(now Time, id string, due Time) error {
	return e.changeJob(now, id, engineError("No job found with id '%s'.", id), func(j *Job) { j.DueDate = due })
}

// SetJobPriority sets the priority of a job.
func (e *Engine) SetJobPriority(now Time, id string, priority int64) error {
	return e.changeJob(now, id, exception(NotFound, "No job found with id '%s': job is null", id), func(j *Job) { j.Priority = priority })
}

// DeleteJob removes a job without running it.
func (e *Engine) DeleteJob(now Time, id string) error {
	return e.changeJob(now, id, exception(NullValue, "No job found with id '%s': job is null", id), func(j *Job) { j.delete(IncidentDeleted) })
}

// AbandonJob raises an incident for a job without running it.
func (e *Engine) AbandonJob(now Time, id, message string) error {
	return e.changeJob(now, id, engineError("No job found with id '%s'.", id), func(j *Job) {
		j.ExceptionMessage, j.FailedActivity = cutMessage(&message), j.Activity
		j.setRetries(0)
	})
}

func (e *Engine) changeJob(now Time, id string, absent *Error, change func(*Job)) error {
	job := e.jobs.get(ParseID(id))
	if job == nil {
		return absent
	}
	return e.do(now, func() { change(job.edit()) })
}
