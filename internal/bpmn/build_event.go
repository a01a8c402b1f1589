package bpmn

import "slices"

var definitionTags = [...]string{
	Message: "messageEventDefinition", Signal: "signalEventDefinition", Timer: "timerEventDefinition",
	Error: "errorEventDefinition", Escalation: "escalationEventDefinition", Conditional: "conditionalEventDefinition",
	Link: "linkEventDefinition", Terminate: "terminateEventDefinition", Compensation: "compensateEventDefinition",
	Cancel: "cancelEventDefinition",
}

// A variant is a trigger that some kind of event supports, with Camunda's activity type for it.
type variant struct {
	trigger      Trigger
	activityType string
}

// Of several definitions on one event, Camunda heeds the first in these lists.
var (
	processStarts = []variant{
		{Timer, "startTimerEvent"}, {Message, "messageStartEvent"}, {Signal, "signalStartEvent"}, {Conditional, "conditionalStartEvent"},
	}
	eventSubProcessStarts = []variant{
		{Error, "errorStartEvent"}, {Message, "messageStartEvent"}, {Signal, "signalStartEvent"}, {Timer, "startTimerEvent"},
		{Compensation, "compensationStartEvent"}, {Escalation, "escalationStartEvent"}, {Conditional, "conditionalStartEvent"},
	}
	intermediateCatches = []variant{
		{Timer, "intermediateTimer"}, {Signal, "intermediateSignalCatch"}, {Message, "intermediateMessageCatch"},
		{Link, "intermediateLinkCatch"}, {Conditional, "intermediateConditional"},
	}
	boundaries = []variant{
		{Timer, "boundaryTimer"}, {Error, "boundaryError"}, {Signal, "boundarySignal"}, {Cancel, "cancelBoundaryCatch"},
		{Compensation, "compensationBoundaryCatch"}, {Message, "boundaryMessage"}, {Escalation, "boundaryEscalation"},
		{Conditional, "boundaryConditional"},
	}
	intermediateThrows = []variant{
		{Signal, "intermediateSignalThrow"}, {Compensation, "intermediateCompensationThrowEvent"},
		{Message, "intermediateMessageThrowEvent"}, {Escalation, "intermediateEscalationThrowEvent"},
	}
	ends = []variant{
		{Error, "errorEndEvent"}, {Cancel, "cancelEndEvent"}, {Terminate, "terminateEndEvent"}, {Message, "messageEndEvent"},
		{Signal, "signalEndEvent"}, {Compensation, "compensationEndEvent"}, {Escalation, "escalationEndEvent"},
	}
)

// classify gives the event e its trigger and type, and returns its definition, or nil.
func (b *builder) classify(n *node, e *Element, variants []variant) (definition *node) {
	e.Event = &Event{}
	for _, v := range slices.Backward(variants) {
		if found := b.child(n, definitionTags[v.trigger]); found != nil {
			definition, e.Event.Trigger, e.Type = found, v.trigger, v.activityType
		}
	}
	return definition
}

// listenOn makes the event e listen while host is active.
func (e *Element) listenOn(host *Element) {
	e.Host, host.Catchers = host, append(host.Catchers, e)
}

func (b *builder) startEvents(s *scope) {
	nodes := s.node.Named("startEvent")
	if len(nodes) == 0 && s.Kind != Transaction {
		b.fail(s.node, s.node.Local+" must define a startEvent element")
	}
	events := make([]*Element, len(nodes))
	for i, n := range nodes {
		e := b.add(n, StartEvent, s.Element)
		events[i] = e
		if s.Kind == ProcessRoot {
			b.catchDefinition(b.classify(n, e, processStarts), e)
			e.Event.Initiator = ext(n, "initiator")
		} else {
			b.subProcessStart(n, e, s)
		}
		b.refuseMappings(n)
		e.Listeners = b.executionListeners(n)
	}
	if s.Kind == ProcessRoot {
		b.chooseInitial(s, events)
	}
	for i, n := range nodes {
		if !n.Has("id") {
			b.abortExplained(n, nullIn("String.equals(Object)", "impl.util.xml.Element.attribute(String)"), "A start event must have an id")
		}
		if s.Kind == ProcessRoot && s.Initial == events[i] {
			events[i].Form = b.form(n)
		}
		b.retryCycles(n, events[i])
	}
}

