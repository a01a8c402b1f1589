package scenarios

import (
	"fmt"
	"maps"
	"runtime/debug"
	"strings"

	"github.com/taskrig/taskrig/internal/timeline"
)

// A script is what a sweep's body has done so far. That of the run without
// faults tells the later runs what is yet to come. They need to know, since an
// assertion on the test's own T cannot be taken back once it has failed.
type script struct {
	steps      int
	invariants []string
	verdicts   []bool          // of this package's matchers
	branches   bool            // it asks a matcher directly, so a fault may lead it to other steps
	outcomes   map[outcome]int // at the end of the body
}

type outcome struct {
	element string
	state   timeline.State
}

func (s *Scenario) outcomes() map[outcome]int {
	counts := map[outcome]int{}
	s.log.Each(func(task *timeline.Task) { counts[outcome{task.Element, task.State}]++ })
	return counts
}

// scripted tells whether a sweep's body is running. A simulation's has no one order.
func (tr *trial) scripted() bool { return tr != nil && tr.seed == 0 && !tr.concluding }

// pastLastStep tells whether a struck body has only assertions and invariants left.
func (tr *trial) pastLastStep() bool {
	return tr.scripted() && tr.struck() && !tr.survey.script.branches && tr.script.steps == tr.survey.script.steps
}

func (tr *trial) unstated() []string {
	all := tr.survey.script.invariants
	return all[min(len(tr.script.invariants), len(all)):]
}

// leaveIfAstray spares the body's closing assertions a run that has left the happy path.
func (tr *trial) leaveIfAstray() {
	if tr.pastLastStep() && len(tr.unstated()) == 0 && (tr.excused || !maps.Equal(tr.s.outcomes(), tr.survey.script.outcomes)) {
		panic(unreachable{})
	}
}

func (tr *trial) afterInvariant(name string) {
	if tr.scripted() {
		tr.script.invariants = append(tr.script.invariants, name)
		tr.leaveIfAstray()
	}
}

// afterMatch returns the verdict to give. While invariants are yet to be stated,
// that is the happy path's, so that the body gets to them.
func (tr *trial) afterMatch(holds bool, err error) (bool, error) {
	if !tr.scripted() {
		return holds, err
	}
	nth := len(tr.script.verdicts)
	tr.script.verdicts = append(tr.script.verdicts, holds)
	if len(tr.faults) == 0 {
		tr.script.branches = tr.script.branches || !isAssertion(string(debug.Stack()))
	} else if happy := tr.survey.script.verdicts; tr.pastLastStep() && len(tr.unstated()) > 0 && nth < len(happy) {
		tr.excused = tr.excused || err != nil || holds != happy[nth]
		return happy[nth], nil
	}
	return holds, err
}

// uncheckedInvariant is the finding of a body that a fault ended before it stated an invariant.
func (tr *trial) uncheckedInvariant() []finding {
	if tr.seed != 0 || len(tr.faults) == 0 || !tr.cutShort || len(tr.unstated()) == 0 {
		return nil
	}
	return []finding{{damage: failed, what: fmt.Sprintf(
		"the fault ended the body before it stated the invariant %q, which therefore went unchecked.\n"+
			"Move s.Invariant up, before the steps that a fault can put out of reach.", tr.unstated()[0])}}
}

// strayAssertion says what to do about an assertion of the body that has failed the test under a fault.
func (tr *trial) strayAssertion() string {
	var b strings.Builder
	b.WriteString("an assertion of this body holds without faults, and failed under " + describe(tr.faults) + ".\n")
	if task, what, times := tr.s.firstRepeat(); times > 0 {
		fmt.Fprintf(&b, "At %s, %s took effect %d times. No worker can rule that out, since it may die before it reports.\n"+
			"If that does harm, make the effect idempotent, with task.IdempotencyKey().\n"+
			"If the assertion is only about the happy path, put this line before it, which ends such a run quietly:\n\n"+
			"\tExpect(p).To(scenarios.HaveBeenDelivered(%[1]q, 1))\n\n", task.Element, what, times+1)
	} else {
		b.WriteString("If it is only about the happy path, put before it a matcher of this package that the fault makes false,\n" +
			"such as Expect(p).To(scenarios.HaveCompleted()), HavePassed or HaveBeenDelivered. That ends such a run quietly.\n")
	}
	b.WriteString("If it must hold under every fault, state it before the first step, so that it is checked in every run:\n\n" +
		"\ts.Invariant(\"at most one mail\", func() bool { ... })\n\n")
	return b.String() + tr.s.Timeline()
}
