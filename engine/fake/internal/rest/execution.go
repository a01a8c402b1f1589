package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

type execution = *core.Execution

func executionRoutes() []route {
	return slices.Concat(
		executions.routes("/execution", "GET", "POST"),
		variableScope{name: "execution", local: true}.routes("/execution/{id}/localVariables"),
		[]route{view("GET /execution/{id}", executions.get(invalidRequest, "Execution with id %s does not exist"))},
	)
}

var executions = table[execution]{
	rows:       (*core.Engine).Executions,
	ofInstance: (*core.Instance).Executions,
	byID:       (*core.Engine).Execution,
	age:        func(e execution) core.ID { return e.ID },
	columns: columns[execution]{
		{"id", func(e execution) cell { return id(e.ID) }},
		{"processInstanceId", func(e execution) cell { return id(e.Instance.ID) }},
		{"tenantId", func(e execution) cell { return nonEmpty(e.Instance.Tenant) }},
		{"ended", func(e execution) cell { return boolean(e.Ended()) }},
	},
	hidden: columns[execution]{
		{"activityId", func(e execution) cell { return activityID(e.Activity()) }},
		{"activeActivityId", func(e execution) cell { return activityID(e.Activity()).onlyIf(e.Active()) }},
		{"businessKey", func(e execution) cell { return textOrNull(e.Instance.BusinessKey) }},
		{"definitionId", func(e execution) cell { return text(e.Instance.Definition.ID) }},
		{"definitionKey", func(e execution) cell { return text(e.Instance.Definition.Key) }},
		{"suspended", func(e execution) cell { return boolean(e.Instance.Suspended) }},
	},
	filters: filters{
		"processInstanceId":    is("processInstanceId"),
		"processDefinitionId":  is("definitionId"),
		"processDefinitionKey": is("definitionKey"),
		"businessKey":          is("businessKey"),
		"activityId":           is("activeActivityId"),
		"active":               whenFalse("suspended").unless("suspended"),
		"suspended":            whenTrue("suspended"),
		"tenantIdIn":           in("tenantId"),
	},
	joins: []join[execution]{
		withVariables(variablesFilter, anyOwnVariable),
		withVariables(variableFilter{"processVariables", "process variable", nil, core.NotValid},
			func(e execution, meets predicate[variable]) bool {
				return anyProcessVariable(e.Instance, meets)
			}),
		having(&incidents, incidentsOfExecution, incidentJoinFilters),
		having(&subscriptions, subscriptionsOfType("message"), filters{"messageEventSubscriptionName": is("eventName")}),
		having(&subscriptions, subscriptionsOfType("signal"), filters{"signalEventSubscriptionName": is("eventName")}),
	},
	sortKeys: sortKeys(map[string]string{"instanceId": "processInstanceId"}, "definitionKey", "definitionId", "tenantId"),
}

// those returns the rows that pass.
func those[T any](rows []T, passes func(T) bool) (kept []T) {
	for _, row := range rows {
		if passes(row) {
			kept = append(kept, row)
		}
	}
	return kept
}

func incidentsOfExecution(_ *core.Engine, e execution) []incident {
	return those(e.Instance.Incidents(), func(i incident) bool { return i.ExecutionID == e.ID })
}

func subscriptionsOfType(eventType string) func(*core.Engine, execution) []subscription {
	return func(_ *core.Engine, e execution) []subscription {
		return those(e.Instance.Subscriptions(), func(s subscription) bool { return s.Execution == e && s.Type == eventType })
	}
}