func (b *builder) chooseInitial(s *scope, events []*Element) {
	for _, e := range events {
		switch {
		case e.Trigger() != None && e.Trigger() != Timer && len(events) > 1:
		case s.Initial == nil:
			s.Initial = e
		default:
			b.fail(s.node, "multiple none start events or timer start events not supported on process definition", e.ID)
		}
	}
}

func (b *builder) subProcessStart(n *node, e *Element, s *scope) {
	if s.Initial == nil {
		s.Initial = e
	} else {
		b.fail(s.node, "multiple start events not supported for subprocess", e.ID)
	}
	if s.Kind != EventSubProcess {
		e.Event = &Event{}
		b.refuseTriggers(n, e)
		return
	}
	definition := b.classify(n, e, eventSubProcessStarts)
	e.Event.Interrupting = isTrueByDefault(n, "isInterrupting")
	e.listenOn(s.Parent)
	switch {
	case definition == nil:
		b.fail(n, "start event of event subprocess must be of type 'error', 'message', 'timer', 'signal', 'compensation' or 'escalation'")
	case e.Trigger() == Error && !e.Event.Interrupting:
		b.fail(n, "error start event of event subprocess must be interrupting")
	}
	b.catchDefinition(definition, e)
}

// refuseTriggers objects to each definition on the start event of a plain subprocess.
func (b *builder) refuseTriggers(n *node, e *Element) {
	const never = " is not allowed on start event within a subprocess"
	const elsewhere = " only allowed on start event if subprocess is an event subprocess"
	for _, trigger := range []Trigger{Conditional, Timer, Escalation, Compensation, Error, Message, Signal} {
		switch definition := b.child(n, definitionTags[trigger]); {
		case definition == nil:
		case trigger == Signal:
			b.fail(definition, "signalEventDefintion"+elsewhere, e.ID) // Camunda's spelling
		case trigger == Error || trigger == Message:
			b.fail(definition, definition.Local+elsewhere, e.ID)
		default:
			b.fail(definition, definition.Local+never, e.ID)
		}
	}
}

// catchEvent builds an intermediate catch event, which may follow an event-based gateway.
func (b *builder) catchEvent(n *node, parent, gateway *Element) {
	e := b.add(n, CatchEvent, parent)
	definition := b.classify(n, e, intermediateCatches)
	if e.IsScope = gateway == nil; gateway != nil {
		e.listenOn(gateway)
	}
	switch {
	case definition == nil:
		b.fail(n, "Unsupported intermediate catch event type")
	case e.Trigger() == Link && gateway != nil:
		b.fail(n, "IntermediateCatchLinkEvent is not allowed after an EventBasedGateway.")
	}
	b.catchDefinition(definition, e)
	b.finish(n, e)
	b.mappings(n, e)
}

func (b *builder) boundaryEvent(n *node, parent *Element) {
	if n.Get("attachedToRef") == "" {
		b.fail(n, "AttachedToRef is required when using a timerEventDefinition")
	}
	e := b.add(n, BoundaryEvent, parent)
	definition := b.classify(n, e, boundaries)
	e.Event.Interrupting = isTrueByDefault(n, "cancelActivity")
	host := b.sibling(parent, n.Get("attachedToRef"))
	if host == nil {
		b.failAndGiveUp(n, "Invalid reference in boundary event. "+
			"Make sure that the referenced activity is defined in the same scope as the boundary event")
		return
	}
	if n.Named(definitionTags[Compensation]) != nil {
		e.listenOn(host)
	} else {
		e.listenOn(host.Outer())
		e.Host.IsScope = true
	}
	switch {
	case definition == nil:
		b.fail(n, "Unsupported boundary event type")
	case e.Trigger() == Escalation && !canEscalate(host):
		b.fail(n, "An escalation boundary event should only be attached to a subprocess, a call activity or an user task")
	default:
		b.catchDefinition(definition, e)
	}
	b.refuseMappings(n)
	b.finish(n, e)
}

func canEscalate(e *Element) bool {
	return e.isSubProcess() || e.Kind == UserTask || e.Call != nil && !e.Call.Case
}

func isTrueByDefault(n *node, name string) bool {
	value, set := n.Lookup("", name)
	return !set || value == "true"
}
