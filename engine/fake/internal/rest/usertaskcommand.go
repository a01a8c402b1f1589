package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

func userTaskRoutes() []route {
	return slices.Concat(
		userTasks.routes("/task", "GET", "POST"),
		variableScope{name: "task", ofTask: true}.routes("/task/{id}/variables"),
		variableScope{name: "task", ofTask: true, local: true}.routes("/task/{id}/localVariables"),
		[]route{
			view("GET /task/{id}", userTasks.get(invalidRequest, "No matching task with id %s")),
			command("POST /task/{id}/complete", completeUserTask).producing(jsonType),
			command("POST /task/{id}/claim", assigning((*core.Engine).ClaimUserTask)),
			command("POST /task/{id}/assignee", assigning((*core.Engine).AssignUserTask)),
			action("POST /task/{id}/unclaim", func(c *Call) error { return c.engine.AssignUserTask(c.now, c.path.id(), nil) }),
			command("POST /task/{id}/bpmnError", throwUserTaskError),
			command("POST /task/{id}/bpmnEscalation", escalateUserTask),
		})
}

func completeUserTask(c *Call) error {
	vars, withVariables := c.variables(c.body.Get("variables")), c.flag("withVariablesInReturn")
	task, _ := userTasks.find(c)
	err := c.badInput()
	if err == nil {
		err = c.engine.CompleteUserTask(c.now, c.path.id(), vars)
	}
	if err != nil {
		return commandFailed(err, "Cannot complete task "+c.path.id())
	}
	if !withVariables {
		return nil
	}
	return c.answerJSON(AppendVariables(c.Body, c.engine.ResultVariables(task.Instance)))
}

func assigning(assign func(*core.Engine, core.Time, string, *string) error) func(*Call) error {
	return func(c *Call) error {
		user := c.text("userId")
		if err := c.badInput(); err != nil {
			return err
		}
		return assign(c.engine, c.now, c.path.id(), user)
	}
}

func userTaskRefused(err error) error {
	switch e, ok := fromEngine(err); {
	case ok && e.Type == core.NotFound:
		return wrapped(e, notFound, restException, e.Message)
	case ok && isBadUserRequest(e):
		return wrapped(e, badRequest, restException, e.Message)
	}
	return err
}

func throwUserTaskError(c *Call) error {
	code, message, vars := c.text("errorCode"), c.text("errorMessage"), c.variables(c.body.Get("variables"))
	if err := c.badInput(); err != nil {
		return err
	}
	return userTaskRefused(c.engine.ThrowUserTaskError(c.now, c.path.id(), code, message, vars))
}

func escalateUserTask(c *Call) error {
	code, vars := c.text("escalationCode"), c.variables(c.body.Get("variables"))
	if err := c.badInput(); err != nil {
		return err
	}
	return userTaskRefused(c.engine.EscalateUserTask(c.now, c.path.id(), code, vars))
}
