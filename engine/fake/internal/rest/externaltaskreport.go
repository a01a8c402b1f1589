package rest

import (
	"fmt"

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
