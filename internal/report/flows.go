package report

import (
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// flowsTaken infers the sequence flows of a path, since Camunda's history has
// none. Each visit that ended offers a token to its outgoing flows, and each
// later visit takes one of the tokens on offer to it.
func flowsTaken(process *bpmn.Process, path []Visit) []string {
	t := tokens{spent: make([]bool, len(path))}
	taken := make([]bool, len(process.Flows))
	// Elements with one way in leave no doubt, so they choose before the merges do.
	for _, merges := range []bool{false, true} {
		t.offers = make([][]int, len(process.Flows))
		for i, visit := range path {
			e := process.Element(visit.Element)
			if e == nil {
				continue
			}
			if ways := waysIn(e); len(ways) > 1 == merges {
				if flow := t.take(ways); flow != nil {
					markTaken(taken, flow, e)
				}
			}
			// An event-based gateway is cancelled by the very event that it waited for.
			if visit.Ended && (!visit.Canceled || e.Kind == bpmn.EventBasedGateway) {
				for _, flow := range e.Outgoing {
					t.offers[flow.Index] = append(t.offers[flow.Index], i)
				}
			}
		}
	}
	var ids []string
	for _, flow := range process.Flows {
		if taken[flow.Index] {
			ids = append(ids, flow.ID)
		}
	}
	return ids
}

// waysIn returns the flows that lead to an element. History leaves out link
// events, so the flows into a link stand for the flow out of it.
func waysIn(e *bpmn.Element) []*bpmn.Flow {
	fromLink := func(flow *bpmn.Flow) bool { return flow.Source.Trigger() == bpmn.Link }
	if !slices.ContainsFunc(e.Incoming, fromLink) {
		return e.Incoming
	}
	ways := slices.Clone(e.Incoming)
	for _, flow := range e.Incoming {
		if fromLink(flow) {
			ways = append(ways, flow.Source.Incoming...)
		}
	}
	return ways
}

// markTaken marks the way by which e was entered, and any other flow between
// the same two elements: history cannot tell them apart.
func markTaken(taken []bool, flow *bpmn.Flow, e *bpmn.Element) {
	for _, fromLink := range e.Incoming {
		if flow.Target != e && fromLink.Source == flow.Target {
			taken[fromLink.Index] = true
		}
	}
	for _, twin := range flow.Target.Incoming {
		if twin.Source == flow.Source {
			taken[twin.Index] = true
		}
	}
}

type tokens struct {
	offers [][]int // by flow: the positions in the path of the visits that offer it a token
	spent  []bool  // by position: a gateway that takes one flow only has taken it
}

// take returns the flow by which an element was entered, or nil. A flow that is
// always taken wins over one that may have been, and then the latest offer wins.
func (t *tokens) take(ways []*bpmn.Flow) *bpmn.Flow {
	var best *bpmn.Flow
	for _, flow := range ways {
		switch {
		case t.latest(flow) < 0:
		case best == nil, isCertain(flow) && !isCertain(best), isCertain(flow) == isCertain(best) && t.latest(flow) > t.latest(best):
			best = flow
		}
	}
	if best != nil {
		t.spent[t.latest(best)] = choosesOne(best.Source)
		t.offers[best.Index] = t.offers[best.Index][:len(t.offers[best.Index])-1]
	}
	return best
}

// latest drops the spent offers to a flow and returns the latest other one, or -1.
func (t *tokens) latest(flow *bpmn.Flow) int {
	for offers := &t.offers[flow.Index]; len(*offers) > 0; *offers = (*offers)[:len(*offers)-1] {
		if position := (*offers)[len(*offers)-1]; !t.spent[position] {
			return position
		}
	}
	return -1
}

func choosesOne(e *bpmn.Element) bool {
	return e.Kind == bpmn.ExclusiveGateway || e.Kind == bpmn.EventBasedGateway
}

func isCertain(flow *bpmn.Flow) bool {
	source := flow.Source
	return len(source.Outgoing) == 1 || source.Kind == bpmn.ParallelGateway ||
		!choosesOne(source) && flow.Condition == nil && flow != source.Default
}
