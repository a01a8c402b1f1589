package modelgen

import "fmt"

func (s *scope) start() *node {
	start := s.element("startEvent", "Start")
	if s.chance(30) {
		s.async(start)
		s.listen(start, "start", "end")
	}
	return start
}

// otherStarts adds the start events that begin an instance by themselves.
func (s *scope) otherStarts() {
	var definition *node
	switch kind := s.some("", "", "", "message", "signal", "timer"); kind {
	case "":
		return
	case "message":
		definition = newNode("messageEventDefinition", "messageRef", "go")
	case "signal":
		definition = newNode("signalEventDefinition", "signalRef", "s3")
	case "timer":
		// A process may have a plain start or a timer start, and not both.
		kind := pick(s, "timeDuration", "timeDate", "timeCycle")
		s.node.children[0].add(newNode("timerEventDefinition").add(textNode(kind, pick(s, timers[kind]...))))
		return
	}
	s.finish(s.handler(s.element("startEvent", "Start").add(definition)))
}

func (s *scope) end() *node {
	end := s.element("endEvent", "End")
	kind := s.some("", "", "", "", "error", "escalation", "signal", "message", "terminate", "compensation")
	if s.node.tag == "transaction" && s.chance(50) {
		return end.add(newNode("cancelEventDefinition"))
	}
	if kind != "" {
		end.add(s.thrown(kind))
	}
	if s.chance(30) {
		s.async(end)
		s.listen(end, "start", "end")
	}
	return end
}

func (s *scope) intermediate(kind string) *node {
	var event *node
	if kind == "escalation" || kind == "compensation" || (kind == "message" || kind == "signal") && s.chance(40) {
		event = s.element("intermediateThrowEvent", "Throw").add(s.thrown(kind))
	} else {
		event = s.element("intermediateCatchEvent", "Catch").add(s.trigger(kind, map[string]bool{}))
	}
	if s.chance(40) {
		s.async(event)
		s.listen(event, "start", "end")
		s.mappings(event, true)
	}
	return event
}

func (s *scope) thrown(kind string) *node {
	switch kind {
	case "error":
		return newNode("errorEventDefinition", "errorRef", pick(s, errorCodes...))
	case "escalation":
		return newNode("escalationEventDefinition", "escalationRef", pick(s, escalations...))
	case "message":
		return newNode("messageEventDefinition", "camunda:type", "external", "camunda:topic", pick(s, topics...))
	case "signal":
		definition := newNode("signalEventDefinition", "signalRef", pick(s, signals...))
		if s.maybe("mapping", 40) {
			definition.extend(s.crossing("camunda:in"))
		}
		if s.maybe("async", 15) {
			definition.set("camunda:async", "true")
		}
		return definition
	case "compensation":
		definition := newNode("compensateEventDefinition")
		if len(s.compensable) > 0 && s.chance(30) {
			definition.set("activityRef", pick(s, s.compensable...))
		}
		return definition
	default:
		return newNode("terminateEventDefinition")
	}
}

var timers = map[string][]string{
	"timeDuration": {"PT5M", "PT1H", "P1D", "P1M", "PT0.5S", "P1W", "PT0S"},
	"timeDate":     {"2030-03-01T12:00:00Z", "2030-01-02T00:00:00+02:00", "2029-01-01T00:00:00"},
	"timeCycle":    {"R2/PT10M", "R/PT1H", "R3/P1D", "R2/2030-02-01T00:00:00Z/PT1H", "0 0/15 * * * ?", "0 0 9 ? * MON"},
}

