package rest

import (
	"fmt"
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

const noHistoricInstance = "Historic process instance with id %s does not exist"

func historicInstanceRoutes() []route {
	return append(historicInstances.routes("/history/process-instance", "GET", "POST"),
		view("GET /history/process-instance/{id}", historicInstances.get(invalidRequest, noHistoricInstance)),
		action("DELETE /history/process-instance/{id}", deleteHistoricInstance, "failIfNotExists"),
	)
}

func deleteHistoricInstance(c *Call) error {
	if _, ok := historicInstances.find(c); !ok && !c.option("failIfNotExists", true) {
		return nil
	}
	err := c.engine.DeleteHistoricInstance(c.now, c.path.id())
	if e, ok := fromEngine(err); ok && isBadUserRequest(e) {
		return wrapped(e, notFound, invalidRequest, fmt.Sprintf(noHistoricInstance, c.path.id()))
	}
	return err
}

// rootID is null for what belongs to no instance.
func rootID(i instance) cell {
	if i == nil {
		return cell{}
	}
	return instanceID(i.RootInstance)
}

// removalTime is when history would be cleaned up: the root's end and its time to live.
// Camunda stamps the rows once, so those that a surviving called instance writes later have none.
func removalTime(i instance, row core.ID) cell {
	if i == nil || i.RootInstance.EndTime == core.NoTime || i.RootInstance.EndedBefore(row) {
		return cell{}
	}
	days := i.RootInstance.Definition.Model.HistoryTimeToLive
	if days == nil {
		return cell{}
	}
	const day = core.Time(24 * time.Hour / time.Millisecond)
	return date(i.RootInstance.EndTime + core.Time(*days)*day)
}

var historicInstances = table[instance]{
	rows: (*core.Engine).HistoricInstances,
	byID: (*core.Engine).HistoricInstance,
	age:  func(i instance) core.ID { return i.ID },
	columns: columns[instance]{
		{"id", func(i instance) cell { return id(i.ID) }},
		{"businessKey", func(i instance) cell { return textOrNull(i.HistoricBusinessKey) }},
		{"processDefinitionId", func(i instance) cell { return text(i.Definition.ID) }},
		{"processDefinitionKey", func(i instance) cell { return text(i.Definition.Key) }},
		{"processDefinitionName", func(i instance) cell { return definitionName(i.Definition).onlyIf(!i.Definition.Deleted) }},
		{"processDefinitionVersion", func(i instance) cell { return number(i.Definition.Version).onlyIf(!i.Definition.Deleted) }},
		{"startTime", func(i instance) cell { return date(i.StartTime) }},
		{"endTime", func(i instance) cell { return date(i.EndTime) }},
		{"removalTime", func(i instance) cell { return removalTime(i, i.ID) }},
		{"durationInMillis", func(i instance) cell { return duration(i.StartTime, i.EndTime) }},
		{"startUserId", null[instance]},
		{"startActivityId", func(i instance) cell { return activityID(i.StartActivity) }},
		{"deleteReason", func(i instance) cell { return textOrNull(i.DeleteReason) }},
		{"rootProcessInstanceId", rootID},
		{"superProcessInstanceId", func(i instance) cell { return instanceID(i.Super) }},
		{"superCaseInstanceId", null[instance]},
		{"caseInstanceId", null[instance]},
		{"tenantId", func(i instance) cell { return nonEmpty(i.Tenant) }},
		{"state", func(i instance) cell { return text(i.State.String()) }},
		{"restartedProcessInstanceId", null[instance]},
	},
	hidden: columns[instance]{
		{"deployedKey", func(i instance) cell { return text(i.Definition.Key).onlyIf(!i.Definition.Deleted) }},
	},
	filters: filters{
		"processInstanceId":              is("id"),
		"processInstanceIds":             instanceIDIn,
		"processInstanceIdNotIn":         not(in("id")),
		"processInstanceBusinessKey":     is("businessKey"),
		"processInstanceBusinessKeyIn":   in("businessKey"),
		"processInstanceBusinessKeyLike": like("businessKey"),
		"processDefinitionId":            is("processDefinitionId"),
		"processDefinitionKey":           is("deployedKey"),
		"processDefinitionKeyIn":         in("deployedKey"),
		"processDefinitionKeyNotIn":      not(in("deployedKey")).refusingEmpty(errInvalidSQL),
		"processDefinitionName":          is("processDefinitionName"),
		"processDefinitionNameLike":      like("processDefinitionName"),
		"rootProcessInstanceId":          is("rootProcessInstanceId"),
		"rootProcessInstances":           whenNull("superProcessInstanceId"),
		"superProcessInstanceId":         is("superProcessInstanceId"),
		"superCaseInstanceId":            is("superCaseInstanceId"),
		"subCaseInstanceId":              is("caseInstanceId"),
		"caseInstanceId":                 is("caseInstanceId"),
		"startedBy":                      is("startUserId"),
		"startedBefore":                  notAfter("startTime"),
		"startedAfter":                   notBefore("startTime"),
		"finishedBefore":                 notAfter("endTime"),
		"finishedAfter":                  notBefore("endTime"),
		"finished":                       whenSet("endTime"),
		"unfinished":                     whenNull("endTime"),
		"active":                         inState("ACTIVE"),
		"suspended":                      inState("SUSPENDED"),
		"completed":                      inState("COMPLETED"),
		"externallyTerminated":           inState("EXTERNALLY_TERMINATED"),
		"internallyTerminated":           inState("INTERNALLY_TERMINATED"),
		"tenantIdIn":                     tenantIn(""),
		"withoutTenantId":                whenNull("tenantId"),
	},
	joins: []join[instance]{
		withVariables(variablesFilter, func(i instance, meets predicate[variable]) bool {
			return slices.ContainsFunc(i.HistoricVariables(), meets)
		}),
		callerOf("subProcessInstanceId", (*core.Engine).HistoricInstance),
		having(&historicIncidents, ofInstance((*core.Instance).HistoricIncidents), filters{
			"withIncidents":       whenSet("id"),
			"withRootIncidents":   whenTrue("isRoot"),
			"incidentIdIn":        in("id"),
			"incidentType":        is("incidentType"),
			"incidentMessage":     is("incidentMessage"),
			"incidentMessageLike": like("incidentMessage"),
			"incidentStatus": comparing(textArgument, "open", func(open, status cell) bool {
				return status.text != "open" && status.text != "resolved" || (status.text == "open") == (open.number != 0)
			}),
		}),
		having(&historicActivities, ofInstance((*core.Instance).Activities), filters{
			"executedActivityAfter":  notBefore("lastTime"),
			"executedActivityBefore": notAfter("startTime"),
		}),
		having(&historicActivities, ofInstance((*core.Instance).Activities), filters{
			"executedActivityIdIn": in("finishedActivityId"),
			"activeActivityIdIn":   in("unfinishedActivityId"),
		}),
		having(&executions, ofInstance((*core.Instance).Executions), filters{"activityIdIn": in("activityId")}),
		having(&jobs, ofInstance((*core.Instance).Jobs), filters{"withJobsRetrying": whenTrue("retrying")}),
	},
	conflicts: append([]conflict{
		{"rootProcessInstances", "superProcessInstanceId", engineError(core.BadUserRequest, rootAndSuper)},
		{"rootProcessInstances", "superCaseInstanceId",
			engineError(core.BadUserRequest, "Invalid query usage: cannot set both rootProcessInstances and superCaseInstanceId")},
	}, conflictsAmong([]string{"active", "suspended", "completed", "externallyTerminated", "internallyTerminated"}, func(first int) error {
		return engineError(core.BadUserRequest, "Already querying for historic process instance with another state: %s is not empty",
			[...]string{"ACTIVE", "SUSPENDED", "COMPLETED", "EXTERNALLY_TERMINATED"}[first])
	})...),
	sortKeys: sortKeys(map[string]string{
		"instanceId": "id", "definitionId": "processDefinitionId", "definitionKey": "processDefinitionKey",
		"definitionName": "processDefinitionName", "definitionVersion": "processDefinitionVersion", "duration": "durationInMillis",
	}, "businessKey", "startTime", "endTime", "tenantId"),
	orQueries: true,
}
