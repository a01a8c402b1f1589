package bpmn

import (
	"cmp"
	"fmt"
)

func (b *builder) eventBasedGateway(n *node, e *Element, s *scope) {
	e.IsScope = true
	if e.AsyncAfter {
		b.fail(n, "'asyncAfter' not supported for eventBasedGateway elements.")
	}
	b.finish(n, e)

	if s.flows == nil {
		s.flows = map[string][]*node{}
		for _, flow := range s.node.Named("sequenceFlow") {
			s.flows[flow.Get("sourceRef")] = append(s.flows[flow.Get("sourceRef")], flow)
		}
	}
	if !n.Has("id") && len(s.flows) > 0 {
		b.abortExplained(n, nullIn("String.equals(Object)", "impl.pvm.process.ActivityImpl.getId()"), "An event-based gateway must have an id")
	}
	for _, flow := range s.flows[e.ID] {
		switch target := b.nodes[flow.Get("targetRef")]; {
		case target == nil || target.Parent != s.node:
		case target.Local != "intermediateCatchEvent":
			b.fail(n, "Event based gateway can only be connected to elements of type intermediateCatchEvent")
		case b.process.elements[target.Get("id")] != nil:
			b.abort(flow, "duplicate activity id '"+target.Get("id")+"'")
		default:
			b.catchEvent(target, s.Element, e)
		}
	}
}

func (b *builder) checkExclusiveGateway(e *Element) {
	about := func(f *Flow, format string) Problem {
		return problemIn(f.Line, fmt.Sprintf("Exclusive Gateway '%s' has "+format, e.ID, cmp.Or(f.ID, "null")), e.ID, f.ID)
	}
	fail := func(p Problem) { b.errors = appendProblem(b.errors, p) }

	switch len(e.Outgoing) {
	case 0:
		fail(problemIn(e.Line, "Exclusive Gateway '"+cmp.Or(e.ID, "null")+"' has no outgoing sequence flows.", e.ID))
		return
	case 1:
		if f := e.Outgoing[0]; f.Condition != nil {
			fail(about(f, "only one outgoing sequence flow ('%s'). This is not allowed to have a condition."))
		}
		return
	}
	var unconditional []*Flow
	for _, f := range e.Outgoing {
		switch {
		case f == e.Default && f.Condition != nil:
			fail(about(f, "outgoing sequence flow '%s' which is the default flow but has a condition too."))
		case f != e.Default && f.Condition == nil:
			unconditional = append(unconditional, f)
		}
	}
	const ambiguous = "outgoing sequence flow '%s' without condition which is not the default flow."
	if len(unconditional) == 1 && e.DefaultID == "" {
		b.warnings = appendProblem(b.warnings, about(unconditional[0], ambiguous+
			" We assume it to be the default flow, but it is bad modeling practice, better set the default flow in your gateway."))
		return
	}
	for _, f := range unconditional {
		fail(about(f, ambiguous))
	}
}
