package rest

import (
	"cmp"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

type activity = *core.ActivityInstance

func historicActivityRoutes() []route {
	return append(historicActivities.routes("/history/activity-instance", "GET", "POST"),
		view("GET /history/activity-instance/{id}", historicActivities.get(invalidRequest, "Historic activity instance with id '%s' does not exist")))
}

var historicActivities = table[activity]{
	ofInstance: (*core.Instance).Activities,
	age:        func(a activity) core.ID { return a.ID },
	columns: columns[activity]{
		{"id", func(a activity) cell { return text(a.Key()) }},
		{"parentActivityInstanceId", func(a activity) cell { return nonEmpty(a.ParentKey()) }},
		{"activityId", func(a activity) cell { return activityID(a.Activity) }},
		{"activityName", func(a activity) cell { return textOrNull(a.Activity.Name) }},
		{"activityType", func(a activity) cell { return text(a.Activity.Type) }},
		{"processDefinitionKey", func(a activity) cell { return text(a.Instance.Definition.Key) }},
		{"processDefinitionId", func(a activity) cell { return text(a.Instance.Definition.ID) }},
		{"processInstanceId", func(a activity) cell { return id(a.Instance.ID) }},
		{"executionId", func(a activity) cell { return id(a.ExecutionID) }},
		{"taskId", func(a activity) cell { return id(a.Extras().TaskID) }},
		{"calledProcessInstanceId", func(a activity) cell { return id(a.Extras().CalledInstanceID) }},
		{"calledCaseInstanceId", null[activity]},
		{"assignee", func(a activity) cell { return textOrNull(a.Extras().Assignee) }},
		{"startTime", func(a activity) cell { return date(a.StartTime) }},
		{"endTime", func(a activity) cell { return date(a.EndTime) }},
		{"durationInMillis", func(a activity) cell { return duration(a.StartTime, a.EndTime) }},
		{"canceled", func(a activity) cell { return boolean(a.Canceled) }},
		{"completeScope", func(a activity) cell { return boolean(a.CompleteScope) }},
		{"tenantId", func(a activity) cell { return nonEmpty(a.Instance.Tenant) }},
		{"removalTime", func(a activity) cell { return removalTime(a.Instance, a.ID) }},
		{"rootProcessInstanceId", func(a activity) cell { return rootID(a.Instance) }},
	},
	hidden: columns[activity]{
		{"occurrence", func(a activity) cell { return id(a.ID) }},
		{"lastTime", func(a activity) cell { return cmp.Or(date(a.EndTime), date(a.StartTime)) }},
		{"finishedActivityId", func(a activity) cell { return activityID(a.Activity).onlyIf(a.EndTime != core.NoTime) }},
		{"unfinishedActivityId", func(a activity) cell { return activityID(a.Activity).onlyIf(a.EndTime == core.NoTime) }},
	},
	filters: filters{
		"activityInstanceId":  is("id"),
		"processInstanceId":   is("processInstanceId"),
		"processDefinitionId": is("processDefinitionId"),
		"executionId":         is("executionId"),
		"activityId":          is("activityId"),
		"activityName":        is("activityName"),
		"activityNameLike":    like("activityName"),
		"activityType":        is("activityType"),
		"taskAssignee":        is("assignee"),
		"finished":            whenSet("endTime"),
		"unfinished":          whenNull("endTime"),
		"completeScope":       whenTrue("completeScope"),
		"canceled":            whenTrue("canceled"),
		"startedBefore":       notAfter("startTime"),
		"startedAfter":        notBefore("startTime"),
		"finishedBefore":      notAfter("endTime"),
		"finishedAfter":       notBefore("endTime"),
		"tenantIdIn":          tenantIn(""),
		"withoutTenantId":     whenNull("tenantId"),
	},
	conflicts: []conflict{
		{"completeScope", "canceled", engineError(core.EngineException, "Already querying for activity instance state <scopeComplete>")},
	},
	sortKeys: sortKeys(map[string]string{
		"activityInstanceId": "id", "instanceId": "processInstanceId", "definitionId": "processDefinitionId", "duration": "durationInMillis",
	}, "executionId", "activityId", "activityName", "activityType", "startTime", "endTime", "occurrence", "tenantId"),
}
