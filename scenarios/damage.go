package scenarios

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/suggest"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// A damage is a bad ending, as a sweep's matrix names it.
type damage string

const (
	looping  damage = "LOOP"
	vanished damage = "VANISHED"
	stuck    damage = "STUCK"
	ignored  damage = "IGNORED"
	broken   damage = "BROKEN"
	failed   damage = "FAILED" // the run itself: a stall, a panic, a missing stub
)

// A finding is one case of damage.
type finding struct {
	damage damage
	catalog.Place
	what, remedy string
}

// An expectation is damage that a matcher has asserted.
type expectation struct {
	damage              damage
	instanceID, element string
	incidentID          string // in place of the others: an incident, which is damage only on a happy path
}

func (s *Scenario) expects(e expectation) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.expected[e]
}

func (s *Scenario) expect(e expectation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expected == nil {
		s.expected = map[expectation]bool{}
	}
	s.expected[e] = true
}

type invariant struct {
	name  string
	holds func() bool
}

// Invariant states something that must be true when the scenario ends, whatever
// went wrong in it, such as "at most one mail". It is how the body of a [Sweep]
// or of [Simulate] asserts on its test doubles.
func (s *Scenario) Invariant(name string, holds func() bool) {
	s.mu.Lock()
	s.invariants = append(s.invariants, invariant{name, holds})
	s.mu.Unlock()
	s.trial.afterInvariant(name)
}

// inspect returns the damage that no matcher expected. A trial has run its
// loops to a limit, and also holds handlers to their dependencies.
func (s *Scenario) inspect(trial bool) ([]finding, error) {
	ctx := context.Background()
	tasks := s.log.Tasks(func(t *timeline.Task) bool { return s.mayHaveThrown(t) || t.Looping() || t.Ignored != "" })
	var findings []finding
	for _, task := range tasks {
		if task.Runaway || task.Looping() && !trial {
			findings = append(findings, loopFinding(task))
		}
		if trial && task.Ignored != "" && !slices.Contains(s.config.optional, task.Ignored) {
			findings = append(findings, finding{
				ignored, placeOf(task), fmt.Sprintf("%s was completed although its dependency %q had failed", task.Element, task.Ignored),
				fmt.Sprintf("Return the error from the handler, so that the task is retried. "+
					"If the work is done without it, say so with scenarios.Optional(%q).", task.Ignored),
			})
		}
	}
	throws, err := s.uncaught(ctx, tasks)
	for _, throw := range throws {
		findings = append(findings, s.vanishFinding(ctx, throw))
	}
	s.mu.Lock()
	findings = slices.DeleteFunc(findings, func(f finding) bool {
		return s.expected[expectation{damage: f.damage, instanceID: f.InstanceID, element: f.Element}]
	})
	invariants := s.invariants
	s.mu.Unlock()
	for _, inv := range invariants {
		if !inv.holds() {
			findings = append(findings, s.invariantFinding(inv.name))
		}
	}
	const enough = 3
	return findings[:min(len(findings), enough)], err
}

func placeOf(task timeline.Task) catalog.Place {
	return catalog.Place{DefinitionID: task.DefinitionID, InstanceID: task.InstanceID, Element: task.Element}
}

func loopFinding(task timeline.Task) finding {
	f := finding{damage: looping, Place: placeOf(task)}
	switch {
	case task.Restarted:
		f.what = fmt.Sprintf("the process keeps taking %s away before it has ended, and starting it afresh, so no incident ever comes", task.Element)
		f.remedy = "Make the timer that interrupts it longer than its retries take, or count the rounds in the model and give them a way out."
	case task.Stalls > 0:
		f.what = fmt.Sprintf("%s has failed %d times, and its retries never run out", task.Element, len(task.Waits))
		f.remedy = "The engine never lowers retries: each failure must report one fewer than was fetched."
	case task.Lapses > 0:
		f.what = fmt.Sprintf("%s has been delivered %d times with no outcome", task.Element, task.Deliveries)
		f.remedy = "The engine counts no deliveries, so this never becomes an incident. Report a failure whenever the handler " +
			"fails, panics or hangs or the engine refuses its result, and count crashes in the engine, as package worker does."
	default:
		f.what = fmt.Sprintf("the process keeps coming back to %s without waiting", task.Element)
		f.remedy = "Give the loop in the model a way out: a counter, a timer or a user task."
	}
	return f
}

func (s *Scenario) vanishFinding(ctx context.Context, throw catalog.Throw) finding {
	remedy := "Catch it with an error boundary event or event subprocess, or report a failure instead."
	if catchers, _ := s.models.Catchers(ctx, throw.Place); len(catchers) > 0 {
		remedy = fmt.Sprintf("The model catches only %s there. ", suggest.Quoted(catchers.Codes(), " and ")) + remedy
	}
	return finding{vanished, throw.Place, fmt.Sprintf(
		"nothing caught %s from %s, so the engine silently ended the token", throw.Describe(), throw.Element), remedy}
}

func (s *Scenario) invariantFinding(name string) finding {
	f := finding{damage: broken, what: fmt.Sprintf("the invariant %q is broken", name), remedy: "The timeline shows what led to it."}
	if task, what, times := s.firstRepeat(); times > 0 {
		f.Place = placeOf(task)
		f.remedy = fmt.Sprintf("At %s, %s took effect %d times. No worker can rule that out, since it may die before it reports: "+
			"make the effect idempotent, with task.IdempotencyKey().", task.Element, what, times+1)
	}
	return f
}

// firstRepeat returns the first task whose side effect happened again, and how often beyond once.
func (s *Scenario) firstRepeat() (task timeline.Task, what string, times int) {
	for _, task := range s.log.Tasks(func(t *timeline.Task) bool { return t.Deliveries > 1 }) {
		if what, times := task.Repeated(); times > 0 {
			return task, what, times
		}
	}
	return task, "", 0
}

// explain puts a finding into words, with the story of its instance.
func (s *Scenario) explain(f finding) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s.\n%s\n", f.what, f.remedy)
	if matcher := map[damage]string{looping: "BeLooping", vanished: "HaveVanished"}[f.damage]; matcher != "" && s.trial == nil {
		fmt.Fprintf(&b, "If the spec means to show this, expect it:\n\n\tExpect(p).To(scenarios.%s(%q))\n", matcher, f.Element)
	}
	var p *Instance
	if process := s.models.Deployed(f.DefinitionID); process != nil {
		p = &Instance{s: s, id: f.InstanceID, definitionID: f.DefinitionID, process: process}
	}
	return b.String() + "\n" + s.story(p)
}
