package rest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// Camunda does not check for a missing body or a null in a list. The texts are the JVM's.

const dtoPackage = "org.camunda.bpm.engine.rest.dto."

const toTypedValue = "VariableValueDto.toTypedValue(org.camunda.bpm.engine.ProcessEngine, com.fasterxml.jackson.databind.ObjectMapper)"

var errNullVariable = nullPointer(dtoPackage+toTypedValue, `the return value of "java.util.Map$Entry.getValue()"`)

func nullPointer(method, receiver string) error {
	return thrown(serverError, core.NullPointer, `Cannot invoke "%s" because %s is null`, method, receiver)
}

// firstUses are where Camunda first touches a body, by the end of the path.
var firstUses = []struct{ suffix, method, receiver string }{
	{"/fetchAndLock", "externaltask.FetchExternalTasksExtendedDto.getAsyncResponseTimeout()", "dto"},
	{"/external-task/{id}/complete", "externaltask.CompleteExternalTaskDto.getVariables()", "dto"},
	{"/failure", "externaltask.ExternalTaskFailureDto.getWorkerId()", "dto"},
	{"/external-task/{id}/bpmnError", "externaltask.ExternalTaskBpmnError.getWorkerId()", "dto"},
	{"/lock", "externaltask.LockExternalTaskDto.getWorkerId()", "lockExternalTaskDto"},
	{"/extendLock", "externaltask.ExtendLockOnExternalTaskDto.getWorkerId()", "extendLockDto"},
	{"{id}/retries", "runtime.RetriesDto.getRetries()", "dto"},
	{"/priority", "runtime.PriorityDto.getPriority()", "dto"},
	{"/start", "runtime.StartProcessInstanceDto.getVariables()", "dto"},
	{"/task/{id}/complete", "task.CompleteTaskDto.getVariables()", "dto"},
	{"/claim", "task.UserIdDto.getUserId()", "dto"},
	{"/assignee", "task.UserIdDto.getUserId()", "dto"},
	{"/message", "message.CorrelationMessageDto.getMessageName()", "messageDto"},
	{"/signal", "SignalDto.getName()", "dto"},
	{"{id}/suspended", "SuspensionStateDto.updateSuspensionState(org.camunda.bpm.engine.ProcessEngine, String)", "dto"},
	{"/variables", "PatchVariablesDto.getModifications()", "patch"},
	{"/localVariables", "PatchVariablesDto.getModifications()", "patch"},
	{"{name}", toTypedValue, "variable"},
	{"/task", "task.TaskQueryDto.setObjectMapper(com.fasterxml.jackson.databind.ObjectMapper)", "queryDto"},
}

func nullBody(r *route) error {
	for _, use := range firstUses {
		if strings.HasSuffix(r.pattern, use.suffix) {
			return nullPointer(dtoPackage+use.method, strconv.Quote(use.receiver))
		}
	}
	return thrown(serverError, core.NullPointer, "taskrig: %s %s needs a JSON body", r.method, r.pattern)
}

func nullGetter(unboxing, getter string) error {
	return nullPointer(unboxing, fmt.Sprintf(`the return value of "%s%s"`, dtoPackage, getter))
}
