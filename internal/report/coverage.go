package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Coverage is how much of the deployed models a suite reached.
type Coverage struct {
	Scenarios                     int
	Elements, Flows, FailureModes Share
}

// A Share counts one kind of thing to cover.
type Share struct {
	Total  int
	Missed []string // each as "process: id"
}

// Percent returns the part that was covered. Of nothing, all is.
func (s Share) Percent() float64 {
	if s.Total == 0 {
		return 100
	}
	return 100 * float64(s.Total-len(s.Missed)) / float64(s.Total)
}

func (s *Share) count(covered bool, format string, args ...any) {
	s.Total++
	if !covered {
		s.Missed = append(s.Missed, fmt.Sprintf(format, args...))
	}
}

// A target is an element or a flow of a model, or a failure mode of one of its tasks.
type target struct{ model, id, mode string }

func measure(records []record) Coverage {
	var coverage Coverage
	models := map[string]*modelRecord{}
	covered := map[target]bool{}
	for _, r := range records {
		if r.Model != nil {
			models[r.Model.ID] = r.Model
		}
		if r.Scenario != nil {
			coverage.Scenarios++
			for _, instance := range r.Scenario.Instances {
				instance.mark(covered)
			}
		}
	}
	byFile := func(a, b *modelRecord) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.ID, b.ID)) }
	for _, model := range slices.SortedFunc(maps.Values(models), byFile) {
		for _, process := range model.Processes {
			for _, e := range process.Elements {
				coverage.Elements.count(covered[target{model.ID, e.ID, ""}], "%s: %s", process.ID, e.ID)
				for _, mode := range e.Modes {
					coverage.FailureModes.count(covered[target{model.ID, e.ID, mode}], "%s: %s, %s", process.ID, e.ID, mode)
				}
			}
			for _, f := range process.Flows {
				coverage.Flows.count(covered[target{model.ID, f.ID, ""}], "%s: %s, from %s to %s", process.ID, f.ID, f.Source, f.Target)
			}
		}
	}
	return coverage
}

func (r *instanceRecord) mark(covered map[target]bool) {
	for _, id := range slices.Concat(r.Elements, r.Flows) {
		covered[target{r.Model, id, ""}] = true
	}
	for task, modes := range r.Modes {
		for _, mode := range modes {
			covered[target{r.Model, task, mode}] = true
		}
	}
}
