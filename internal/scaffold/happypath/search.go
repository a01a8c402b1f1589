package happypath

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
)

// maxTrials bounds the search for one process. It is a count, so that the result is the same on every machine.
const maxTrials = 1500

// Find returns a path for each goal, and what the handlers must set for them
// all. It calls progress before each goal.
func Find(ctx context.Context, goals []Goal, progress func(done, total int)) ([]Path, Handlers) {
	paths, handlers := make([]Path, len(goals)), Handlers{}
	// Processes share handlers. What a later one adds to a handler can turn an
	// earlier one aside, so those are searched again until nothing is added.
	sizeAfter := make([]int, len(goals))
	for first := true; first || slices.ContainsFunc(sizeAfter, func(size int) bool { return size != handlers.size() }); first = false {
		for i, goal := range goals {
			if first || sizeAfter[i] != handlers.size() {
				progress(i+1, len(goals))
				paths[i] = newSearch(goal, handlers).run(ctx)
				sizeAfter[i] = handlers.size()
			}
		}
	}
	return paths, handlers
}

func (h Handlers) size() (variables int) {
	for _, vars := range h {
		variables += len(vars)
	}
	return variables
}

// A plan fixes all that a trial does.
type plan struct {
	choice   []int // the index of a value, for each guess
	supplies map[supplier][]string
	stubs    map[string]bool
}

func newPlan(choice []int) *plan {
	return &plan{choice: choice, supplies: map[supplier][]string{}, stubs: map[string]bool{}}
}

// supplyAll has a supplier set the variables, and reports whether any is new to it.
func (p *plan) supplyAll(by supplier, variables []string) (added bool) {
	for _, variable := range variables {
		if !slices.Contains(p.supplies[by], variable) {
			p.supplies[by], added = append(slices.Clip(p.supplies[by]), variable), true
		}
	}
	return added
}

type search struct {
	goal      Goal
	processes map[string]*bpmn.Process
	guesses   guesses
	handlers  Handlers // settled by earlier searches
	budget    int
}

func newSearch(goal Goal, handlers Handlers) *search {
	s := &search{goal: goal, processes: map[string]*bpmn.Process{}, guesses: guessAll(goal.Models), handlers: handlers, budget: maxTrials}
	for _, model := range goal.Models {
		for _, process := range model.Processes {
			s.processes[process.ID] = process
		}
	}
	return s
}

func (s *search) variables(p *plan, by supplier) engine.Vars {
	vars := engine.Vars{}
	for _, variable := range p.supplies[by] {
		vars[variable] = s.guesses.value(variable, p.choice)
	}
	if by.action == completeTask {
		maps.Copy(vars, s.handlers[by.name])
	}
	return vars
}

func (s *search) run(ctx context.Context) Path {
	best := s.explore(ctx)
	// Afresh, the plan drops what only other paths needed. Reversed, it gains
	// what it needs when parallel tasks finish in another order.
	fresh := newPlan(best.plan.choice)
	s.mend(ctx, fresh, false)
	s.mend(ctx, fresh, true)
	if lean := s.mend(ctx, fresh, false); lean.score() >= best.score() {
		best = lean
	}
	for _, by := range best.suppliers {
		if by.action == completeTask {
			s.handlers[by.name] = s.variables(best.plan, by)
		}
	}
	return best.path
}

// explore changes one value at a time, always in the best plan not yet varied.
// It stops when that is no better than a completed one, or the budget is spent.
func (s *search) explore(ctx context.Context) *trial {
	best := s.mend(ctx, newPlan(make([]int, len(s.guesses))), false)
	open, seen := []*trial{best}, map[string]bool{fmt.Sprint(best.plan.choice): true}
	for len(open) > 0 && s.budget > 0 {
		slices.SortStableFunc(open, func(a, b *trial) int { return b.score() - a.score() })
		next := open[0]
		if open = open[1:]; best.path.Completed && next != best {
			break
		}
		for varied := range s.variations(next) {
			if key := fmt.Sprint(varied.choice); !seen[key] && s.budget > 0 {
				t := s.mend(ctx, varied, false)
				if open, seen[key] = append(open, t), true; t.score() > best.score() {
					best = t
				}
			}
		}
	}
	return best
}

// variations yields the plans that differ in one value that the trial used.
func (s *search) variations(t *trial) iter.Seq[*plan] {
	return func(yield func(*plan) bool) {
		for i, g := range s.guesses {
			if !slices.ContainsFunc(t.suppliers, func(by supplier) bool { return slices.Contains(t.plan.supplies[by], g.variable) }) {
				continue
			}
			for value := range g.values {
				varied := &plan{slices.Clone(t.plan.choice), maps.Clone(t.plan.supplies), maps.Clone(t.plan.stubs)}
				if varied.choice[i] = value; !yield(varied) {
					return
				}
			}
		}
	}
}

// score ranks a trial. The happy path completes, does the most work, and meets no trouble.
func (t *trial) score() (score int) {
	if t.path.Completed {
		score = 1 << 30
	}
	for e := range t.visited {
		switch trigger := e.Trigger(); {
		case trigger == bpmn.Error, trigger == bpmn.Cancel, trigger == bpmn.Compensation, trigger == bpmn.Escalation, e.Kind == bpmn.BoundaryEvent:
			score -= 500
		case e.External() != nil:
			score += 100
		case !t.path.Completed:
			score += 10
		}
	}
	return score - len(t.path.Steps)
}

// missingName finds the variable in the engine's complaint about an expression, a collection or a script.
var missingName = regexp.MustCompile(`(?:identifier|[Vv]ariable) '([^']+)'|"?([\pL\d_$]+)"? is not defined`)

// mend runs a plan, adding to it the stubs and variables that the engine asks for.
func (s *search) mend(ctx context.Context, p *plan, reversed bool) *trial {
	for {
		if t := s.try(ctx, p, reversed); t.failure == nil || !t.repair() {
			return t
		}
	}
}

// repair adds one thing that the plan lacks, and reports whether there was any.
func (t *trial) repair() bool {
	var missing string
	if m := missingName.FindStringSubmatch(t.path.Problem); m != nil {
		missing = m[1] + m[2]
	}
	if t.unstubbed != "" && !t.plan.stubs[t.unstubbed] && !t.guesses.knows(missing) {
		t.plan.stubs[t.unstubbed] = true
		return true
	}
	if missing != "" {
		// Whoever acted last before a variable is read is its likeliest source. If
		// that did not help, it acted in another scope, and the one before takes over.
		for _, by := range slices.Backward(t.suppliers) {
			if t.plan.supplyAll(by, []string{missing}) {
				return true
			}
		}
	}
	var lenient []string
	for _, g := range t.guesses {
		if g.lenient {
			lenient = append(lenient, g.variable)
		}
	}
	return t.plan.supplyAll(supplier{Start, ""}, lenient)
}
