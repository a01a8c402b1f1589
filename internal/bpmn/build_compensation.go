package bpmn

import "github.com/taskrig/taskrig/internal/javahash"

const twoHandlers = "compensation boundary event and event subprocess with compensation start event are not supported on the same scope"

// A scopedID names an element within a scope.
type scopedID struct {
	scope *Element
	id    string
}

// A compensationRef is the activityRef of a compensation throw.
type compensationRef struct {
	scopedID
	thrower    *Element
	definition *node
}

func (b *builder) throwCompensation(n *node, e *Element) {
	e.IsScope = true
	if id, set := n.Lookup("", "activityRef"); set {
		scope := e.Parent
		if scope.Kind == EventSubProcess && b.sibling(scope, id) == nil {
			scope = scope.Parent
		}
		ref := &compensationRef{scopedID{scope, id}, e, n}
		b.compensations[scope] = append(b.compensations[scope], ref)
		if b.sibling(scope, id) == nil {
			b.awaited[ref.scopedID] = ref // it may yet be built
		}
	}
	if !isTrueByDefault(n, "waitForCompletion") {
		b.warn(n, "Unsupported attribute value for 'waitForCompletion': 'waitForCompletion=false' is not supported. "+
			"Compensation event will wait for compensation to join.", e.ID)
	}
}

func (b *builder) catchCompensation(n *node, e *Element) {
	if e.Kind == StartEvent {
		b.compensationSubProcess(n.Parent, e)
	} else {
		b.failTimes(b.subscribe(subscription{scope: e.Host, trigger: Compensation}), n,
			"multiple boundary events with compensateEventDefinition not supported on same activity", e.ID)
	}
	for _, name := range [...]string{"activityRef", "waitForCompletion"} {
		if n.Has(name) {
			b.warn(n, "attribute '"+name+"' is not supported on catching compensation event. attribute will be ignored", e.ID)
		}
	}
}

func (b *builder) compensationSubProcess(n *node, start *Element) {
	start.Parent.ForCompensation = true
	switch host := start.Host; {
	case host.Kind == ProcessRoot:
		b.failAndGiveUp(n, "event subprocess with compensation start event is only supported for embedded subprocess "+
			"(since throwing compensation through a call activity-induced process hierarchy is not supported)")
	case host.CompensationHandler != nil:
		b.fail(n, "multiple event subprocesses with compensation start event are not supported on the same scope")
	default:
		host.CompensationHandler = start.Parent
	}
}

// compensationHandlers builds the handlers of s, and settles the references to its activities.
func (b *builder) compensationHandlers(s *scope) {
	for _, n := range s.node.Named("association") {
		b.association(n, s)
	}
	for _, n := range s.node.Children {
		if s.handlers[n.Get("id")] == n {
			b.activity(n, s, s.Element)
		}
	}
	for _, ref := range javahash.MapOrder(b.compensations[s.Element], func(ref *compensationRef) string { return ref.id }) {
		ref.thrower.Event.Compensates = b.process.elements[ref.id]
		if b.awaited[ref.scopedID] == ref {
			b.fail(ref.definition, "Invalid attribute value for 'activityRef': no activity with id '"+ref.id+
				"' in scope '"+scopeID(s.Element)+"'", ref.thrower.ID)
		}
	}
}

func (b *builder) association(n *node, s *scope) {
	ends := [...]string{"sourceRef", "targetRef"}
	for _, end := range ends {
		if !n.Has(end) {
			b.fail(n, "association element missing attribute '"+end+"'")
		}
	}
	for _, end := range ends {
		if id, set := n.Lookup("", end); set && b.nodes[id] == nil {
			b.fail(n, "Invalid reference "+end+" '"+id+"' of association element ")
			return
		}
	}
	boundary, targetID := b.process.elements[n.Get("sourceRef")], n.Get("targetRef")
	if boundary == nil || boundary.Kind != BoundaryEvent || boundary.Trigger() != Compensation || boundary.Host == nil || !boundary.within(s.Element) {
		return
	}
	host := boundary.Host
	handler := b.process.elements[targetID]
	if pending := s.handlers[targetID]; pending != nil {
		delete(s.handlers, targetID)
		parent := s.Element
		if host.Outer() != host {
			parent = host.Outer()
		}
		handler = b.activity(pending, s, parent)
	}
	switch {
	case handler == nil || !handler.within(s.Element):
	case !handler.ForCompensation:
		b.fail(n, "compensation boundary catch must be connected to element with isForCompensation=true", boundary.ID, handler.ID)
	case host.CompensationHandler != nil && host.CompensationHandler.isSubProcess():
		b.fail(n, twoHandlers, host.ID, boundary.ID)
	default:
		host.CompensationHandler = handler
	}
}

func (e *Element) isSubProcess() bool {
	return e.Kind == SubProcess || e.Kind == EventSubProcess || e.Kind == Transaction
}
