package core

// CompleteUserTask completes a user task, and moves its process on.
func (e *Engine) CompleteUserTask(now Time, id string, variables Vars) error {
	return e.do(now, func() {
		t := e.findUserTask(id)
		t.Execution.setVariables(admit(variables), false)
		t.requireActive()
		if t.notify("complete") {
			t.remove()
			t.Execution.leave()
		}
	})
}

// ClaimUserTask assigns a user task that nobody else has. A nil user gives it back.
func (e *Engine) ClaimUserTask(now Time, id string, user *string) error {
	return e.do(now, func() {
		t := e.findUserTask(id)
		switch {
		case user == nil || t.Assignee == nil:
			t.assign(user)
		case *user == *t.Assignee:
			t.update(false)
		default:
			fail(exception(TaskAlreadyClaimed, "Task '%s' is already claimed by someone else.", id))
		}
	})
}

// AssignUserTask sets or clears the assignee of a user task.
func (e *Engine) AssignUserTask(now Time, id string, user *string) error {
	return e.do(now, func() { e.findActiveUserTask(id).assign(user) })
}

func (t *UserTask) assign(user *string) {
	t.requireActive()
	t.Instance.engine.storeNullable(user, nameColumn)
	changed := user != t.Assignee && !equal(user, t.Assignee)
	t.edit().Assignee = user
	t.update(changed)
}

func (t *UserTask) update(reassigned bool) {
	t.edit().State, t.LastUpdated = "Updated", t.Instance.engine.now
	if t.notify("update") && reassigned && t.notify("assignment") {
		t.recordAssignment()
	}
}

// ThrowUserTaskError throws a BPMN error from a user task.
func (e *Engine) ThrowUserTaskError(now Time, id string, code, message *string, variables Vars) error {
	return e.do(now, func() {
		if code == nil || isBlank(*code) {
			fail(missingCode("errorCode", code))
		}
		t := e.findActiveUserTask(id)
		t.Execution.throwFromTask(*code, message, variables)
	})
}

// EscalateUserTask throws an escalation from a user task.
func (e *Engine) EscalateUserTask(now Time, id string, code *string, variables Vars) error {
	return e.do(now, func() {
		if code == nil || isBlank(*code) {
			fail(missingCode("escalationCode", code))
		}
		t := e.findActiveUserTask(id)
		t.Execution.setVariables(admit(variables), false)
		if t.Execution.escalate(*code) == nil {
			fail(engineError("ENGINE-02043 Execution with id '%s' throws an escalation event with escalationCode '%s', "+
				"but no escalation handler was defined. ", t.Activity.ID, *code))
		}
	})
}

func missingCode(name string, code *string) *Error {
	if code == nil {
		return exception(BadUserRequest, "%s is null", name)
	}
	return exception(BadUserRequest, "%s is empty", name)
}

// ModifyTaskVariables sets and then removes variables as seen from a user task, or only on it if local.
func (e *Engine) ModifyTaskVariables(now Time, id string, local bool, set Vars, remove []string) error {
	return e.changeVariables(now, func() {
		t := e.userTasks.get(ParseID(id))
		if t == nil {
			fail(exception(NullValue, "task %s doesn't exist: task is null", id))
		}
		scope := taskScope{task: t}
		own := false // whether one of the task's own variables has changed
		for _, v := range admit(set) {
			check(scope.SetVariable(v.Name, v.Value, local))
			own = own || t.variables.find(v.Name) != nil
		}
		for _, name := range remove {
			own = own || t.variables.find(name) != nil
			check(scope.RemoveVariable(name, local))
		}
		if own {
			t.update(false)
		}
		t.Execution.settle()
	})
}

func (e *Engine) findUserTask(id string) *UserTask {
	t := e.userTasks.get(ParseID(id))
	if t == nil {
		fail(exception(NullValue, "Cannot find task with id %s: task is null", id))
	}
	return t
}

func (e *Engine) findActiveUserTask(id string) *UserTask {
	t := e.userTasks.get(ParseID(id))
	if t == nil {
		fail(exception(NotFound, "Cannot find task with id %s: task is null", id))
	}
	t.requireActive()
	return t
}

func (t *UserTask) requireActive() {
	if t.Instance.Suspended {
		fail(suspendedError("task", t.ID))
	}
}
