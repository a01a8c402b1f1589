package rest

import (
	"maps"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

type externalTask = *core.ExternalTask

const noSuchTask = "External task with id %s does not exist"

func externalTaskRoutes() []route {
	return append(externalTasks.routes("/external-task", "GET", "POST"),
		command("POST /external-task/fetchAndLock", fetchAndLock).parsedBy(readFetch).producing(jsonType),
		view("GET /external-task/topic-names", topicNames, topicNameFilters...),
		command("PUT /external-task/retries", setRetriesOfMany),
		command("POST /external-task/retries-async", setRetriesInBatch).producing(jsonType),
		view("GET /external-task/{id}", externalTasks.get(restException, noSuchTask)),
		action("GET /external-task/{id}/errorDetails", errorDetails).producing(textType),
		command("POST /external-task/{id}/complete", completeTask),
		command("POST /external-task/{id}/failure", failTask),
		command("POST /external-task/{id}/bpmnError", throwTaskError),
		command("POST /external-task/{id}/lock", locking("lockDuration", (*core.Engine).Lock)),
		command("POST /external-task/{id}/extendLock", locking("newDuration", (*core.Engine).ExtendLock)),
		action("POST /external-task/{id}/unlock", unlockTask),
		command("PUT /external-task/{id}/retries", setTaskRetries),
		command("PUT /external-task/{id}/priority", setTaskPriority),
	)
}

var externalTasks = table[externalTask]{
	rows:       (*core.Engine).ExternalTasks,
	ofInstance: (*core.Instance).ExternalTasks,
	byID:       (*core.Engine).ExternalTask,
	age:        func(t externalTask) core.ID { return t.ID },
	columns: columns[externalTask]{
		{"activityId", func(t externalTask) cell { return activityID(t.ActivityInstance.Activity) }},
		{"activityInstanceId", func(t externalTask) cell { return text(t.ActivityInstance.Key()) }},
		{"errorMessage", func(t externalTask) cell { return textOrNull(t.ErrorMessage) }},
		{"executionId", func(t externalTask) cell { return id(t.Execution.ID) }},
		{"id", func(t externalTask) cell { return id(t.ID) }},
		{"lockExpirationTime", func(t externalTask) cell { return date(t.LockExpiration) }},
		{"createTime", func(t externalTask) cell { return date(t.CreateTime) }},
		{"processDefinitionId", func(t externalTask) cell { return text(t.Instance.Definition.ID) }},
		{"processDefinitionKey", func(t externalTask) cell { return text(t.Instance.Definition.Key) }},
		{"processDefinitionVersionTag", func(t externalTask) cell { return versionTag(t.Instance.Definition) }},
		{"processInstanceId", func(t externalTask) cell { return id(t.Instance.ID) }},
		{"retries", func(t externalTask) cell { return numberOrNull(t.Retries) }},
		{"suspended", func(t externalTask) cell { return boolean(t.Instance.Suspended) }},
		{"workerId", func(t externalTask) cell { return textOrNull(t.WorkerID) }},
		{"topicName", func(t externalTask) cell { return text(*t.Topic) }},
		{"tenantId", func(t externalTask) cell { return nonEmpty(t.Instance.Tenant) }},
		{"priority", func(t externalTask) cell { return number(t.Priority) }},
		{"businessKey", func(t externalTask) cell { return textOrNull(t.Instance.BusinessKey) }},
	},
	hidden: columns[externalTask]{
		{"processDefinitionName", func(t externalTask) cell { return definitionName(t.Instance.Definition) }},
		{"retriesLeft", func(t externalTask) cell { return boolean(t.Retries == nil || *t.Retries > 0) }},
	},
	filters: filters{
		"externalTaskId":             is("id"),
		"externalTaskIdIn":           among("id"),
		"activityId":                 is("activityId"),
		"activityIdIn":               in("activityId"),
		"topicName":                  is("topicName"),
		"workerId":                   is("workerId"),
		"executionId":                is("executionId"),
		"processInstanceId":          is("processInstanceId"),
		"processInstanceIdIn":        in("processInstanceId"),
		"processDefinitionId":        is("processDefinitionId"),
		"processDefinitionKey":       is("processDefinitionKey"),
		"processDefinitionKeyIn":     among("processDefinitionKey"),
		"processDefinitionName":      is("processDefinitionName"),
		"processDefinitionNameLike":  like("processDefinitionName"),
		"tenantIdIn":                 in("tenantId"),
		"lockExpirationBefore":       before("lockExpirationTime"),
		"lockExpirationAfter":        after("lockExpirationTime"),
		"locked":                     when("lockExpirationTime", above),
		"notLocked":                  when("lockExpirationTime", below),
		"active":                     whenFalse("suspended").unless("suspended"),
		"suspended":                  whenTrue("suspended"),
		"withRetriesLeft":            whenTrue("retriesLeft").unless("noRetriesLeft"),
		"noRetriesLeft":              whenFalse("retriesLeft"),
		"priorityHigherThanOrEquals": comparing(longArgument, "priority", atLeast),
		"priorityLowerThanOrEquals":  comparing(longArgument, "priority", atMost),
	},
	joins: []join[externalTask]{
		withVariables(processVariablesFilter, func(t externalTask, meets predicate[variable]) bool {
			return anyProcessVariable(t.Instance, meets)
		}),
	},
	sortKeys: sortKeys(map[string]string{"taskPriority": "priority"},
		"id", "lockExpirationTime", "processInstanceId", "processDefinitionId", "processDefinitionKey", "tenantId", "createTime"),
}

var topicNameFilters = []string{"withLockedTasks", "withUnlockedTasks", "withRetriesLeft"}

func topicNames(c *Call) error {
	var r request
	for i, name := range [...]string{"locked", "notLocked", "withRetriesLeft"} {
		if c.option(topicNameFilters[i], false) {
			r.arguments = r.arguments.with(name, argument{cell: boolean(true)})
		}
	}
	q, err := externalTasks.bind(c, r)
	if err != nil {
		return err
	}
	topics := map[string]bool{}
	for task := range c.engine.ExternalTasks() {
		if q.matches(task) {
			topics[*task.Topic] = true
		}
	}
	return c.answerJSON(appendArray(c.Body, slices.Sorted(maps.Keys(topics)), jackson.AppendString))
}

func errorDetails(c *Call) error {
	task, ok := externalTasks.find(c)
	if !ok {
		return engineError(core.NullValue, "No external task found with id %s: externalTask is null", c.path.id())
	}
	return c.answerText(task.ErrorDetails)
}
