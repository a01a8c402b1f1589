package rest

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

type userTask = *core.UserTask

var userTaskColumns = columns[userTask]{
	{"id", func(t userTask) cell { return id(t.ID) }},
	{"name", func(t userTask) cell { return textOrNull(t.Name) }},
	{"assignee", func(t userTask) cell { return textOrNull(t.Assignee) }},
	{"created", func(t userTask) cell { return date(t.CreateTime) }},
	{"due", func(t userTask) cell { return date(t.DueDate) }},
	{"followUp", func(t userTask) cell { return date(t.FollowUpDate) }},
	{"lastUpdated", func(t userTask) cell { return date(t.LastUpdated) }},
	{"delegationState", null[userTask]},
	{"description", func(t userTask) cell { return textOrNull(t.Description) }},
	{"executionId", func(t userTask) cell { return id(t.Execution.ID) }},
	{"owner", null[userTask]},
	{"parentTaskId", null[userTask]},
	{"priority", func(t userTask) cell { return number(t.Priority) }},
	{"processDefinitionId", func(t userTask) cell { return text(t.Instance.Definition.ID) }},
	{"processInstanceId", func(t userTask) cell { return id(t.Instance.ID) }},
	{"taskDefinitionKey", func(t userTask) cell { return activityID(t.Activity) }},
	{"caseExecutionId", null[userTask]},
	{"caseInstanceId", null[userTask]},
	{"caseDefinitionId", null[userTask]},
	{"suspended", func(t userTask) cell { return boolean(t.Instance.Suspended) }},
	{"tenantId", func(t userTask) cell { return nonEmpty(t.Instance.Tenant) }},
	{"taskState", func(t userTask) cell { return text(t.State) }},
}

