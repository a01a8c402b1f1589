package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

func historicIncidentRoutes() []route { return historicIncidents.routes("/history/incident", "GET") }

var incidentStates = []string{"open", "resolved", "deleted"}

var historicIncidents = table[incident]{
	rows:       (*core.Engine).HistoricIncidents,
	ofInstance: (*core.Instance).HistoricIncidents,
	age:        func(i incident) core.ID { return i.ID },
	columns: slices.Concat(incidentColumns, columns[incident]{
		incidentKeyColumn,
		{"executionId", func(i incident) cell { return id(i.HistoricExecutionID) }},
		{"rootProcessInstanceId", func(i incident) cell { return rootID(i.Instance) }},
		{"createTime", func(i incident) cell { return date(i.CreateTime) }},
		{"endTime", func(i incident) cell { return date(i.EndTime) }},
		{"removalTime", func(i incident) cell { return removalTime(i.Instance, i.ID) }},
		{"historyConfiguration", func(i incident) cell { return id(i.HistoryConfiguration) }},
		{"open", func(i incident) cell { return boolean(i.State == core.IncidentOpen) }},
		{"deleted", func(i incident) cell { return boolean(i.State == core.IncidentDeleted) }},
		{"resolved", func(i incident) cell { return boolean(i.State == core.IncidentResolved) }},
	}),
	hidden: columns[incident]{
		{"isRoot", func(i incident) cell { return boolean(i.RootCauseID == i.ID) }},
		{"incidentState", func(i incident) cell {
			return number(slices.Index([]core.IncidentState{core.IncidentOpen, core.IncidentResolved, core.IncidentDeleted}, i.State))
		}},
	},
	filters: incidentFilters.and(filters{
		"processDefinitionKey": is("processDefinitionKey"),
		"historyConfiguration": is("historyConfiguration"),
		"createTimeBefore":     before("createTime"),
		"createTimeAfter":      after("createTime"),
		"endTimeBefore":        before("endTime"),
		"endTimeAfter":         after("endTime"),
		"withoutTenantId":      whenNull("tenantId"),
		"open":                 comparing(presenceArgument, "open", equal), // Camunda reads open=false as true
		"resolved":             whenTrue("resolved"),
		"deleted":              whenTrue("deleted"),
	}),
	conflicts: conflictsAmong(incidentStates, func(first int) error {
		return engineError(core.EngineException, "Already querying for incident state <%s>", incidentStates[first])
	}),
	sortKeys: sortKeys(map[string]string{"incidentId": "id"},
		slices.Concat(incidentSortKeys, []string{"createTime", "endTime", "processDefinitionKey", "historyConfiguration", "incidentState"})...),
}
