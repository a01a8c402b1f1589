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

// The search for one process is bounded by counts, so that its result is the same on every machine.
const (
	maxTrials = 1500
	patience  = 200 // trials in which to better a path that completes
)

// Find returns a path for each goal, and what the handlers must set for them
// all. It calls progress before each trial.
func Find(ctx context.Context, goals []Goal, progress func(done, total int)) ([]Path, Handlers) {
	paths, handlers := make([]Path, len(goals)), Handlers{}
	// Processes share handlers. What a later one adds to a handler can turn an
	// earlier one aside, so those are searched again until nothing is added.
	sizeAfter := make([]int, len(goals))
	for first := true; first || slices.ContainsFunc(sizeAfter, func(size int) bool { return size != handlers.size() }); first = false {
		for i, goal := range goals {
			if first || sizeAfter[i] != handlers.size() {
				paths[i] = newSearch(goal, handlers, func() { progress(i+1, len(goals)) }).run(ctx)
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

func (p *plan) clone() *plan {
	return &plan{slices.Clone(p.choice), maps.Clone(p.supplies), maps.Clone(p.stubs)}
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
	progress  func()
}

func newSearch(goal Goal, handlers Handlers, progress func()) *search {
	s := &search{
		goal: goal, processes: map[string]*bpmn.Process{}, guesses: guessAll(goal),
		handlers: handlers, budget: maxTrials, progress: progress,
	}
	for _, model := range goal.Models {
		for _, process := range model.Processes {
			s.processes[process.ID] = process
		}
	}
	return s
}

// resultOf returns the variable that gets a stub's result. A condition's result is guessed under its owner's id.
func (s *search) resultOf(id string) string {
	for _, process := range s.processes {
		if e := process.Element(id); e != nil && e.Implementation != nil && e.Implementation.ResultVariable != "" {
			return e.Implementation.ResultVariable
		}
	}
	return conditionOf(id)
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
	best := s.addSpares(ctx, s.prune(ctx, s.explore(ctx)))
	for _, by := range best.suppliers {
		if by.action == completeTask {
			s.handlers[by.name] = s.variables(best.plan, by)
		}
	}
	return best.path
}

// prune adds what the plan needs when parallel tasks finish in another order,
// and then drops each variable that neither order needs.
func (s *search) prune(ctx context.Context, best *trial) *trial {
	both := best.plan.clone()
	reversed := s.mend(ctx, both, true).score()
	if t := s.try(ctx, both, false); t.score() >= best.score() {
		best = t
	}
	for _, by := range best.suppliers {
		for _, variable := range best.plan.supplies[by] {
			lean := best.plan.clone()
			lean.supplies[by] = slices.DeleteFunc(slices.Clone(lean.supplies[by]), func(v string) bool { return v == variable })
			if t := s.try(ctx, lean, false); t.path.Completed && t.score() >= best.score() && s.try(ctx, lean, true).score() >= reversed {
				best = t
			}
		}
	}
	return best
}

// addSpares starts the process with each spare variable that nothing on the
// path sets, unless that changes the path. A sweep leaves the path, and needs them.
func (s *search) addSpares(ctx context.Context, best *trial) *trial {
	for _, variable := range s.goal.Spare {
		sets := func(by supplier) bool { _, ok := s.variables(best.plan, by)[variable]; return ok }
		if !best.path.Completed || slices.ContainsFunc(best.suppliers, sets) {
			continue
		}
		fuller := best.plan.clone()
		fuller.supplyAll(supplier{Start, ""}, []string{variable})
		if t := s.try(ctx, fuller, false); t.path.Completed && maps.Equal(t.visited, best.visited) {
			best = t
		}
	}
	return best
}

// explore changes one value at a time, always in the best plan not yet varied.
func (s *search) explore(ctx context.Context) *trial {
	var best *trial
	keep := func(t *trial) *trial {
		if best == nil || t.score() > best.score() {
			if best = t; t.path.Completed {
				s.budget = patience
			}
		}
		return t
	}
	keep(s.mend(ctx, newPlan(make([]int, len(s.guesses))), false))
	open, seen := []*trial{best}, map[string]bool{fmt.Sprint(best.plan.choice): true}
	for len(open) > 0 && s.budget > 0 {
		slices.SortStableFunc(open, func(a, b *trial) int { return b.score() - a.score() })
		next := open[0]
		open = open[1:]
		for varied := range s.variations(next) {
			if key := fmt.Sprint(varied.choice); !seen[key] && s.budget > 0 {
				open, seen[key] = append(open, keep(s.mend(ctx, varied, false))), true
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
				varied := t.plan.clone()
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
