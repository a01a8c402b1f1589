package bpmn

import (
	"strings"

	"github.com/taskrig/taskrig/internal/javahash"
)

// A scope is a process or subprocess while it is being built.
type scope struct {
	*Element
	node     *node
	handlers map[string]*node   // compensation handlers not yet built, by id
	flows    map[string][]*node // by source; made for the first event-based gateway
}

var activityKinds = map[string]Kind{
	"task": Task, "manualTask": ManualTask, "userTask": UserTask, "serviceTask": ServiceTask, "sendTask": SendTask,
	"receiveTask": ReceiveTask, "scriptTask": ScriptTask, "businessRuleTask": BusinessRuleTask,
	"callActivity": CallActivity, "subProcess": SubProcess, "transaction": Transaction,
	"intermediateThrowEvent": ThrowEvent,
	"exclusiveGateway":       ExclusiveGateway, "parallelGateway": ParallelGateway,
	"inclusiveGateway": InclusiveGateway, "eventBasedGateway": EventBasedGateway,
}

// scope builds the content of a process or subprocess.
func (b *builder) scope(n *node, e *Element) {
	s := &scope{Element: e, node: n}
	b.startEvents(s)
	for _, child := range n.Children {
		if !isForCompensation(child) {
			b.activity(child, s, e)
			continue
		}
		if s.handlers == nil {
			s.handlers = map[string]*node{}
		}
		s.handlers[child.Get("id")] = child
	}
	for _, child := range javahash.MapOrder(n.Named("intermediateCatchEvent"), func(n *node) string { return n.Get("id") }) {
		if built := b.process.elements[child.Get("id")]; built == nil || !built.within(e) {
			b.catchEvent(child, e, nil)
		}
	}
	for _, child := range n.Named("endEvent") {
		b.endEvent(child, e)
	}
	for _, child := range n.Named("boundaryEvent") {
		b.boundaryEvent(child, e)
	}
	b.sequenceFlows(s)
	e.Listeners = b.executionListeners(n)
	b.compensationHandlers(s)
}

// activity builds a task, subprocess, gateway or throw event of s under parent.
// It returns nil for any other XML element.
func (b *builder) activity(n *node, s *scope, parent *Element) *Element {
	kind, known := activityKinds[n.Local]
	if !known {
		if n.Local == "adHocSubProcess" || n.Local == "complexGateway" {
			b.warn(n, "Ignoring unsupported activity type")
			if n.Named("multiInstanceLoopCharacteristics") != nil {
				b.abortExplained(n, nullIn("setProperty(String, Object)", "impl.bpmn.parser.BpmnParse.parseActivity"),
					"An element that Camunda ignores cannot be multi-instance")
			}
		}
		return nil
	}
	if link := b.child(n, "linkEventDefinition"); kind == ThrowEvent && link != nil {
		b.linkThrows[n.Get("id")] = orNull(link, "name")
		return nil
	}
	if loop := b.child(n, "multiInstanceLoopCharacteristics"); loop != nil {
		parent = b.multiInstanceBody(n, loop, parent)
	}
	e := b.add(n, kind, parent)

	switch kind {
	case SubProcess, Transaction:
		b.subProcess(n, e)
	case ThrowEvent:
		b.throwEvent(n, e)
	case ServiceTask, SendTask, BusinessRuleTask:
		b.serviceTask(n, e)
	case ScriptTask:
		b.scriptTask(n, e)
	case UserTask:
		b.userTask(n, e)
	case CallActivity:
		b.callActivity(n, e)
	case ReceiveTask:
		b.receiveTask(n, e)
	case EventBasedGateway:
		b.eventBasedGateway(n, e, s)
	default:
		b.finish(n, e)
	}
	b.mappings(n, e)
	return e
}

func (b *builder) subProcess(n *node, e *Element) {
	e.IsScope = true
	if e.Kind == SubProcess && b.flag(n, "triggeredByEvent", `"isTriggeredByEvent"`) {
		e.Kind = EventSubProcess
	}
	b.scope(n, e)
	b.retryCycles(n, e)
}

// finish reads what every flow node may have.
func (b *builder) finish(n *node, e *Element) {
	e.Listeners = b.executionListeners(n)
	b.retryCycles(n, e)
}

// flag reads an xsd:boolean where Camunda trips over "0" and "1", naming what it got as null.
func (b *builder) flag(n *node, name, null string) bool {
	text, set := n.Lookup("", name)
	value, valid := switchWords[text]
	if set && !valid {
		b.abortExplained(n, `Cannot invoke "java.lang.Boolean.booleanValue()" because `+null+` is null`,
			"Attribute '"+name+"' must be 'true' or 'false'")
	}
	return value
}

var switchWords = map[string]bool{
	"true": true, "enabled": true, "on": true, "active": true, "yes": true,
	"false": false, "disabled": false, "off": false, "inactive": false, "no": false,
}

func (b *builder) newElement(n *node, kind Kind, parent *Element) *Element {
	e := &Element{
		ID: n.Get("id"), Documentation: documentation(n), Kind: kind, Type: n.Local, Line: n.Line,
		Process: b.process, Parent: parent, DefaultID: n.Get("default"), Exclusive: true, offset: n.Offset,
	}
	e.Name, e.HasName = n.Lookup("", "name")
	for _, p := range extChildren(first(extChildren(extensions(n), "properties")), "property") {
		e.Properties = append(e.Properties, Property{p.Get("name"), p.Get("value"), !p.Has("value"), p.Line})
	}
	return e
}

// add makes the element for n, with the attributes that all flow nodes share.
func (b *builder) add(n *node, kind Kind, parent *Element) *Element {
	e := b.newElement(n, kind, parent)
	b.register(n, e)
	e.JobPriority = b.priority(n, "jobPriority")
	e.ForCompensation = isForCompensation(n)
	if body := e.Outer(); body != e {
		body.readAsync(n)
		e.readAsync(first(n.Named("multiInstanceLoopCharacteristics")))
	} else {
		e.readAsync(n)
	}
	b.checkJobOwner(n, e)
	return e
}

func (b *builder) register(n *node, e *Element) {
	e.Parent.Children = append(e.Parent.Children, e)
	switch {
	case e.ID == "":
	case b.process.elements[e.ID] != nil:
		b.abort(n, "duplicate activity id '"+e.ID+"'")
	default:
		b.process.elements[e.ID] = e
		delete(b.awaited, scopedID{e.Parent, e.ID})
	}
}

// sibling returns the element with the given id that is drawn directly in scope, or nil.
func (b *builder) sibling(scope *Element, id string) *Element {
	e := b.process.elements[id]
	if e == nil {
		return nil
	}
	level := e.Parent
	for level.Kind == MultiInstanceBody {
		level = level.Parent
	}
	if level != scope {
		return nil
	}
	return e
}

func (e *Element) within(scope *Element) bool {
	for e = e.Parent; e != nil && e != scope; {
		e = e.Parent
	}
	return e != nil
}

func isForCompensation(n *node) bool { return strings.EqualFold(n.Get("isForCompensation"), "true") }
