package steps

func (c *chooser) subscription(eventType string) object {
	return c.one(subscriptions, func(s object) bool { return s["eventType"] == eventType && s["executionId"] != nil })
}

func (c *chooser) message() *step {
	waiting := c.subscription("message")
	if waiting == nil {
		return nil
	}
	body := object{"messageName": waiting["eventName"]}
	c.sometimes(70, body, "processInstanceId", waiting["processInstanceId"])
	c.sometimes(30, body, "all", true)
	c.sometimes(40, body, "resultEnabled", true)
	c.sometimes(50, body, pick(c, "processVariables", "processVariables", "processVariablesLocal"), c.fewVariables())
	return post("message", "/message", body)
}

func (c *chooser) oddMessage() *step {
	body := object{"messageName": pick[any](c, pick(c, c.Messages...), pick(c, c.Messages...), c.subscription("message")["eventName"], "unheard")}
	name, value := c.someVariable()
	c.sometimes(30, body, "businessKey", "k1", "k2")
	c.sometimes(20, body, "processInstanceId", c.anyOf(instances)["id"])
	c.sometimes(25, body, pick(c, "correlationKeys", "correlationKeys", "localCorrelationKeys"), object{name: object{"value": value}})
	c.sometimes(10, body, "tenantId", tenants[0])
	c.sometimes(10, body, "withoutTenantId", true)
	c.sometimes(30, body, "all", true)
	c.sometimes(50, body, "resultEnabled", true)
	c.sometimes(20, body, "variablesInResultEnabled", true)
	c.sometimes(60, body, "processVariables", c.variables(100), c.fewVariables())
	return post("message", "/message", body)
}

func (c *chooser) signal() *step {
	waiting := c.one(subscriptions, func(s object) bool { return s["eventType"] == "signal" })
	if waiting == nil {
		return nil
	}
	body := object{"name": waiting["eventName"]}
	if waiting["executionId"] == nil {
		if c.chance(70) {
			return nil
		}
		body["variables"] = c.variables(100) // it starts an instance
	} else {
		c.sometimes(40, body, "variables", c.fewVariables())
		c.sometimes(25, body, "executionId", waiting["executionId"])
	}
	return post("signal", "/signal", body)
}

func (c *chooser) oddSignal() *step {
	body := object{"name": pick[any](c, pick(c, c.Signals...), pick(c, c.Signals...), "unheard", nil)}
	c.sometimes(30, body, "executionId", c.anyOf(subscriptions)["executionId"], c.anyOf(instances)["id"])
	c.sometimes(20, body, "tenantId", tenants[0])
	c.sometimes(20, body, "withoutTenantId", true)
	c.sometimes(50, body, "variables", c.variables(100), c.fewVariables())
	return post("signal", "/signal", body)
}