var userTasks = table[userTask]{
	rows:       (*core.Engine).UserTasks,
	ofInstance: (*core.Instance).UserTasks,
	byID:       (*core.Engine).UserTask,
	age:        func(t userTask) core.ID { return t.ID },
	columns:    userTaskColumns,
	appendRow:  appendUserTask,
	hidden: columns[userTask]{
		{"businessKey", func(t userTask) cell { return textOrNull(t.Instance.BusinessKey) }},
		{"processDefinitionKey", func(t userTask) cell { return text(t.Instance.Definition.Key) }},
		{"processDefinitionName", func(t userTask) cell { return definitionName(t.Instance.Definition) }},
		{"activityInstanceId", func(t userTask) cell { return text(t.ActivityInstance.Key()) }},
		{"lowerName", func(t userTask) cell { return text(strings.ToLower(orEmpty(t.Name))).onlyIf(t.Name != nil) }},
		{"touched", func(t userTask) cell { return cmp.Or(date(t.LastUpdated), date(t.CreateTime)) }},
		{"followUpOrNever", func(t userTask) cell { return cmp.Or(date(t.FollowUpDate), number(math.MinInt)) }},
	},
	filters: filters{
		"taskId":                         is("id"),
		"taskIdIn":                       among("id"),
		"processInstanceId":              is("processInstanceId"),
		"processInstanceIdIn":            among("processInstanceId"),
		"processInstanceBusinessKey":     is("businessKey"),
		"processInstanceBusinessKeyIn":   among("businessKey"),
		"processInstanceBusinessKeyLike": like("businessKey"),
		"processDefinitionId":            is("processDefinitionId"),
		"processDefinitionKey":           is("processDefinitionKey"),
		"processDefinitionKeyIn":         among("processDefinitionKey"),
		"processDefinitionName":          is("processDefinitionName"),
		"processDefinitionNameLike":      like("processDefinitionName"),
		"executionId":                    is("executionId"),
		"activityInstanceIdIn":           among("activityInstanceId"),
		"taskDefinitionKey":              is("taskDefinitionKey"),
		"taskDefinitionKeyIn":            among("taskDefinitionKey"),
		"taskDefinitionKeyNotIn":         not(among("taskDefinitionKey")),
		"taskDefinitionKeyLike":          like("taskDefinitionKey"),
		"name":                           isFolded("name"),
		"nameNotEqual":                   not(isFolded("name")),
		"nameLike":                       likeFolded("name"),
		"nameNotLike":                    not(likeFolded("name")),
		"description":                    isFolded("description"),
		"descriptionLike":                likeFolded("description"),
		"assignee":                       is("assignee"),
		"assigneeLike":                   like("assignee"),
		"assigneeIn":                     among("assignee"),
		"assigneeNotIn":                  not(among("assignee")),
		"assigned":                       whenSet("assignee"),
		"unassigned":                     whenNull("assignee"),
		"owner":                          is("owner"),
		"parentTaskId":                   is("parentTaskId"),
		"caseExecutionId":                is("caseExecutionId"),
		"caseInstanceId":                 is("caseInstanceId"),
		"caseDefinitionId":               is("caseDefinitionId"),
		"priority":                       comparing(intArgument, "priority", equal),
		"minPriority":                    comparing(intArgument, "priority", atLeast),
		"maxPriority":                    comparing(intArgument, "priority", atMost),
		"dueDate":                        at("due"),
		"dueBefore":                      before("due"),
		"dueAfter":                       after("due"),
		"withoutDueDate":                 whenNull("due"),
		"followUpDate":                   at("followUp"),
		"followUpBefore":                 before("followUp").unless("followUpBeforeOrNotExistent"),
		"followUpBeforeOrNotExistent":    before("followUpOrNever"),
		"followUpAfter":                  after("followUp"),
		"createdOn":                      at("created"),
		"createdBefore":                  before("created"),
		"createdAfter":                   after("created"),
		"updatedAfter":                   after("touched"),
		"active":                         whenFalse("suspended").unless("suspended"),
		"suspended":                      whenTrue("suspended"),
		"tenantIdIn":                     among("tenantId"),
		"withoutTenantId":                whenNull("tenantId"),
	},
	joins: []join[userTask]{
		withVariables(processVariablesFilter, func(t userTask, meets predicate[variable]) bool {
			return anyProcessVariable(t.Instance, meets)
		}),
		withVariables(variableFilter{"taskVariables", "task variable", usualOperators, core.EngineException}, anyTaskVariable),
		{candidateFilters, tasksOfCandidates},
	},
	conflicts: []conflict{
		cannotSetBoth("candidateUser", "candidateGroup", "candidateUser and candidateGroup"),
		cannotSetBoth("candidateUser", "candidateGroups", "candidateGroupIn and candidateUser"),
		cannotSetBoth("tenantIdIn", "withoutTenantId", "tenantIdIn and withoutTenantId filters."),
		cannotSetBoth("withoutDueDate", "dueDate", dueDateAndNone),
		cannotSetBoth("withoutDueDate", "dueBefore", dueDateAndNone),
		cannotSetBoth("withoutDueDate", "dueAfter", dueDateAndNone),
	},
	sortKeys: sortKeys(map[string]string{
		"instanceId": "processInstanceId", "dueDate": "due", "followUpDate": "followUp", "nameCaseInsensitive": "lowerName",
		"processVariable": unsupportedKey, "executionVariable": unsupportedKey, "taskVariable": unsupportedKey,
		"caseInstanceVariable": unsupportedKey, "caseExecutionVariable": unsupportedKey,
	}, "id", "name", "description", "priority", "assignee", "created", "lastUpdated", "executionId", "caseInstanceId", "caseExecutionId", "tenantId"),
	orQueries: true,
}

const dueDateAndNone = "due date (equal to, before, or after) and withoutDueDate filters."

func cannotSetBoth(first, second, words string) conflict {
	return conflict{first, second, engineError(core.EngineException, "Invalid query usage: cannot set both %s", words)}
}

// appendUserTask adds the task's form, whose expressions Camunda evaluates on each reading.
func appendUserTask(c *Call, dst []byte, t userTask) []byte {
	key, err := t.FormKey()
	c.noteFault(err)
	dst = textOrNull(key).appendTo(append(userTaskColumns.appendMembers(append(dst, '{'), t), `,"formKey":`...))
	ref, version, err := t.FormRef()
	if c.noteFault(err); ref == nil {
		return append(dst, `,"camundaFormRef":null}`...)
	}
	dst = text(*ref).appendTo(append(dst, `,"camundaFormRef":{"key":`...))
	dst = text(t.Activity.Model.Form.RefBinding).appendTo(append(dst, `,"binding":`...))
	n, err := strconv.Atoi(orEmpty(version))
	dst = number(n).onlyIf(err == nil).appendTo(append(dst, `,"version":`...))
	return append(dst, `}}`...)
}
