package rest

import "github.com/taskrig/taskrig/engine/fake/internal/core"

type subscription = *core.Subscription

func eventRoutes() []route {
	return append(subscriptions.routes("/event-subscription", "GET"),
		command("POST /message", correlateMessage).producing(jsonType),
		command("POST /signal", broadcastSignal),
	)
}

var subscriptions = table[subscription]{
	rows:       (*core.Engine).Subscriptions,
	ofInstance: (*core.Instance).Subscriptions,
	age:        func(s subscription) core.ID { return s.ID },
	columns: columns[subscription]{
		{"id", func(s subscription) cell { return id(s.ID) }},
		{"eventType", func(s subscription) cell { return text(s.Type) }},
		{"eventName", func(s subscription) cell { return textOrNull(s.Name) }},
		{"executionId", func(s subscription) cell { return executionID(s.Execution) }},
		{"processInstanceId", func(s subscription) cell { return instanceID(s.Instance) }},
		{"activityId", func(s subscription) cell { return activityID(s.Activity) }},
		{"createdDate", func(s subscription) cell { return date(s.CreateTime) }},
		{"tenantId", func(s subscription) cell { return nonEmpty(s.Tenant) }},
	},
	filters: filters{
		"eventSubscriptionId": is("id"),
		"eventName":           is("eventName"),
		"eventType":           is("eventType"),
		"executionId":         is("executionId"),
		"processInstanceId":   is("processInstanceId"),
		"activityId":          is("activityId"),
		"tenantIdIn":          tenantIn("includeEventSubscriptionsWithoutTenantId"),
		"withoutTenantId":     whenNull("tenantId"),

		"includeEventSubscriptionsWithoutTenantId": modifier,
	},
	sortKeys: sortKeys(map[string]string{"created": "createdDate"}, "tenantId"),
}

func correlateMessage(c *Call) error {
	message := core.Message{
		Name: c.text("messageName"), BusinessKey: c.text("businessKey"), InstanceID: c.text("processInstanceId"),
		Tenant: c.text("tenantId"), All: c.flag("all"),
		Keys:                    c.variables(c.body.Get("correlationKeys")),
		LocalKeys:               c.variables(c.body.Get("localCorrelationKeys")),
		Variables:               c.variables(c.body.Get("processVariables")),
		LocalVariables:          c.variables(c.body.Get("processVariablesLocal")),
		TriggeredScopeVariables: c.variables(c.body.Get("processVariablesToTriggeredScope")),
	}
	withoutTenant, withResult, withVariables := c.flag("withoutTenantId"), c.flag("resultEnabled"), c.flag("variablesInResultEnabled")
	switch {
	case c.parsed.Err() != nil:
		return errMalformed
	case message.Name == nil:
		return invalid(badRequest, "No message name supplied")
	case message.Tenant != nil && withoutTenant:
		return invalid(badRequest, "Parameter 'tenantId' cannot be used together with parameter 'withoutTenantId'.")
	case withVariables && !withResult:
		return invalid(badRequest, "Parameter 'variablesInResultEnabled' cannot be used without 'resultEnabled' set to true.")
	case c.fault != nil:
		return inputFailed(c.fault, "Cannot deliver message")
	case withoutTenant:
		message.Tenant = new("")
	}
	results, err := c.engine.Correlate(c.now, message)
	if e, ok := fromEngine(err); ok && e.Type == core.MismatchingMessage {
		return wrapped(e, badRequest, restException, "org.camunda.bpm.engine."+e.Type+": "+e.Message)
	}
	if err != nil || !withResult {
		return err
	}
	return c.answerJSON(appendArray(c.Body, results, func(dst []byte, result core.Correlation) []byte {
		if dst = c.appendCorrelation(dst, result); withVariables {
			dst = AppendVariables(append(dst, `,"variables":`...), c.engine.ResultVariables(result.Instance))
		}
		return append(dst, '}')
	}))
}

// appendCorrelation leaves its object open.
func (c *Call) appendCorrelation(dst []byte, result core.Correlation) []byte {
	if result.Execution == nil {
		dst = append(dst, `{"resultType":"ProcessDefinition","execution":null,"processInstance":{`...)
		return append(appendResult(c, dst, instances.columns, result.Instance, result.Instance.Root), '}')
	}
	dst = append(dst, `{"resultType":"Execution","processInstance":null,"execution":{`...)
	return append(appendResult(c, dst, executions.columns, result.Execution, result.Execution), '}')
}

func broadcastSignal(c *Call) error {
	name, withoutTenant := c.text("name"), c.flag("withoutTenantId")
	signal := core.Signal{
		Name: orEmpty(name), ExecutionID: c.text("executionId"), Tenant: c.text("tenantId"), Variables: c.variables(c.body.Get("variables")),
	}
	if c.parsed.Err() == nil && name == nil {
		return invalid(badRequest, "No signal name given")
	}
	if err := c.badInput(); err != nil {
		return err
	}
	if withoutTenant && signal.Tenant == nil {
		signal.Tenant = new("")
	}
	if signal.Tenant != nil && signal.ExecutionID != nil {
		return engineError(core.BadUserRequest, "ENGINE-13027 Cannot specify a tenant-id when deliver a signal to a single execution.")
	}
	err := c.engine.Broadcast(c.now, signal)
	if e, ok := fromEngine(err); ok && e.Type == core.NotFound {
		return wrapped(e, serverError, restException, e.Message)
	}
	return err
}
