package steps

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
)

var workers = []any{"w1", "w1", "w2"}

func (c *chooser) isAvailable(task object) bool {
	return isActive(task) && task["retries"] != json.Number("0") && !timeOf(task, "lockExpirationTime").After(c.now)
}

func isHeld(task object) bool { return task["workerId"] != nil && isActive(task) }

// touchingTasks marks a step that can change nothing but the list of external tasks.
func touchingTasks(s *step) *step {
	s.Reach = lockstep.ExternalTasks
	return s
}

func (c *chooser) topics() []object {
	var topics []object
	for _, task := range c.views[externalTasks] {
		if !slices.ContainsFunc(topics, func(t object) bool { return t["topicName"] == task["topicName"] }) {
			topics = append(topics, object{"topicName": task["topicName"], "lockDuration": pick(c, 1000, 60_000, 3_600_000)})
		}
	}
	return topics
}

// fetchAvailable locks all that waits, unless a worker has enough to do.
func (c *chooser) fetchAvailable() *step {
	fresh := c.one(externalTasks, func(task object) bool { return c.isAvailable(task) && task["workerId"] == nil })
	if fresh == nil || c.one(externalTasks, isHeld) != nil && c.chance(60) {
		return nil
	}
	return touchingTasks(post("fetchAndLock", "/external-task/fetchAndLock",
		object{"workerId": pick(c, workers...), "maxTasks": 1000, "topics": c.topics()}))
}

// fetch uses filters, orders and limits, and sometimes gets one wrong.
func (c *chooser) fetch() *step {
	topics := append(c.topics(), object{"topicName": "idle", "lockDuration": 1000})
	for _, topic := range topics {
		c.narrow(topic)
	}
	body := object{"workerId": pick(c, workers...), "maxTasks": 1000, "topics": topics}
	var order []string
	if c.chance(40) {
		body["usePriority"], order = true, []string{"priority"}
	}
	if c.chance(30) {
		body["sorting"] = []object{{"sortBy": "createTime", "sortOrder": pick(c, "asc", "desc")}}
		order = append(order, "createTime")
	}
	if c.hasNoTies(order) {
		body["maxTasks"] = 1 + c.IntN(2)
	}
	if c.chance(20) {
		pick(c,
			func() { delete(body, "workerId") },
			func() { body["maxTasks"] = pick(c, 0, -1) },
			func() { delete(body, "topics") },
			func() { delete(topics[0], pick(c, "topicName", "lockDuration")) },
			func() { topics[0]["lockDuration"] = pick(c, 0, -5) },
			func() { body["asyncResponseTimeout"] = 1_800_001 },
			func() {
				body["sorting"] = []object{pick(c, object{"sortBy": "createTime"}, object{"sortBy": "id", "sortOrder": "asc"})}
			},
		)()
	}
	s := touchingTasks(post("fetchAndLock", "/external-task/fetchAndLock", body))
	s.SortedBy = order
	return s
}

// hasNoTies reports whether the order says which tasks a limited fetch gets.
func (c *chooser) hasNoTies(order []string) bool {
	seen := map[[2]any]bool{}
	for _, task := range c.views[externalTasks] {
		var key [2]any
		for i, field := range order {
			key[i] = task[field]
		}
		if c.isAvailable(task) {
			if seen[key] {
				return false
			}
			seen[key] = true
		}
	}
	return true
}

func (c *chooser) narrow(topic object) {
	task := pick(c, c.views[externalTasks]...)
	c.sometimes(25, topic, "variables", []string{}, []string{c.variableName(), c.variableName()})
	c.sometimes(20, topic, "localVariables", true)
	c.sometimes(15, topic, "deserializeValues", true)
	c.sometimes(40, topic, "includeExtensionProperties", true)
	c.sometimes(8, topic, "businessKey", "k1", "")
	c.sometimes(5, topic, "processDefinitionId", task["processDefinitionId"])
	c.sometimes(5, topic, "processDefinitionIdIn", []any{}, []string{text(task, "processDefinitionId")})
	c.sometimes(5, topic, "processDefinitionKey", task["processDefinitionKey"], "other")
	c.sometimes(5, topic, "processDefinitionKeyIn", []string{text(task, "processDefinitionKey"), "other"})
	c.sometimes(5, topic, "processDefinitionVersionTag", "v%", "v_", "w")
	c.sometimes(5, topic, "tenantIdIn", []string{}, []string{"acme"})
	c.sometimes(5, topic, "withoutTenantId", true)
	if name, value := c.someVariable(); c.chance(10) {
		topic["processVariables"] = object{name: value}
	}
}

