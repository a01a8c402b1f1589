package rest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/internal/value"
)

type variable = *core.Variable

func variableInstanceRoutes() []route {
	return variableTableRoutes(&variableInstances, "/variable-instance", "Variable instance")
}

// variableTableRoutes returns the routes of live or of historic variables.
func variableTableRoutes(t *table[variable], path, subject string) []route {
	on := func(handle func(*Call, variable) error) func(*Call) error {
		return func(c *Call) error {
			v, ok := t.find(c)
			if !ok || v.Deleted {
				return invalid(notFound, "%s with Id '%s' does not exist.", subject, c.path.id())
			}
			return handle(c, v)
		}
	}
	get := func(c *Call, v variable) error { return c.answerJSON(t.write(c, c.Body, v)) }
	download := func(c *Call, v variable) error { return c.answerBinary(v.Value) }
	return append(t.routes(path, "GET", "POST"),
		view("GET "+path+"/{id}", on(get), "deserializeValue"),
		action("GET "+path+"/{id}/data", on(download)),
	)
}

// variableColumns are those that live and historic variables share, but for the value's own.
var variableColumns = columns[variable]{
	{"id", func(v variable) cell { return id(v.ID) }},
	{"name", func(v variable) cell { return text(v.Name) }},
	{"processDefinitionId", func(v variable) cell { return text(v.Instance.Definition.ID) }},
	{"processInstanceId", func(v variable) cell { return id(v.Instance.ID) }},
	{"caseInstanceId", null[variable]},
	{"caseExecutionId", null[variable]},
	{"taskId", func(v variable) cell { return id(v.TaskID) }},
	{"tenantId", func(v variable) cell { return nonEmpty(v.Instance.Tenant) }},
}

// serializerColumn is the type as Camunda's database holds it.
var serializerColumn = column[variable]{"serializer", func(v variable) cell {
	switch format := v.Value.ObjectInfo().Format; format {
	case "":
		return text(strings.ToLower(v.Value.Kind().String()))
	case value.FormatJava:
		return text("serializable")
	default:
		return text("spin://" + format)
	}
}}

// appendVariableRow writes null for bytes, and for a value that cannot be deserialized, with the reason beside it.
func appendVariableRow(cs columns[variable], live bool) func(*Call, []byte, variable) []byte {
	return func(c *Call, dst []byte, v variable) []byte {
		deserialize := c.option("deserializeValues", true) && c.option("deserializeValue", true)
		content := v.Value
		if content.Kind() == value.Bytes {
			content = content.AsNull()
		}
		if live && deserialize {
			content = content.Resaved()
			c.resave(v)
		}
		dst = append(cs.appendMembers(append(dst, '{'), v), ',')
		withValue, err := appendValueMembers(dst, v.Name, content, deserialize)
		if err == nil {
			return append(withValue, `,"errorMessage":null}`...)
		}
		dst = append(append(append(dst, `"type":"`...), content.Kind().String()...), `","value":null,"valueInfo":null,"errorMessage":`...)
		return append(text(err.Error()).appendTo(dst), '}')
	}
}

var variableInstanceColumns = slices.Concat(variableColumns, columns[variable]{
	{"executionId", func(v variable) cell { return executionID(v.Execution) }},
	{"activityInstanceId", func(v variable) cell { return nonEmpty(v.LiveActivityInstanceKey()) }},
	{"batchId", null[variable]},
})

var variableInstances = table[variable]{
	ofInstance: (*core.Instance).LiveVariables,
	age:        func(v variable) core.ID { return v.ID },
	columns:    variableInstanceColumns,
	hidden: columns[variable]{
		serializerColumn,
		{"scopeId", func(v variable) cell { return cmp.Or(id(v.TaskID), executionID(v.Execution)) }},
	},
	appendRow: appendVariableRow(variableInstanceColumns, true),
	filters: filters{
		"variableName":         is("name"),
		"variableNameLike":     like("name"),
		"processInstanceIdIn":  among("processInstanceId"),
		"executionIdIn":        among("executionId"),
		"variableScopeIdIn":    among("scopeId"),
		"activityInstanceIdIn": among("activityInstanceId"),
		"caseExecutionIdIn":    among("caseExecutionId"),
		"caseInstanceIdIn":     among("caseInstanceId"),
		"taskIdIn":             among("taskId"),
		"batchIdIn":            among("batchId"),
		"tenantIdIn":           in("tenantId"),
	},
	joins: []join[variable]{
		withVariables(variableFilter{"variableValues", "variable", usualOperators, core.NotValid},
			func(v variable, meets predicate[variable]) bool { return meets(v) }),
	},
	sortKeys: sortKeys(map[string]string{"variableName": "name", "variableType": "serializer"}, "activityInstanceId", "tenantId"),
	options:  []string{"deserializeValues"},
}
