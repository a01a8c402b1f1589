package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

type instance = *core.Instance

const noSuchInstance = "Process instance with id %s does not exist"

func instanceRoutes() []route {
	return slices.Concat(
		instances.routes("/process-instance", "GET", "POST"),
		variableScope{name: "process instance"}.routes("/process-instance/{id}/variables"),
		[]route{
			view("GET /process-instance/{id}", instances.get(invalidRequest, noSuchInstance)),
			action("DELETE /process-instance/{id}", deleteInstance, "skipCustomListeners", "skipIoMappings", "skipSubprocesses", "failIfNotExists"),
			view("GET /process-instance/{id}/activity-instances", getActivityTree),
			command("PUT /process-instance/{id}/suspended", suspendInstance),
			command("PUT /process-instance/suspended", suspendInstances),
		})
}

const rootAndSuper = "Invalid query usage: cannot set both rootProcessInstances and superProcessInstanceId"

var instanceIDIn = among("id").refusingEmpty(engineError(core.EngineException, "Set of process instance ids is empty"))

var instances = table[instance]{
	rows: (*core.Engine).Instances,
	byID: (*core.Engine).Instance,
	age:  func(i instance) core.ID { return i.ID },
	columns: columns[instance]{
		{"links", noLinks[instance]},
		{"id", func(i instance) cell { return id(i.ID) }},
		{"definitionId", func(i instance) cell { return text(i.Definition.ID) }},
		{"businessKey", func(i instance) cell { return textOrNull(i.BusinessKey) }},
		{"caseInstanceId", null[instance]},
		{"suspended", func(i instance) cell { return boolean(i.Suspended) }},
		{"tenantId", func(i instance) cell { return nonEmpty(i.Tenant) }},
		{"definitionKey", func(i instance) cell { return text(i.Definition.Key) }},
		{"ended", func(instance) cell { return boolean(false) }},
	},
	hidden: columns[instance]{
		{"deploymentId", func(i instance) cell { return id(i.Definition.Deployment.ID) }},
		{"definitionTenantId", func(i instance) cell { return nonEmpty(i.Definition.Tenant) }},
		{"superId", func(i instance) cell { return instanceID(i.Super) }},
		{"rootId", func(i instance) cell { return instanceID(i.RootInstance) }},
	},
	filters: filters{
		"processInstanceIds":        instanceIDIn,
		"businessKey":               is("businessKey"),
		"businessKeyLike":           like("businessKey"),
		"deploymentId":              is("deploymentId"),
		"processDefinitionId":       is("definitionId"),
		"processDefinitionKey":      is("definitionKey"),
		"processDefinitionKeyIn":    in("definitionKey"),
		"processDefinitionKeyNotIn": not(in("definitionKey")),
		"superProcessInstance":      is("superId"),
		"rootProcessInstanceId":     is("rootId"),
		"rootProcessInstances":      whenNull("superId"),
		"caseInstanceId":            is("caseInstanceId"),
		"superCaseInstance":         is("caseInstanceId"),
		"subCaseInstance":           is("caseInstanceId"),
		"active":                    whenFalse("suspended").unless("suspended"),
		"suspended":                 whenTrue("suspended"),
		"tenantIdIn":                tenantIn(""),
		"withoutTenantId":           whenNull("tenantId"),

		"processDefinitionWithoutTenantId": whenNull("definitionTenantId"),
	},
	joins: []join[instance]{
		withVariables(variablesFilter, func(i instance, meets predicate[variable]) bool { return anyOwnVariable(i.Root, meets) }),
		having(&incidents, ofInstance((*core.Instance).Incidents), incidentJoinFilters.and(filters{"withIncident": whenSet("id")})),
		having(&executions, ofInstance((*core.Instance).Executions), filters{"activityIdIn": in("activityId")}),
		callerOf("subProcessInstance", (*core.Engine).Instance),
		{filters{"leafProcessInstances": {takes: flagArgument}}, leafInstances},
	},
	conflicts: []conflict{
		{"rootProcessInstances", "superProcessInstance", engineError(core.EngineException, rootAndSuper)},
		{"leafProcessInstances", "subProcessInstance",
			engineError(core.EngineException, "Invalid query usage: cannot set both leafProcessInstances and subProcessInstanceId")},
	},
	sortKeys:  sortKeys(map[string]string{"instanceId": "id"}, "definitionKey", "definitionId", "tenantId", "businessKey"),
	orQueries: true,
}

// ofInstance adapts one of an instance's lists to having.
func ofInstance[R any](list func(instance) []R) func(*core.Engine, instance) []R {
	return func(_ *core.Engine, i instance) []R { return list(i) }
}

// callerOf is the filter that keeps the instance which called the given one.
func callerOf(parameter string, find func(*core.Engine, core.ID) instance) join[instance] {
	return join[instance]{filters{parameter: {takes: textArgument}}, func(c *Call, args arguments) ([]predicate[instance], error) {
		arg, _ := args.get(parameter)
		called := find(c.engine, core.ID(arg.number))
		return []predicate[instance]{func(i instance) bool { return called != nil && called.Super == i }}, nil
	}}
}

func leafInstances(c *Call, _ arguments) ([]predicate[instance], error) {
	callers := map[instance]bool{}
	for i := range c.engine.Instances() {
		callers[i.Super] = true
	}
	return []predicate[instance]{func(i instance) bool { return !callers[i] }}, nil
}

func deleteInstance(c *Call) error {
	if !c.option("failIfNotExists", true) && c.engine.Execution(core.ParseID(c.path.id())) == nil {
		return nil
	}
	err := c.engine.DeleteInstance(c.now, c.path.id(), core.DeleteOptions{
		SkipCustomListeners: c.option("skipCustomListeners", false),
		SkipIOMappings:      c.option("skipIoMappings", false),
		SkipSubprocesses:    c.option("skipSubprocesses", false),
	})
	if e, ok := fromEngine(err); ok && e.Type == core.NotFound {
		return wrapped(e, notFound, invalidRequest, e.Message)
	}
	return err
}