// trigger returns the definition of a catching event, or nil if the scope of its events has taken that one.
func (s *scope) trigger(kind string, taken map[string]bool) *node {
	var definition *node
	ref := ""
	switch kind {
	case "timer":
		form := pick(s, "timeDuration", "timeDuration", "timeDate", "timeCycle")
		text := pick(s, timers[form]...)
		if s.maybe("expression", 30) {
			text = s.expressions.Timer(form)
		}
		return newNode("timerEventDefinition").add(textNode(form, text))
	case "conditional":
		definition = newNode("conditionalEventDefinition").add(textNode("condition", s.condition()))
		if s.chance(30) {
			definition.set("camunda:variableName", pick(s, flags...))
		}
		if s.chance(20) {
			definition.set("camunda:variableEvents", pick(s, "create", "update", "create, update", "delete"))
		}
		return definition
	case "compensation":
		definition = newNode("compensateEventDefinition")
	case "message":
		ref = pick(s, messages[:5]...)
		definition = newNode("messageEventDefinition", "messageRef", ref)
	case "signal":
		ref = pick(s, signals...)
		definition = newNode("signalEventDefinition", "signalRef", ref)
	case "error":
		definition = newNode("errorEventDefinition")
		if s.chance(65) {
			definition.set("errorRef", pick(s, errorCodes...))
		}
		if s.chance(40) {
			definition.set("camunda:errorCodeVariable", "code", "camunda:errorMessageVariable", "reason")
		}
		return definition
	case "escalation":
		definition = newNode("escalationEventDefinition")
		if s.chance(65) {
			definition.set("escalationRef", pick(s, escalations...))
		}
		if s.chance(40) {
			definition.set("camunda:escalationCodeVariable", "code")
		}
	}
	if taken[kind+ref] {
		return nil
	}
	taken[kind+ref] = true
	return definition
}

// boundaries attaches events to an activity, and returns the ends of their paths that rejoin it.
func (s *scope) boundaries(activity *node, taken map[string]bool) []*node {
	kinds := []string{"error", "error", "timer", "message", "signal", "conditional"}
	if activity.tag == "subProcess" || activity.tag == "transaction" || activity.tag == "callActivity" {
		kinds = append(kinds, "escalation", "escalation", "error")
	}
	var events []*node
	if activity.tag == "transaction" && s.chance(90) {
		events = append(events, s.boundary(activity, newNode("cancelEventDefinition")))
	}
	for s.budget > -4 && s.chance(40) {
		kind := s.some(kinds...)
		if kind == "" {
			break
		}
		if definition := s.trigger(kind, taken); definition != nil {
			s.budget--
			event := s.boundary(activity, definition)
			if kind != "error" && s.chance(45) {
				event.set("cancelActivity", "false")
			}
			events = append(events, event)
		}
	}
	var ends []*node
	for _, event := range events {
		s.listen(event, "start", "end")
		if last := s.handler(event); last != nil && s.chance(40) {
			ends = append(ends, last)
		} else {
			s.finish(last)
		}
	}
	return ends
}

func (s *scope) boundary(activity, definition *node) *node {
	return s.element("boundaryEvent", "On", "attachedToRef", activity.id).add(definition)
}

func (s *scope) compensate(activity *node) {
	event := s.boundary(activity, newNode("compensateEventDefinition"))
	var handler *node
	if s.maybe("subprocess", 15) {
		handler, _ = s.subprocess("subProcess")
	} else {
		handler = s.task()
	}
	handler.set("isForCompensation", "true")
	s.node.add(newNode("association", "id", s.id("a"), "associationDirection", "One", "sourceRef", event.id, "targetRef", handler.id))
	s.compensable = append(s.compensable, activity.id)
}

func (s *scope) eventSubprocess() {
	s.budget--
	kinds := []string{"error", "timer", "message", "signal", "escalation", "conditional"}
	if s.node.tag == "subProcess" && !s.events["is event subprocess"] {
		kinds = append(kinds, "compensation")
	}
	kind := s.some(kinds...)
	if kind == "" {
		kind = "message"
	}
	definition := s.trigger(kind, s.taken())
	if definition == nil {
		return
	}
	inner := s.inside(s.element("subProcess", "Handler", "triggeredByEvent", "true"))
	inner.taken()["is event subprocess"] = true
	start := inner.element("startEvent", "Start").add(definition)
	start.set("isInterrupting", fmt.Sprint(kind == "error" || kind == "compensation" || s.chance(50)))
	if kind != "conditional" { // a variable written here would trigger it without end
		s.listen(inner.node, "start", "end")
	}
	inner.finish(inner.handler(start))
}

func (s *scope) inside(container *node) *scope {
	return &scope{generator: s.generator, node: container, depth: s.depth + 1}
}

// taken is the events that the scope subscribes to: Camunda refuses a second of the same name.
func (s *scope) taken() map[string]bool {
	if s.events == nil {
		s.events = map[string]bool{}
	}
	return s.events
}
