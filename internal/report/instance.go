package report

import (
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// An instanceRecord is an instance with what it covered.
type instanceRecord struct {
	Instance
	Model    string              `json:"model,omitempty"`
	Elements []string            `json:"elements,omitempty"` // in the order of their first visit
	Visits   map[string]int      `json:"visits,omitempty"`   // of the elements that had several
	Waiting  []string            `json:"waiting,omitempty"`
	Flows    []string            `json:"flows,omitempty"`
	Modes    map[string][]string `json:"modes,omitempty"` // by task
}

// trace fills in what the instance covered, given its path and its own events.
func (r *instanceRecord) trace(process *bpmn.Process, path []Visit, events []Event) {
	r.Visits, r.Modes = map[string]int{}, map[string][]string{}
	for _, visit := range path {
		e := process.Element(visit.Element)
		if e == nil || e.Kind == bpmn.MultiInstanceBody {
			continue
		}
		if r.Visits[e.ID]++; r.Visits[e.ID] == 1 {
			r.Elements = append(r.Elements, e.ID)
		}
		if !visit.Ended {
			r.Waiting = withItem(r.Waiting, e.ID)
		}
	}
	r.Flows = flowsTaken(process, path)
	for _, e := range process.Elements {
		if r.Visits[e.ID] == 0 && r.implies(e) {
			r.Elements = append(r.Elements, e.ID)
		}
	}
	for _, event := range events {
		if task := process.Element(event.Element); task != nil && task.External() != nil {
			r.addModes(task, event)
		}
	}
	for id, visits := range r.Visits {
		if visits == 1 {
			delete(r.Visits, id)
		}
	}
}

// implies reports whether the path passed one of the two kinds of event that history leaves out.
func (r *instanceRecord) implies(e *bpmn.Element) bool {
	switch {
	case e.Trigger() == bpmn.Link:
		return slices.ContainsFunc(e.Outgoing, func(flow *bpmn.Flow) bool { return slices.Contains(r.Flows, flow.ID) })
	case e.Trigger() == bpmn.Compensation && e.Kind == bpmn.BoundaryEvent:
		return e.Host != nil && e.Host.CompensationHandler != nil && r.Visits[e.Host.CompensationHandler.Inner().ID] > 0
	}
	return false
}

func (r *instanceRecord) addModes(task *bpmn.Element, event Event) {
	add := func(mode string) { r.Modes[task.ID] = withItem(r.Modes[task.ID], mode) }
	switch event.Kind {
	case Retried:
		add(modeRetry)
	case Incident:
		add(modeIncident)
	case LockExpired:
		add(modeLockExpired)
	case BPMNError:
		if catcher := task.ErrorCatcher(event.Code); catcher != nil {
			add(errorMode(catcher))
		}
	case Delivered:
		// A camunda:errorEventDefinition throws inside the engine, so only the path shows it.
		for _, definition := range task.External().Errors {
			if catcher := task.ErrorCatcher(definition.Code); catcher != nil && r.Visits[catcher.ID] > 0 {
				add(errorMode(catcher))
			}
		}
	default:
	}
}

func withItem(set []string, item string) []string {
	if slices.Contains(set, item) {
		return set
	}
	return append(set, item)
}
