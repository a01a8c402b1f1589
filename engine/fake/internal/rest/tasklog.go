package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

type logEntry = *core.TaskLogEntry

func taskLogRoutes() []route {
	const path = "/history/external-task-log"
	return append(taskLog.routes(path, "GET", "POST"),
		view("GET "+path+"/{id}", taskLog.get(invalidRequest, "Historic external task log with id %s does not exist")),
		action("GET "+path+"/{id}/error-details", loggedErrorDetails).producing(textType),
	)
}

var taskLog = table[logEntry]{
	ofInstance: (*core.Instance).TaskLog,
	age:        func(e logEntry) core.ID { return e.ID },
	columns: columns[logEntry]{
		{"id", func(e logEntry) cell { return id(e.ID) }},
		{"timestamp", func(e logEntry) cell { return date(e.Time) }},
		{"removalTime", func(e logEntry) cell { return removalTime(e.ActivityInstance.Instance, e.ID) }},
		{"externalTaskId", func(e logEntry) cell { return id(e.TaskID) }},
		{"topicName", func(e logEntry) cell { return text(*e.Topic) }},
		{"workerId", func(e logEntry) cell { return textOrNull(e.WorkerID) }},
		{"priority", func(e logEntry) cell { return number(e.Priority) }},
		{"retries", func(e logEntry) cell { return numberOrNull(e.Retries) }},
		{"errorMessage", func(e logEntry) cell { return textOrNull(e.Failure().Message) }},
		{"activityId", func(e logEntry) cell { return activityID(e.ActivityInstance.Activity) }},
		{"activityInstanceId", func(e logEntry) cell { return text(e.ActivityInstance.Key()) }},
		{"executionId", func(e logEntry) cell { return id(e.ExecutionID) }},
		{"processInstanceId", func(e logEntry) cell { return id(e.ActivityInstance.Instance.ID) }},
		{"processDefinitionId", func(e logEntry) cell { return text(e.ActivityInstance.Instance.Definition.ID) }},
		{"processDefinitionKey", func(e logEntry) cell { return text(e.ActivityInstance.Instance.Definition.Key) }},
		{"tenantId", func(e logEntry) cell { return nonEmpty(e.ActivityInstance.Instance.Tenant) }},
		{"rootProcessInstanceId", func(e logEntry) cell { return rootID(e.ActivityInstance.Instance) }},
		{"creationLog", func(e logEntry) cell { return boolean(e.Event == core.TaskCreated) }},
		{"failureLog", func(e logEntry) cell { return boolean(e.Event == core.TaskFailed) }},
		{"successLog", func(e logEntry) cell { return boolean(e.Event == core.TaskSucceeded) }},
		{"deletionLog", func(e logEntry) cell { return boolean(e.Event == core.TaskDeleted) }},
	},
	filters: filters{
		"logId":                      is("id"),
		"externalTaskId":             is("externalTaskId"),
		"topicName":                  is("topicName"),
		"workerId":                   is("workerId"),
		"errorMessage":               is("errorMessage"),
		"activityIdIn":               among("activityId"),
		"activityInstanceIdIn":       among("activityInstanceId"),
		"executionIdIn":              among("executionId"),
		"processInstanceId":          is("processInstanceId"),
		"processDefinitionId":        is("processDefinitionId"),
		"processDefinitionKey":       is("processDefinitionKey"),
		"priorityHigherThanOrEquals": comparing(longArgument, "priority", atLeast),
		"priorityLowerThanOrEquals":  comparing(longArgument, "priority", atMost),
		"tenantIdIn":                 among("tenantId").unless("withoutTenantId"),
		"withoutTenantId":            whenNull("tenantId"),
		"creationLog":                whenTrue("creationLog").unless("failureLog", "successLog", "deletionLog"),
		"failureLog":                 whenTrue("failureLog").unless("successLog", "deletionLog"),
		"successLog":                 whenTrue("successLog").unless("deletionLog"),
		"deletionLog":                whenTrue("deletionLog"),
	},
	check: func(args *arguments) error {
		for _, name := range [...]string{"activityId", "activityInstanceId", "executionId"} {
			if arg, _ := args.get(name + "In"); slices.Contains(arg.list, "") {
				return engineError(core.NotValid, "%ss contains empty string", name)
			}
		}
		return nil
	},
	sortKeys: sortKeys(nil, "timestamp", "externalTaskId", "retries", "priority", "topicName", "workerId", "activityId",
		"activityInstanceId", "executionId", "processInstanceId", "processDefinitionId", "processDefinitionKey", "tenantId"),
}

func loggedErrorDetails(c *Call) error {
	entry, ok := taskLog.find(c)
	if !ok {
		return invalid(notFound, "No historic external task log found with id %s: historicExternalTaskLog is null", c.path.id())
	}
	return c.answerText(entry.Failure().Details)
}
