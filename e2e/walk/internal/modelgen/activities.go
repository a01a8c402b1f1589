package modelgen

import "fmt"

var topics = []string{"t1", "t2", "t3"}

// activity appends an activity with all its trimmings to a path.
func (s *scope) activity(last *node) *node {
	var activity *node
	taken := map[string]bool{}
	switch kind := s.some("", "", "subprocess", "subprocess", "transaction", "call"); {
	case kind == "call" && len(s.callees) > 0:
		activity = s.callActivity()
	case kind == "subprocess" && s.depth < 3:
		activity, taken = s.subprocess("subProcess")
	case kind == "transaction" && s.depth < 3:
		activity, taken = s.subprocess("transaction")
	default:
		activity = s.task()
		taken["message"+messages[4]] = activity.tag == "receiveTask"
	}
	s.connect(last, activity)

	repeats := s.maybe("multi", 40)
	if repeats {
		activity.add(s.multiInstance())
	}
	s.async(activity)
	s.mappings(activity, !repeats)
	s.listen(activity, "start", "end")
	compensates := s.maybe("compensation", 55) || s.node.tag == "transaction" && s.chance(50)
	if compensates && !taken["compensation"] {
		s.compensate(activity)
	}
	if ends := s.boundaries(activity, taken); len(ends) > 0 {
		return s.join(append(ends, activity), s.some("", "exclusive", "inclusive"))
	}
	return activity
}

// wait is a bare wait state.
func (s *scope) wait() *node {
	if s.maybe("usertask", 40) {
		return s.element("userTask", "User")
	}
	return s.element("serviceTask", "Work", "camunda:type", "external", "camunda:topic", pick(s, topics...))
}

func (s *scope) task() *node {
	switch s.some("", "", "", "usertask", "usertask", "message", "listener", "script", "fork") {
	case "usertask":
		return s.userTask()
	case "message":
		return s.element("receiveTask", "Receive", "messageRef", messages[4])
	case "listener":
		if s.chance(50) {
			return s.element("serviceTask", "Eval", "camunda:expression", s.effect())
		}
		return s.element("serviceTask", "Eval", "camunda:expression", s.value(), "camunda:resultVariable", pick(s, targets...))
	case "script":
		task := s.element("scriptTask", "Script", "camunda:resultVariable", pick(s, targets...))
		if s.chance(70) {
			return task.set("scriptFormat", "juel").add(textNode("script", s.value()))
		}
		return task.set("scriptFormat", "javascript").add(textNode("script", pick(s, scripts...)))
	case "fork":
		return s.element(pick(s, "task", "manualTask"), "Plain")
	default:
		return s.externalTask()
	}
}

func (s *scope) externalTask() *node {
	topic := pick(s, topics...)
	if s.maybe("mapping", 10) {
		topic = "${a ? 't1' : 't2'}"
	}
	task := s.element(pick(s, "serviceTask", "serviceTask", "sendTask", "businessRuleTask"), "Work", "camunda:type", "external", "camunda:topic", topic)
	if s.maybe("priority", 60) {
		task.set("camunda:taskPriority", pick(s, "1", "20", "-3", "${n}", "${n * 10}"))
	}
	if s.chance(20) {
		task.extend(newNode("camunda:properties").add(newNode("camunda:property", "name", "RETRY_CONFIG", "value", "R3/PT1M")))
	}
	for s.maybe("errordefinition", 40) {
		expression := pick(s, s.condition(), "${externalTask.getErrorMessage() == 'boom'}", "${externalTask.retries == null}")
		task.extend(newNode("camunda:errorEventDefinition", "id", s.id("d"), "errorRef", pick(s, errorCodes...), "expression", expression))
	}
	return task
}

func (s *scope) userTask() *node {
	task := s.element("userTask", "User")
	for _, choices := range [][]string{
		{"camunda:assignee", "ada", "${answer}"},
		{"camunda:candidateGroups", "sales", "sales, legal", "${answer}"},
		{"camunda:candidateUsers", "ada,bob"},
		{"camunda:dueDate", "2030-06-01T12:00:00", "P2D", "${dateTime().plusDays(1).toDate()}"},
		{"camunda:followUpDate", "PT1H"},
		{"camunda:priority", "10", "${n}"},
		{"camunda:formKey", "embedded:app:form.html"},
	} {
		if s.chance(20) {
			task.set(choices[0], pick(s, choices[1:]...))
		}
	}
	if s.maybe("listener", 40) {
		task.extend(newNode("camunda:taskListener", "event", pick(s, "create", "complete", "assignment", "delete"),
			"expression", pick(s, s.effect(), "${task.setVariable('x', task.taskDefinitionKey)}")))
	}
	return task
}

func (s *scope) subprocess(tag string) (container *node, taken map[string]bool) {
	inner := s.inside(s.element(tag, "Sub"))
	inner.fill(inner.start())
	return inner.node, inner.taken()
}

func (s *scope) callActivity() *node {
	call := s.element("callActivity", "Call", "calledElement", pick(s, s.callees...))
	switch s.IntN(8) {
	case 0:
		call.set("camunda:calledElementBinding", "deployment")
	case 1:
		call.set("camunda:calledElementBinding", "version", "camunda:calledElementVersion", "1")
	case 2:
		call.set("camunda:calledElementBinding", pick(s, "latest", "versionTag"), "camunda:calledElementVersionTag", "v1")
	}
	if s.chance(85) {
		call.extend(newNode("camunda:in", "variables", "all"))
	}
	if s.chance(40) {
		call.extend(newNode("camunda:in", "businessKey", "${execution.processBusinessKey}"))
	}
	for s.chance(55) {
		call.extend(s.crossing(pick(s, "camunda:in", "camunda:out", "camunda:out")))
	}
	return call
}

// crossing maps variables into or out of another instance.
func (s *scope) crossing(tag string) *node {
	mapping := pick(s,
		newNode(tag, "variables", "all"),
		newNode(tag, "source", pick(s, targets...), "target", pick(s, targets...)),
		newNode(tag, "source", pick(s, flags...), "target", pick(s, flags...)),
		newNode(tag, "sourceExpression", s.value(), "target", pick(s, targets...)))
	if s.chance(20) {
		mapping.set("local", "true")
	}
	return mapping
}

func (s *scope) multiInstance() *node {
	loop := newNode("multiInstanceLoopCharacteristics", "isSequential", fmt.Sprint(s.chance(45)))
	if s.chance(50) {
		loop.add(textNode("loopCardinality", pick(s, "2", "2", "3", "1", "0", "${n}")))
	} else {
		loop.set("camunda:collection", pick(s, "${items}", "items"), "camunda:elementVariable", "item")
	}
	if s.chance(30) {
		loop.add(textNode("completionCondition", pick(s, s.condition(), "${nrOfCompletedInstances >= 2}", "${nrOfCompletedInstances / nrOfInstances >= 0.5}")))
	}
	if s.chance(50) {
		s.async(loop)
	}
	return loop
}

func (g *generator) async(n *node) {
	if !g.maybe("async", 45) {
		return
	}
	n.set(pick(g,
		[]string{"camunda:asyncBefore", "true"},
		[]string{"camunda:asyncAfter", "true"},
		[]string{"camunda:asyncBefore", "true", "camunda:asyncAfter", "true"})...)
	if g.chance(30) {
		n.extend(textNode("camunda:failedJobRetryTimeCycle", pick(g, "R2/PT1M", "PT1M", "PT1M,PT5M", "R1/PT1H")))
	}
	if n.id != "" && g.maybe("priority", 40) {
		n.set("camunda:jobPriority", pick(g, "5", "${n}"))
	}
}
