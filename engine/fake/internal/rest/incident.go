package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

type incident = *core.Incident

func incidentRoutes() []route {
	return append(incidents.routes("/incident", "GET"),
		view("GET /incident/{id}", incidents.get(invalidRequest, "No matching incident with id %s")))
}

// incidentColumns are those that open and historic incidents share.
var incidentColumns = columns[incident]{
	{"id", func(i incident) cell { return id(i.ID) }},
	{"processDefinitionId", func(i incident) cell { return text(i.Definition.ID) }},
	{"processInstanceId", func(i incident) cell { return instanceID(i.Instance) }},
	{"incidentType", func(i incident) cell { return text(i.Type) }},
	{"activityId", func(i incident) cell { return activityID(i.Activity) }},
	{"failedActivityId", func(i incident) cell { return activityID(i.FailedActivity) }},
	{"causeIncidentId", func(i incident) cell { return id(i.CauseID) }},
	{"rootCauseIncidentId", func(i incident) cell { return id(i.RootCauseID) }},
	{"configuration", func(i incident) cell { return id(i.Configuration) }},
	{"incidentMessage", func(i incident) cell { return textOrNull(i.Message) }},
	{"tenantId", func(i incident) cell { return nonEmpty(i.Tenant) }},
	{"jobDefinitionId", func(i incident) cell { return id(i.JobDefinitionID) }},
	{"annotation", null[incident]},
}

var incidentKeyColumn = column[incident]{"processDefinitionKey", func(i incident) cell { return text(i.Definition.Key) }}

// incidentJoinFilters find other resources by their incidents.
var incidentJoinFilters = filters{
	"incidentId":          is("id"),
	"incidentType":        is("incidentType"),
	"incidentMessage":     is("incidentMessage"),
	"incidentMessageLike": like("incidentMessage"),
}

// incidentFilters are those that open and historic incidents share.
var incidentFilters = incidentJoinFilters.and(filters{
	"processDefinitionId":    is("processDefinitionId"),
	"processDefinitionKeyIn": among("processDefinitionKey"),
	"processInstanceId":      is("processInstanceId"),
	"executionId":            is("executionId"),
	"activityId":             is("activityId"),
	"failedActivityId":       is("failedActivityId"),
	"causeIncidentId":        is("causeIncidentId"),
	"rootCauseIncidentId":    is("rootCauseIncidentId"),
	"configuration":          is("configuration"),
	"jobDefinitionIdIn":      in("jobDefinitionId"),
	"tenantIdIn":             tenantIn(""),
})

var incidentSortKeys = []string{
	"incidentMessage", "incidentType", "executionId", "activityId", "processInstanceId", "processDefinitionId",
	"causeIncidentId", "rootCauseIncidentId", "configuration", "tenantId",
}

var incidents = table[incident]{
	rows:       (*core.Engine).Incidents,
	ofInstance: (*core.Instance).Incidents,
	byID:       (*core.Engine).Incident,
	age:        func(i incident) core.ID { return i.ID },
	columns: slices.Concat(incidentColumns, columns[incident]{
		{"executionId", func(i incident) cell { return id(i.ExecutionID) }},
		{"incidentTimestamp", func(i incident) cell { return date(i.CreateTime) }},
	}),
	hidden: columns[incident]{incidentKeyColumn},
	filters: incidentFilters.and(filters{
		"incidentTimestampBefore": before("incidentTimestamp"),
		"incidentTimestampAfter":  after("incidentTimestamp"),
	}),
	sortKeys: sortKeys(map[string]string{"incidentId": "id", "incidentTimestamp": "incidentTimestamp"}, incidentSortKeys...),
}
