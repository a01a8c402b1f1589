package core

import "github.com/taskrig/taskrig/internal/value"

// A Failure is a worker's report that a task has failed.
type Failure struct {
	Message, Details          *string
	Retries                   int
	RetryTimeout              int64 // milliseconds
	Variables, LocalVariables Vars
}

// Complete completes an external task, and moves its process on.
func (e *Engine) Complete(now Time, id string, worker *string, variables, local Vars) error {
	return e.do(now, func() {
		requireWorker(worker)
		t := e.findTask(id)
		t.requireOwner(worker, "External Task %s cannot be completed by worker '%s")
		t.takeVariables(variables, local)
		if !t.throwDefinedError(false) {
			t.delete(TaskSucceeded)
			t.Execution.leave()
		}
	})
}

// Fail records the failure of an external task.
func (e *Engine) Fail(now Time, id string, worker *string, failure Failure) error {
	return e.do(now, func() {
		requireWorker(worker)
		if failure.Retries < 0 {
			fail(engineError("retries is not greater than or equal to 0"))
		}
		if failure.RetryTimeout < 0 {
			fail(engineError("retryDuration is not greater than or equal to 0"))
		}
		t := e.findTask(id)
		t.requireOwner(worker, "Failure of External Task %s cannot be reported by worker '%s")
		t.takeVariables(failure.Variables, failure.LocalVariables)
		if t.edit().ErrorMessage = cutMessage(failure.Message); failure.Details != nil {
			t.ErrorDetails = new(value.ToUTF8(*failure.Details))
		}
		if t.throwDefinedError(true) {
			return
		}
		t.LockExpiration = now + Time(failure.RetryTimeout)
		entry := t.log(TaskFailed)
		entry.failure, t.lastFailure = &TaskFailure{t.ErrorMessage, t.ErrorDetails}, entry.ID
		t.setRetries(failure.Retries)
	})
}

// ThrowError throws a BPMN error from an external task.
func (e *Engine) ThrowError(now Time, id string, worker, code, message *string, variables Vars) error {
	return e.do(now, func() {
		requireWorker(worker)
		if code == nil {
			fail(exception(NullValue, "errorCode is null"))
		}
		t := e.findTask(id)
		t.requireOwner(worker, "Bpmn error of External Task %s cannot be reported by worker '%s")
		t.requireActive()
		t.Execution.throwFromTask(*code, message, variables)
	})
}

// Lock locks an external task, unless another worker's lock still holds.
func (e *Engine) Lock(now Time, id string, worker *string, duration int64) error {
	return e.do(now, func() {
		requireWorker(worker)
		if duration <= 0 {
			fail(exception(BadUserRequest, "lockDuration is not greater than 0"))
		}
		t := e.findTask(id)
		if t.WorkerID != nil && t.LockExpiration >= now {
			t.requireOwner(worker, "External Task %s cannot be locked by worker '%s")
		}
		t.lock(worker, duration)
	})
}

// ExtendLock makes a worker's lock last for duration from now.
func (e *Engine) ExtendLock(now Time, id string, worker *string, duration int64) error {
	return e.do(now, func() {
		if duration <= 0 {
			fail(exception(BadUserRequest, "lockTime is not greater than 0"))
		}
		requireWorker(worker)
		t := e.findTask(id)
		t.requireOwner(worker, "The lock of the External Task %s cannot be extended by worker '%s'")
		if t.LockExpiration < now {
			fail(exception(BadUserRequest, "Cannot extend a lock that expired: lockExpirationTime is not greater than or equal to %d", now))
		}
		t.requireActive()
		t.lock(worker, duration)
	})
}

// Unlock ends the lock of an external task, or its wait for a retry.
func (e *Engine) Unlock(now Time, id string) error {
	return e.do(now, func() {
		t := e.findTask(id).edit()
		t.WorkerID, t.LockExpiration = nil, NoTime
		e.taskSignals++
	})
}

// SetRetries sets the retries of an external task, which opens or resolves its incident.
func (e *Engine) SetRetries(now Time, id string, retries int) error {
	return e.do(now, func() {
		if retries < 0 {
			fail(exception(BadUserRequest, "The number of retries cannot be negative: retries is not greater than or equal to 0"))
		}
		e.findTask(id).setRetries(retries)
	})
}

// SetPriority sets the priority of an external task.
func (e *Engine) SetPriority(now Time, id string, priority int64) error {
	return e.do(now, func() { e.findTask(id).edit().Priority = priority })
}

func requireWorker(worker *string) {
	if worker == nil {
		fail(exception(NullValue, "workerId is null"))
	}
}

func (e *Engine) findTask(id string) *ExternalTask {
	t := e.externalTasks.get(ParseID(id))
	if t == nil {
		fail(exception(NotFound, "Cannot find external task with id %s: externalTask is null", id))
	}
	return t
}

// requireOwner refuses all but the worker who locked the task last. The refusal is a format for the task and the worker.
func (t *ExternalTask) requireOwner(worker *string, refusal string) {
	if !equal(t.WorkerID, worker) {
		fail(exception(BadUserRequest, refusal+"'. It is locked by worker '%s'.", t.ID, *worker, orNull(t.WorkerID)))
	}
}
