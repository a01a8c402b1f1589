package rest

import (
	"errors"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/internal/idlepoll"
)

// Waits reports whether the call is a long poll that has found nothing yet.
// Its answer stands at "no tasks" until [Call.Retry] finds some.
func (c *Call) Waits() bool { return c.waits }

// Timeout returns how many milliseconds a call may wait.
func (c *Call) Timeout() core.Time { return c.fetch.timeout }

// IdleTimeout returns the timeout of a poll that may stand for its repeats, or else nil.
func (c *Call) IdleTimeout() *idlepoll.Timeout {
	if c.fetch.timeout < maxPoll { // its sender wants to see them
		return nil
	}
	return idlepoll.TimeoutOf(c.request.Context())
}

// Topics returns what a waiting call asks for.
func (c *Call) Topics() []core.Topic { return c.fetch.Topics }

// Retry tries a waiting call again.
func (c *Call) Retry(now core.Time) {
	c.Body = c.Body[:0]
	c.Run(c.engine, now)
}

func fetchAndLock(c *Call) error {
	var buffer [16]externalTask
	tasks, err := c.engine.FetchAndLock(c.now, c.fetch.Fetch, buffer[:0])
	if err != nil {
		return err
	}
	c.waits = c.fetch.isPoll && len(tasks) == 0
	c.Body = append(c.Body, '[')
	var deserialized map[*core.Variable]bool
	for _, task := range tasks {
		view := c.fetch.viewOf(*task.Topic)
		view.deserialized = deserialized
		if c.Body, err = view.appendTask(separate(c.Body), task); err != nil {
			return err
		}
		if view.deserialize {
			if deserialized == nil {
				deserialized = map[*core.Variable]bool{}
			}
			for v := range task.Execution.AllVariables(view.local) {
				if view.shows(v.Name) {
					c.resave(v)
					deserialized[v] = true
				}
			}
		}
	}
	return c.answerJSON(append(c.Body, ']'))
}

// viewOf returns the view of the last topic with that name.
func (f *fetchRequest) viewOf(topic string) taskView {
	i := len(f.Topics) - 1
	for f.Topics[i].Name != topic {
		i--
	}
	return f.views[i]
}

// taskView is what a topic asks to see of a locked task.
type taskView struct {
	names                          []string // of variables; nil for all
	local, deserialize, properties bool

	// What an earlier task of the same fetch has deserialized stays so, whatever this topic asks.
	deserialized map[*core.Variable]bool
}

func (v taskView) shows(name string) bool { return v.names == nil || slices.Contains(v.names, name) }

// check fails for a task whose variables cannot be read, in time to undo its lock.
// Jackson fails only once the lock is committed.
func (v taskView) check(task externalTask) error {
	if _, err := v.appendTask(nil, task); !errors.Is(err, errMalformed) {
		return err
	}
	return nil
}

func (v taskView) appendTask(dst []byte, task externalTask) (_ []byte, err error) {
	dst = externalTasks.columns.appendMembers(append(dst, '{'), task)
	dst = textOrNull(task.ErrorDetails).appendTo(append(dst, `,"errorDetails":`...))
	dst = append(dst, `,"variables":{`...)
	for variable := range task.Execution.AllVariables(v.local) {
		if !v.shows(variable.Name) {
			continue
		}
		if dst, err = appendVariable(appendName(dst, variable.Name), variable.Name, variable.Value, v.deserialize || v.deserialized[variable]); err != nil {
			return dst, err
		}
	}
	dst = append(dst, `},"extensionProperties":{`...)
	if v.properties {
		dst = appendProperties(dst, task.ActivityInstance.Activity)
	}
	return append(dst, `}}`...), nil
}

func appendProperties(dst []byte, activity *core.Activity) []byte {
	properties := activity.Model.Properties
next:
	for i, property := range properties {
		for _, later := range properties[i+1:] {
			if later.Name == property.Name {
				continue next
			}
		}
		dst = text(property.Value).onlyIf(!property.NoValue).appendTo(appendName(dst, property.Name))
	}
	return dst
}
