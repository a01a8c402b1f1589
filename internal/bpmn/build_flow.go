package bpmn

import (
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn/schema"
)

func (b *builder) sequenceFlows(s *scope) {
	for _, n := range s.node.Named("sequenceFlow") {
		sourceID, targetID := orNull(n, "sourceRef"), orNull(n, "targetRef")
		if link, isLink := b.linkThrows[targetID]; isLink {
			if targetID = b.linkCatches[link]; targetID == "" {
				b.fail(n, "sequence flow points to link event source with name '"+link+
					"' but no event target with that name exists. Most probably your link events are not configured correctly.")
				return // as Camunda does, so that the errors which follow are the same
			}
		}
		if source, target, ok := b.flowEnds(n, s, sourceID, targetID); ok {
			b.connect(n, source, target)
		}
	}
}

// flowEnds returns the elements that the flow n joins, if it may join them.
func (b *builder) flowEnds(n *node, s *scope, sourceID, targetID string) (source, target *Element, ok bool) {
	const compensating = "'. A compensation activity should not have an incoming or outgoing sequence flow."
	source, target = b.sibling(s.Element, sourceID), b.sibling(s.Element, targetID)
	switch {
	case s.handlers[sourceID] != nil || source != nil && source.ForCompensation:
		b.fail(n, "Invalid outgoing sequence flow of compensation activity '"+sourceID+compensating, sourceID, n.Get("id"))
	case s.handlers[targetID] != nil || target != nil && target.ForCompensation:
		b.fail(n, "Invalid incoming sequence flow of compensation activity '"+targetID+compensating, targetID, n.Get("id"))
	case source == nil:
		b.fail(n, "Invalid source '"+sourceID+"' of sequence flow '"+orNull(n, "id")+"'")
	case target == nil:
		b.fail(n, "Invalid destination '"+targetID+"' of sequence flow '"+orNull(n, "id")+"'")
	case source.Kind == EventBasedGateway:
		return source, target, true
	case target.Kind == CatchEvent && target.Host != nil && target.Trigger() != Link:
		b.fail(n, "Invalid incoming sequenceflow for intermediateCatchEvent with id '"+targetID+"' connected to an event-based gateway.")
	case source.Kind == EventSubProcess:
		b.fail(n, "Invalid outgoing sequence flow of event subprocess")
	case target.Kind == EventSubProcess:
		b.fail(n, "Invalid incoming sequence flow of event subprocess")
	default:
		return source.Outer(), target.Outer(), true
	}
	return nil, nil, false
}

func (b *builder) connect(n *node, source, target *Element) {
	p := b.process
	f := &Flow{ID: n.Get("id"), Name: n.Get("name"), Line: n.Line, Index: len(p.Flows), Source: source, Target: target}
	if twin := p.flows[f.ID]; twin != nil && twin.Source == source && source.Kind != EventBasedGateway {
		b.abort(n, "activity '"+source.ID+" has duplicate transition '"+f.ID+"'")
	}
	p.Flows = append(p.Flows, f)
	source.Outgoing, target.Incoming = append(source.Outgoing, f), append(target.Incoming, f)
	if f.ID != "" {
		p.flows[f.ID] = f
		if f.ID == source.DefaultID {
			source.Default = f
		}
	}
	if source.Kind == EventBasedGateway {
		return
	}
	if condition := b.child(n, "conditionExpression"); condition != nil {
		f.Condition = b.condition(condition, f.ID)
	}
	for _, listener := range extChildren(extensions(n), "executionListener") {
		f.Listeners = append(f.Listeners, b.listener(listener, "take", f.ID))
	}
}

// condition reads the condition of the flow or event with the given id.
func (b *builder) condition(n *node, id string) *Condition {
	if kind, typed := n.Lookup(schema.XSI, "type"); typed {
		space := schema.Model
		if prefix, local, found := strings.Cut(kind, ":"); found {
			space, _ = b.root.Namespace(prefix)
			kind = local
		}
		if space != schema.Model || kind != "tFormalExpression" {
			b.fail(n, "Invalid type, only tFormalExpression is currently supported", id)
		}
	}
	language, isScript := n.Lookup("", "language")
	if !isScript {
		return &Condition{Expr: b.expr(n, trim(n.Text))}
	}
	if language == "" {
		b.fail(n, "Unable to process condition expression:"+noLanguage, id)
		return nil
	}
	return &Condition{Script: b.script(n, language, trim(n.Text), ext(n, "resource"))}
}

// checkFlows judges the outgoing flows of everything in scope.
func (b *builder) checkFlows(scope *Element) {
	for _, e := range scope.Children {
		if e.Kind == ExclusiveGateway {
			b.checkExclusiveGateway(e)
		}
		for _, f := range e.Outgoing {
			if e.AsyncAfter && f.ID == "" {
				b.errors = appendProblem(b.errors, problemIn(f.Line,
					"Sequence flow with sourceRef='"+e.ID+"' must have an id, activity with id '"+e.ID+"' uses 'asyncAfter'.", e.ID))
			}
		}
		b.checkFlows(e)
	}
}
