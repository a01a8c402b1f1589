package rest

import (
	"fmt"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// taskMissing turns the engine's "not found" into the REST layer's.
func (c *Call) taskMissing(err error) error {
	if e, ok := fromEngine(err); ok && e.Type == core.NotFound {
		return wrapped(e, notFound, restException, fmt.Sprintf(noSuchTask, c.path.id()))
	}
	return err
}

// taskRefused answers for what a worker may not do.
func (c *Call) taskRefused(err error) error {
	if e, ok := fromEngine(err); ok && e.Type != core.NotFound && isBadUserRequest(e) {
		return wrapped(e, badRequest, restException, e.Message)
	}
	return c.taskMissing(err)
}

func completeTask(c *Call) error {
	worker, vars, locals := c.text("workerId"), c.variables(c.body.Get("variables")), c.variables(c.body.Get("localVariables"))
	if err := c.badInput(); err != nil {
		return err
	}
	return c.taskRefused(c.engine.Complete(c.now, c.path.id(), worker, vars, locals))
}

func failTask(c *Call) error {
	retries, _ := c.body.Get("retries").Int(32)
	worker, report := c.text("workerId"), core.Failure{
		Message: c.text("errorMessage"), Details: c.text("errorDetails"),
		Retries: int(retries), RetryTimeout: c.long("retryTimeout"),
		Variables: c.variables(c.body.Get("variables")), LocalVariables: c.variables(c.body.Get("localVariables")),
	}
	if err := c.badInput(); err != nil {
		return err
	}
	return c.taskRefused(c.engine.Fail(c.now, c.path.id(), worker, report))
}

func throwTaskError(c *Call) error {
	worker, code, message, vars := c.text("workerId"), c.text("errorCode"), c.text("errorMessage"), c.variables(c.body.Get("variables"))
	if err := c.badInput(); err != nil {
		return err
	}
	return c.taskRefused(c.engine.ThrowError(c.now, c.path.id(), worker, code, message, vars))
}

// locking returns the handler of a command that takes a worker and a duration.
func locking(durationField string, lock func(*core.Engine, core.Time, string, *string, int64) error) func(*Call) error {
	return func(c *Call) error {
		worker, duration := c.text("workerId"), c.long(durationField)
		if err := c.badInput(); err != nil {
			return err
		}
		return c.taskRefused(lock(c.engine, c.now, c.path.id(), worker, duration))
	}
}

func unlockTask(c *Call) error { return c.taskMissing(c.engine.Unlock(c.now, c.path.id())) }

func (c *Call) taskRetries() (int, error) {
	retries, ok := c.body.Get("retries").Int(32)
	if err := c.badInput(); err != nil || ok {
		return int(retries), err
	}
	return 0, invalid(badRequest, "The number of retries cannot be null.")
}

func setTaskRetries(c *Call) error {
	retries, err := c.taskRetries()
	if err != nil {
		return err
	}
	return c.taskMissing(c.engine.SetRetries(c.now, c.path.id(), retries))
}

func setTaskPriority(c *Call) error {
	priority, ok := c.body.Get("priority").Int(64)
	if err := c.badInput(); err != nil {
		return err
	}
	if !ok {
		return nullGetter("java.lang.Long.longValue()", "runtime.PriorityDto.getPriority()")
	}
	return c.taskMissing(c.engine.SetPriority(c.now, c.path.id(), priority))
}

func setRetriesOfMany(c *Call) error {
	ids, err := selectedTasks(c)
	if err != nil {
		return err
	}
	retries, err := c.taskRetries()
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return invalid(badRequest, "externalTaskIds is empty")
	}
	// A task that is missing goes first, so that its refusal comes before any change.
	if i := slices.IndexFunc(ids, func(id string) bool { return c.engine.ExternalTask(core.ParseID(id)) == nil }); i >= 0 {
		ids[0], ids[i] = ids[i], ids[0]
	}
	for _, id := range ids {
		err := c.engine.SetRetries(c.now, id, retries)
		if e, ok := fromEngine(err); ok && e.Type == core.NotFound {
			return restated(err, notFound, invalidRequest)
		} else if err != nil {
			return restated(err, badRequest, invalidRequest)
		}
	}
	return nil
}

// selectedTasks returns the ids of the tasks that a body names in any of its five ways.
func selectedTasks(c *Call) ([]string, error) {
	ids := c.body.Get("externalTaskIds").Texts()
	tasks, err := externalTasks.selectedBy(c, c.body.Get("externalTaskQuery"))
	if err != nil {
		return nil, err
	}
	instanceIDs, err := selectedInstances(c)
	for _, instanceID := range instanceIDs {
		if instance := c.engine.Instance(core.ParseID(instanceID)); instance != nil {
			tasks = append(tasks, instance.ExternalTasks()...)
		}
	}
	for _, task := range tasks {
		ids = append(ids, task.ID.String())
	}
	return ids, err
}