// someVariable returns the name and value of a primitive variable.
func (c *chooser) someVariable() (string, any) {
	variable := c.one(variables, func(v object) bool {
		return slices.Contains([]string{"String", "Integer", "Long", "Boolean", "Double"}, text(v, "type")) && !strings.Contains(text(v, "value"), "«")
	})
	if variable == nil {
		return "extra", "text"
	}
	return text(variable, "name"), variable["value"]
}

func (c *chooser) report(outcome string, task, body object) *step {
	body["workerId"] = task["workerId"]
	c.sometimes(70, body, "variables", c.fewVariables())
	if outcome != "bpmnError" {
		c.sometimes(15, body, "localVariables", c.fewVariables(), object{"x": object{"value": "local"}})
	}
	return post(outcome, "/external-task/"+text(task, "id")+"/"+outcome, body)
}

func (c *chooser) complete() *step {
	if task := c.one(externalTasks, isHeld); task != nil {
		return c.report("complete", task, object{})
	}
	return nil
}

func (c *chooser) failure() *step {
	task := c.one(externalTasks, isHeld)
	if task == nil {
		return nil
	}
	body := object{}
	c.sometimes(85, body, "errorMessage", "boom", "boom", "it broke", "", strings.Repeat("long ", 140))
	c.sometimes(50, body, "errorDetails", "at line 1\nat line 2 ✓", "")
	c.sometimes(90, body, "retries", 0, 0, 1, 3)
	c.sometimes(80, body, "retryTimeout", 0, 1000, 300_000)
	return c.report("failure", task, body)
}

func (c *chooser) bpmnError() *step {
	task := c.one(externalTasks, isHeld)
	if task == nil {
		return nil
	}
	body := object{"errorCode": "unforeseen"}
	if len(c.ErrorCodes) > 0 && c.chance(85) {
		body["errorCode"] = pick(c, c.ErrorCodes...)
	} else if c.chance(50) {
		return nil // an uncaught error ends the instance, and with it the walk's progress
	}
	c.sometimes(60, body, "errorMessage", "refused")
	return c.report("bpmnError", task, body)
}

// misuseExternalTask reports on any task, as any worker, with any arguments.
func (c *chooser) misuseExternalTask() *step {
	task := c.anyOf(externalTasks)
	if task == nil {
		return nil
	}
	task = object{"id": task["id"], "workerId": pick(c, task["workerId"], task["workerId"], "w1", "w2", "", nil)}
	body, outcome := object{}, pick(c, "complete", "failure", "bpmnError")
	switch outcome {
	case "failure":
		body["retries"], body["retryTimeout"] = pick[any](c, -1, 0, 2, "2", nil), pick[any](c, -1, 0, 1000, nil)
	case "bpmnError":
		body["errorCode"], body["errorMessage"] = pick[any](c, pick(c, c.ErrorCodes...), "e1", "", nil), pick[any](c, "refused", "", nil)
	}
	return c.report(outcome, task, body)
}

// onExternalTask makes a request about some external task.
func (c *chooser) onExternalTask(method, operation string, body func(task object) any) *step {
	task := c.anyOf(externalTasks)
	if task == nil {
		return nil
	}
	return touchingTasks(request(operation, method, "/external-task/"+text(task, "id")+"/"+operation, body(task)))
}

func (c *chooser) lock() *step {
	return c.onExternalTask(http.MethodPost, "lock", func(object) any {
		return object{"workerId": pick[any](c, "w1", "w1", "w2", "w2", nil), "lockDuration": pick(c, 1, 1000, 60_000, 60_000, 0)}
	})
}

func (c *chooser) extendLock() *step {
	return c.onExternalTask(http.MethodPost, "extendLock", func(task object) any {
		return object{"workerId": pick(c, task["workerId"], task["workerId"], "w1"), "newDuration": pick(c, 1, 1000, 60_000, 60_000, 0, -1)}
	})
}

func (c *chooser) unlock() *step {
	return c.onExternalTask(http.MethodPost, "unlock", func(object) any { return nil })
}

func (c *chooser) setPriority() *step {
	return c.onExternalTask(http.MethodPut, "priority", func(object) any { return object{"priority": pick[int64](c, -1, 5, 1<<40)} })
}

func (c *chooser) setRetries() *step {
	task, body := c.anyOf(externalTasks), object{"retries": pick[any](c, 0, 0, 1, 2, 2, -1, nil)}
	switch {
	case task == nil:
		return nil
	case c.chance(75):
		return put("retries", "/external-task/"+text(task, "id")+"/retries", body)
	}
	pick(c,
		func() { body["externalTaskIds"] = []any{task["id"]} },
		func() { body["processInstanceIds"] = []string{text(task, "processInstanceId")} },
		func() { body["externalTaskQuery"] = object{"topicName": task["topicName"]} },
		func() { body["processInstanceQuery"] = object{"businessKey": "k1"} },
	)()
	return put("retries of many", "/external-task/retries", body)
}
