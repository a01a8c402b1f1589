package steps

func (c *chooser) completeTask() *step {
	if task := c.one(userTasks, isActive); task != nil {
		return c.finishTask(task)
	}
	return nil
}

func (c *chooser) finishTask(task object) *step {
	body := object{}
	c.sometimes(70, body, "variables", c.fewVariables())
	c.sometimes(15, body, "withVariablesInReturn", true)
	return post("complete task", "/task/"+text(task, "id")+"/complete", body)
}

func (c *chooser) handleTask() *step {
	task := c.anyOf(userTasks)
	if task == nil {
		return nil
	}
	var body any
	operation := pick(c, "complete", "claim", "claim", "unclaim", "assignee", "bpmnError", "bpmnEscalation")
	switch operation {
	case "complete":
		return c.finishTask(task)
	case "claim", "assignee":
		body = object{"userId": pick[any](c, "ada", "ada", "bob", nil)}
	case "bpmnError":
		body = object{"errorCode": pick(c, pick(c, c.ErrorCodes...), "e1"), "errorMessage": pick[any](c, "refused", nil), "variables": c.fewVariables()}
	case "bpmnEscalation":
		body = object{"escalationCode": pick(c, "x1", "x2"), "variables": c.fewVariables()}
	}
	return post("task "+operation, "/task/"+text(task, "id")+"/"+operation, body)
}
