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
	if len(tokens) < len(gateway.Model.Incoming) && x.nearestScope().mayStillReach(gateway, make([]bool, len(gateway.process.activities))) {
		return
	}
	flows := x.openFlows()
	if len(flows) == 0 {
		fail(stuckAt(gateway))
	}
	x.join(tokens, false).exitBy(flows)
}

// mayStillReach reports whether a token at or below x is on its way to the gateway.
func (x *Execution) mayStillReach(gateway *Activity, seen []bool) bool {
	switch {
	case x.tokens > 0:
		return slices.ContainsFunc(x.children(false), func(child *Execution) bool { return child.mayStillReach(gateway, seen) })
	case x.at == gateway && !x.active:
		return false
	case x.flow != nil:
		return leadsTo(x.flow.Target, gateway.Model, seen)
	case x.at == nil:
		fail(errEmptyToken)
	}
	return leadsTo(x.at.Model, gateway.Model, seen)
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
