package rest

import (
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

func historicVariableRoutes() []route {
	return variableTableRoutes(&historicVariables, "/history/variable-instance", "Historic variable instance")
}

var historicVariableColumns = slices.Concat(variableColumns, columns[variable]{
	{"executionId", func(v variable) cell { return id(v.ExecutionID) }},
	{"activityInstanceId", func(v variable) cell { return nonEmpty(v.ActivityInstanceKey()) }},
	{"processDefinitionKey", func(v variable) cell { return text(v.Instance.Definition.Key) }},
	{"caseDefinitionKey", null[variable]},
	{"caseDefinitionId", null[variable]},
	{"state", func(v variable) cell {
		if v.Deleted {
			return text("DELETED")
		}
		return text("CREATED")
	}},
	{"createTime", func(v variable) cell { return date(v.CreateTime) }},
	{"removalTime", func(v variable) cell { return removalTime(v.Instance, v.ID) }},
	{"rootProcessInstanceId", func(v variable) cell { return rootID(v.Instance) }},
})

var historicVariables = table[variable]{
	ofInstance: (*core.Instance).HistoricVariables,
	age:        func(v variable) core.ID { return v.ID },
	columns:    historicVariableColumns,
	hidden:     columns[variable]{serializerColumn},
	appendRow:  appendVariableRow(historicVariableColumns, false),
	filters: filters{
		"processInstanceId":    is("processInstanceId"),
		"processInstanceIdIn":  among("processInstanceId"),
		"processDefinitionId":  is("processDefinitionId"),
		"processDefinitionKey": is("processDefinitionKey"),
		"executionIdIn":        among("executionId"),
		"activityInstanceIdIn": among("activityInstanceId"),
		"variableNameIn":       among("name"),
		"variableTypeIn":       among("serializer"),
		"taskIdIn":             among("taskId"),
		"caseInstanceId":       is("caseInstanceId"),
		"caseExecutionIdIn":    among("caseExecutionId"),
		"caseActivityIdIn":     among("caseExecutionId"),
		"tenantIdIn":           tenantIn(""),
		"withoutTenantId":      whenNull("tenantId"),
		"includeDeleted":       modifier,
		notDeleted:             inState("CREATED"),

		"variableNamesIgnoreCase":  modifier,
		"variableValuesIgnoreCase": modifier,
	},
	joins: []join[variable]{
		{filters{"variableName": {takes: textArgument}, "variableNameLike": {takes: textArgument}}, variablesNamed},
		{filters{"variableValue": {takes: valueArgument}}, variablesValued},
	},
	check: func(args *arguments) error {
		if args.has("variableValue") && !args.has("variableName") {
			return invalid(badRequest, "Only a single variable value parameter specified: "+
				"variable name and value are required to be able to query after a specific variable value.")
		}
		types, _ := args.get("variableTypeIn")
		for i, name := range types.list {
			types.list[i] = strings.ToLower(name)
		}
		if !args.has("includeDeleted") {
			*args = args.with(notDeleted, argument{cell: boolean(true)})
		}
		return nil
	},
	sortKeys: sortKeys(map[string]string{"instanceId": "processInstanceId", "variableName": "name"}, "tenantId"),
	options:  []string{"deserializeValues"},
}

// notDeleted is the filter that applies unless includeDeleted is given.
const notDeleted = "not includeDeleted"

func variablesNamed(_ *Call, args arguments) (predicates []predicate[variable], _ error) {
	if name, ok := args.get("variableName"); ok {
		named := nameTest(name.text, args)
		predicates = append(predicates, func(v variable) bool { return named(v.Name) })
	}
	if pattern, ok := args.get("variableNameLike"); ok {
		named := compileLike(pattern.text, args.has("variableNamesIgnoreCase"))
		predicates = append(predicates, func(v variable) bool { return named(v.Name) })
	}
	return predicates, nil
}

func variablesValued(_ *Call, args arguments) ([]predicate[variable], error) {
	arg, _ := args.get("variableValue")
	wanted, ignoreCase := arg.conditions[0].value, args.has("variableValuesIgnoreCase")
	return []predicate[variable]{func(v variable) bool { return sameValue(v.Value, wanted, ignoreCase) }}, checkSearchable(wanted)
}
