package scenarios

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/timeline"
)

// A trial is one run of a sweep's or a simulation's body. It bends the steps of
// its scenario: they wait out retries, and give up quietly when a fault has made
// them impossible. A nil trial, as in an ordinary scenario, bends nothing.
type trial struct {
	s      *Scenario
	survey *survey
	faults []faults.Fault // none in the run that fills the survey
	seed   uint64         // if not 0, orders events within an instant

	rerun func() string // the command that plays it again

	script     script
	excused    bool // a matcher has given way
	cutShort   bool // the body did not reach its end
	concluding bool // the body is over

	journey  *journey          // of a simulation, the one that is running
	roots    map[string]string // instance id to that of its outermost caller
	findings []finding
}

func (tr *trial) struck() bool {
	return tr != nil && len(tr.faults) > 0 && len(tr.s.log.Strikes()) > 0
}

// leaveIfStruck ends the body, as it cannot go on and a fault accounts for that.
func (tr *trial) leaveIfStruck() {
	if tr.struck() && !tr.concluding {
		panic(unreachable{})
	}
}

// divert keeps a matcher's error from failing the whole sweep.
func (tr *trial) divert(err error) error {
	if tr != nil && len(tr.faults) > 0 {
		panic(abort{err.Error()})
	}
	return err
}

func (tr *trial) afterStep(p *Instance) {
	if tr == nil || tr.concluding {
		return
	}
	tr.script.steps++
	if len(tr.faults) == 0 {
		tr.survey.noteUnfetched(tr)
	}
	switch {
	case tr.journey != nil:
		tr.journey.await(p)
	case tr.struck():
		if tr.outlast(nil); len(tr.findings) > 0 || tr.s.log.Halted() {
			panic(unreachable{})
		}
		tr.leaveIfAstray()
	}
}

// sleep reports whether it has let time pass until end, by giving other journeys their turn.
func (tr *trial) sleep(end time.Time) bool {
	if tr == nil || tr.journey == nil {
		return false
	}
	tr.journey.sleep(end)
	return true
}

// run plays the body under the trial's faults and gathers the findings. The
// scenario is then given to review, and closed.
func (tr *trial) run(t T, config *config, at origin, body func(*Scenario), review func()) {
	t.Helper()
	s := &Scenario{t: t, config: config, origin: at, trial: tr}
	if tr.s = s; len(tr.faults) > 0 {
		s.t = trialT{t}
	}
	s.orphans.open.Store(len(tr.faults) == 0 || tr.survey.orphans)
	err := s.open(tr.limits())
	if s.session != nil {
		defer func() {
			if err := s.shutDown(); err != nil && !t.Failed() {
				t.Errorf("after %v: %v", tr.faults, err)
			}
		}()
	}
	for i := 0; err == nil && i < len(tr.faults); i++ {
		err = s.faults.Add(tr.faults[i])
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	if len(tr.faults) == 0 {
		body(s)
		tr.script.outcomes = s.outcomes()
		s.t = trialT{t}
		tr.guard(tr.conclude)
	} else {
		tr.playStruck(t, body)
	}
	review()
}

// playStruck explains an assertion of the body that fails the test by itself, and goes no further then.
func (tr *trial) playStruck(t T, body func(*Scenario)) {
	t.Helper()
	_, alwaysPanics := t.(ginkgoT)
	sound, returned := !alwaysPanics && !t.Failed(), false
	defer func() {
		if !returned || sound && t.Failed() {
			tr.concluding = true
			t.Helper()
			t.Logf("\n%v: %s\n\nTo see it again:\n\n\t%s", tr.s.origin, tr.strayAssertion(), tr.rerun())
			if returned {
				t.Fatalf("no more faults were tried")
			}
		}
	}()
	tr.guard(func() {
		tr.cutShort = true
		tr.excuse(func() {
			body(tr.s)
			tr.cutShort = false
		})
		tr.conclude()
	})
	returned = true
}

func describe(plan []faults.Fault) string {
	names := make([]string, len(plan))
	for i, f := range plan {
		names[i] = f.String()
	}
	return strings.Join(names, "; ")
}

// limits are far beyond what any crash budget or retry cycle of the survey's run would need.
func (tr *trial) limits() timeline.Limits {
	if len(tr.faults) == 0 {
		return patientLimits
	}
	return timeline.Limits{Lapses: 25, Stalls: 25, Strikes: 200*len(tr.faults) + 20*tr.survey.deliveries}
}

// conclude lets every task come to its end, and judges the endings.
func (tr *trial) conclude() {
	s := tr.s
	tr.concluding = true
	s.startCrew()
	if len(tr.findings) == 0 {
		tr.outlast(nil)
	}
	findings, err := s.inspect(true)
	deadlocks, err2 := tr.deadlocks()
	incidents, err3 := tr.unprovokedIncident()
	if tr.findings = slices.Concat(findings, tr.findings, deadlocks, incidents); len(tr.findings) == 0 {
		tr.findings = tr.uncheckedInvariant()
	}
	tr.insist(errors.Join(err, err2, err3))
}

// insist fails the run for an error that no fault accounts for.
func (tr *trial) insist(err error) {
	if err = errors.Join(tr.s.takeTrouble(), err); err != nil {
		tr.s.t.Helper()
		tr.s.fail(nil, err)
	}
}

// explain puts the findings into words. Call it before the scenario is closed.
func (tr *trial) explain() string {
	first := tr.findings[0]
	if first.damage == failed && first.remedy == "" {
		return first.what
	}
	lines := []string{tr.s.explain(first)}
	for _, f := range tr.findings[1:] {
		lines = append(lines, "Also, "+f.what+".")
	}
	return strings.Join(lines, "\n")
}

// ending says in a word or two what became of a task.
func (tr *trial) ending(task timeline.Task) string {
	switch {
	case task.State == timeline.Incident:
		return "incident"
	case task.State == timeline.Raised:
		return "BPMN error"
	case task.State == timeline.Completed && len(task.Waits) > 0:
		return "retried"
	case task.State == timeline.Completed:
		return "completed"
	case tr.s.log.Halted():
		return "retrying"
	}
	return "cancelled"
}
