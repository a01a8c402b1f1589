package check

import "strings"

// remedies pairs a part of one of Camunda's messages with what to do about it. The first match counts.
var remedies = []struct{ part, remedy string }{
	{"Error parsing '", "mend the expression's syntax"},
	{"Could not resolve function", "call a function that the engine has, such as now(), dateTime() or S()"},

	{"cvc-id.2", "give each element an id of its own"},
	{"duplicate activity id", "give each element an id of its own, and an event only one flow from an event-based gateway"},
	{"cvc-id.1", "refer to an element that exists, or remove the reference"},
	{"'NCName'", "use an id that starts with a letter, followed by letters, digits, '_', '-' or '.'"},
	{"cvc-complex-type.3.2.2", "correct the attribute's name or remove it; Camunda's own attributes need the camunda: prefix"},
	{"cvc-complex-type.4", "add the attribute"},
	{"Invalid content was found", "correct the element's name or its place: extensions go in extensionElements, and children have a fixed order"},
	{"is not complete", "add the missing child element"},
	{"cvc-complex-type.2", "remove the stray content"},
	{"cvc-", "correct the value"},
	{"bpmnElement", "remove the shape or edge from the diagram, or point it at an element that exists"},

	{"historyTimeToLive", "give a number of days, as in 30 or P30D"},
	{"'topic' attribute", "set camunda:topic"},
	{"is mandatory on sendTask", externalRemedy},
	{"If you are using a connector", externalRemedy},
	{"Invalid usage of type attribute", externalRemedy},
	{"is not a valid number", "give an integer or an expression"},
	{"'resultVariableName' not supported", "remove camunda:resultVariable"},
	{"must define a startEvent", "add a start event"},
	{"multiple none start events", "keep one start event without a trigger or with a timer"},
	{"multiple start events", "keep one start event"},
	{"start event of event subprocess must be of type", "give the start event a trigger"},
	{"must be interrupting", `remove isInterrupting="false"`},
	{"allowed on start event", "remove the trigger, or make the subprocess an event subprocess"},

	{"without condition which is not the default", "give the flow a condition, or make it the gateway's default"},
	{"default flow but has a condition", "remove the default flow's condition"},
	{"only one outgoing sequence flow", "remove the condition, or add a default flow"},
	{"has no outgoing sequence flows", "draw a flow out of the gateway"},
	{"Event based gateway can only", "lead the flow to an intermediate catch event"},
	{"sequence flow of compensation activity", "remove the flow; an association joins a handler to its boundary event"},
	{"sequence flow of event subprocess", "remove the flow; an event subprocess starts by its event"},
	{"connected to an event-based gateway", "remove the other flow into the event"},
	{"Invalid source '", flowRemedy},
	{"Invalid destination '", flowRemedy},
	{"Invalid reference in boundary event", "attach the event to an activity in the same process or subprocess"},
	{"Ignoring unsupported activity type", "use an element that Camunda runs"},
	{"link event", "give each link one catch event, named as its throw events are"},
	{"Link Event named", "give the event the name of its link"},

	{"messageRef", "choose a message for the event"},
	{"empty or missing name", "give the message a name"},
	{"expressions in the message start event name", "use a fixed name"},
	{"event subscription with", "let one event in the scope wait for it"},
	{"duplicate signal name", "keep one signal of that name, and refer to it everywhere"},
	{"signal", "choose a signal that has a name for the event"},
	{"Timer needs configuration", "give the timer a date, a duration or a cycle"},
	{"with a time cycle", "use a duration, or make the event non-interrupting"},
	{"'errorRef' attribute is mandatory", "choose an error for the event"},
	{"'errorCode' is mandatory", "give the error a code"},
	{"can not contains", "give each escalation event in the scope a code of its own"},
	{"same escalationCode", "give each escalation event in the scope a code of its own"},
	{"escalationCode", "give the escalation a code"},
	{"could not find escalation", "choose an escalation for the event"},
	{"should only be attached", "attach the event to one of those, or use an error event"},
	{"only supported", "move the event there, or give it another trigger"},
	{"not allowed after an EventBasedGateway", "wait for a message, a signal, a timer or a condition"},
	{"formKey and formRef", "remove one of them"},
	{"formRefBinding", "choose one of those bindings"},
	{"must have an id", "give it an id"},
	{"escalationRef", "choose an escalation for the event"},
	{"Conditional event must", "give the event a condition"},
	{"event type", "give the event a trigger that Camunda supports there"},
	{"'activityRef': no activity", "name an activity in the same process or subprocess"},
	{"isForCompensation=true", `set isForCompensation="true" on the handler`},

	{"outputParameter not allowed for multi-instance", "remove the output mapping; to keep it, wrap the activity in a multi-instance subprocess"},
	{"outputParameter not allowed", "move the output mapping to the activity before"},
	{"inputOutput mapping unsupported", "move the mapping to an activity"},
	{"oopCardinality", "give the loop a cardinality or a collection"},
	{"collection must be set", "give the loop a collection, or remove its element variable"},
	{"'calledElement' or 'caseRef'", "name one process to call"},
	{"mandatory", "add what is missing"},
	{"Missing", "add what is missing"},
	{"mpty", "fill in the value, or remove the element that holds it"},
	{"not supported", "remove it, or model it another way"},
}

const (
	externalRemedy = `give it an implementation, such as camunda:type="external" with a camunda:topic`
	flowRemedy     = "join the flow to an element that Camunda runs, in the same process or subprocess"
)

func remedyFor(message string) string {
	for _, r := range remedies {
		if strings.Contains(message, r.part) {
			return r.remedy
		}
	}
	return "correct the element as the message says"
}
