package core

import (
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// inclusiveGateway waits while another token can still reach it, and then takes every flow whose condition holds.
// Like Camunda, it looks only when a token arrives.
type inclusiveGateway struct{ passThrough }

func (inclusiveGateway) execute(x *Execution) {
	gateway := x.at
	x.active = false
	tokens := x.waitingAt(gateway)
	if len(tokens) < len(gateway.Model.Incoming) && x.nearestScope().mayStillReach(gateway) {
		return
	}
	flows := x.openFlows()
	if len(flows) == 0 {
		fail(stuckAt(gateway))
	}
	x.join(tokens, false).exitBy(flows)
}

// mayStillReach reports whether a token at or below x is on its way to the gateway.
func (x *Execution) mayStillReach(gateway *Activity) bool {
	seen := make([]bool, len(gateway.process.activities))
	for token := range x.leaves {
		from := token.at.Model
		if token.flow != nil {
			from = token.flow.Target
		}
		if (token.at != gateway || token.active) && leadsTo(from, gateway.Model, seen) {
			return true
		}
	}
	return false
}

// leaves yields the executions at and below x that carry a token.
func (x *Execution) leaves(yield func(*Execution) bool) {
	for pending := []*Execution{x}; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; next.tokens > 0 {
			pending = append(pending, next.children(false)...)
		} else if next.at != nil && !yield(next) {
			return
		}
	}
}

func leadsTo(from, to *bpmn.Element, seen []bool) bool {
	if from == to {
		return true
	}
	if from == nil || seen[from.Index] {
		return false
	}
	seen[from.Index] = true
	if from.Kind == bpmn.EventBasedGateway {
		return slices.ContainsFunc(from.Catchers, func(event *bpmn.Element) bool { return leadsTo(event, to, seen) })
	}
	if len(from.Outgoing) == 0 {
		return leadsTo(from.Parent, to, seen)
	}
	return slices.ContainsFunc(from.Outgoing, func(flow *bpmn.Flow) bool { return leadsTo(flow.Target, to, seen) })
}
