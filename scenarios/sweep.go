package scenarios

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/suggest"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/matrix"
	"github.com/taskrig/taskrig/scenarios/internal/rerun"
)

// caseVariable names the one case of a sweep to run.
const caseVariable = "TASKRIG_CASE"

// A Case is one run of a [Sweep]: one fault at one external task.
type Case struct {
	Task  string // the element's id, or "process:id" if two processes have it
	Fault string // such as "crash-after/passing" or "dependency-error:smtp/lasting"

	// Ending is completed, retried, BPMN error, incident or cancelled; retrying,
	// for a cycle too long to see out; or n/a, if the fault could not strike.
	// In a finding it is LOOP, VANISHED, STUCK, IGNORED, BROKEN or FAILED.
	Ending  string
	Repeats int    // how often a side effect happened again
	Finding string // the whole message; empty if the case is sound
}

// Sweep runs body once to learn its external tasks and fault points, and then
// again for each of them under each fault, passing and lasting, and under each
// BPMN error that the model catches there. It logs the matrix of endings.
//
// The body wires workers to fresh test doubles and drives the happy path. Under
// a fault, each step waits out retries, and a step or a matcher of this package
// that the fault has put out of reach ends the run quietly. What follows the
// last step runs only if every task has ended as it does without faults. What
// must hold in every run belongs in [Scenario.Invariant].
//
// The test fails on an endless loop, a vanished instance, a task stuck with no
// incident, a task completed although its dependency failed (see [Optional]),
// and a broken invariant. Each finding gives the command that reruns it alone.
func Sweep(t T, body func(s *Scenario), options ...Option) []Case {
	t.Helper()
	w := &sweep{t: t, config: configure(options), origin: here(), body: body}
	w.survey = takeSurvey(t, w.config, w.origin, 0, body)
	probes, err := chosen(w.survey.probes, os.Getenv(caseVariable))
	if err != nil {
		t.Fatalf("%v", err)
	}
	cases := make([]Case, 0, len(probes))
	for _, p := range probes {
		if cases = append(cases, w.try(p, len(probes) == 1)); w.stalled {
			break
		}
	}
	table := w.matrix.String()
	if left := len(probes) - len(cases); left > 0 {
		table += fmt.Sprintf("\n%d cases were not tried, as each might stall for as long.\n", left)
	}
	if len(w.survey.unreached) > 0 {
		table += "\nNot swept, as the body does not reach them: " + strings.Join(w.survey.unreached, ", ") + "\n"
	}
	if findings := w.findings(cases); findings != "" {
		t.Errorf("%s\n\n%s", findings, table)
	} else if ginkgo, ok := t.(ginkgoT); ok { // which shows a log only with -ginkgo.v
		ginkgo.AddReportEntryVisibilityAlways(allWell(len(cases)), table)
	} else {
		t.Logf("%s\n\n%s", allWell(len(cases)), table)
	}
	return cases
}

func allWell(cases int) string { return fmt.Sprintf("All %d cases of the sweep end well.", cases) }

type sweep struct {
	t       T
	config  *config
	origin  origin
	body    func(*Scenario)
	survey  *survey
	matrix  matrix.Matrix
	stalled bool
}

func chosen(probes []probe, only string) ([]probe, error) {
	if only == "" {
		return probes, nil
	}
	names := make([]string, len(probes))
	for i, p := range probes {
		names[i] = p.Target + "/" + p.name()
	}
	if i := slices.Index(names, only); i >= 0 {
		return probes[i : i+1], nil
	}
	return nil, fmt.Errorf("%s is %q, and this sweep has no such case%s", caseVariable, only, suggest.Near(only, names))
}

func (w *sweep) try(p probe, alone bool) Case {
	w.t.Helper()
	c := Case{Task: p.Target, Fault: p.name()}
	tr := &trial{survey: w.survey, faults: []faults.Fault{p.Fault}, rerun: func() string { return w.command(c) }}
	var repeated string
	tr.run(w.t, w.config, w.origin, w.body, func() {
		c.Ending = "n/a"
		if strikes := tr.s.log.Strikes(); len(strikes) > 0 {
			c.Ending = tr.ending(tr.s.log.Task(strikes[0].TaskID))
		}
		repeated, c.Repeats = repeats(tr.s.log)
		if len(tr.findings) > 0 {
			c.Ending = string(tr.findings[0].damage)
			c.Finding = fmt.Sprintf("%s: %s under %s: %s\n\nRerun this case:\n\n\t%s", c.Ending, c.Task, c.Fault, tr.explain(), w.command(c))
		} else if alone {
			w.t.Logf("%s", tr.s.Timeline())
		}
		w.publish(tr.s, c)
		w.stalled = tr.s.trouble.stalled.Load()
	})
	w.matrix.Add(matrix.Cell{Task: c.Task, Fault: p.Name(), Lasting: p.lasting, Ending: c.Ending, Repeats: c.Repeats, Repeated: repeated})
	return c
}

// repeats returns the side effect that happened again most often.
func repeats(log *timeline.Log) (what string, total int) {
	most := 0
	for _, task := range log.Tasks(func(t *timeline.Task) bool { return t.Deliveries > 1 }) {
		effect, times := task.Repeated()
		if total += times; times > most {
			what, most = effect, times
		}
	}
	return what, total
}

func (w *sweep) command(c Case) string {
	return rerun.Command(w.t, caseVariable, c.Task+"/"+c.Fault)
}

// ginkgoT is the part of GinkgoT() that adds to Ginkgo's report.
type ginkgoT interface {
	AddReportEntryVisibilityAlways(name string, args ...any)
	AddReportEntryVisibilityFailureOrVerbose(name string, args ...any)
}

func (w *sweep) publish(s *Scenario, c Case) {
	name := c.Task + "/" + c.Fault
	if ginkgo, ok := w.t.(ginkgoT); ok {
		ginkgo.AddReportEntryVisibilityFailureOrVerbose(name + ": " + matrix.Cell{Ending: c.Ending, Repeats: c.Repeats}.String())
	}
	if !report.Wanted() {
		return
	}
	var failure error
	if c.Finding != "" {
		failure = errors.New(c.Finding)
	}
	if err := s.addToReport(name, failure, &report.Case{
		Sweep: w.t.Name(), Task: c.Task, Fault: c.Fault, Ending: c.Ending, Repeats: c.Repeats, Rerun: w.command(c),
	}); err != nil {
		w.t.Fatalf("%v", err)
	}
}

// findings tells the first few in full. One mistake tends to show under many faults.
func (w *sweep) findings(cases []Case) string {
	const inFull = 10
	var full, brief []string
	for _, c := range cases {
		switch {
		case c.Finding == "":
		case len(full) < inFull:
			full = append(full, c.Finding)
		default:
			headline, _, _ := strings.Cut(c.Finding, "\n")
			brief = append(brief, headline+"\n\t"+w.command(c))
		}
	}
	if len(full) == 0 {
		return ""
	}
	return fmt.Sprintf("%d of the sweep's %d cases end badly.\n\n%s", len(full)+len(brief), len(cases), strings.Join(append(full, brief...), "\n\n"))
}
