package scaffold

import (
	"cmp"
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/check"
	"github.com/taskrig/taskrig/internal/scaffold/happypath"
)

// A spec is the happy path and the sweep of one process.
type spec struct {
	Title     string
	Files     string   // the arguments of Deploy
	Lines     []string // of the happy path
	Pending   bool     // it cannot pass yet
	Completes bool
	Sweeps    bool // it has external tasks to sweep
}

func (p *project) addSpec(home string, goal happypath.Goal, path happypath.Path) {
	process := goal.Process
	s := spec{Title: strconv.Quote(oneLine(cmp.Or(process.Name, process.ID))), Completes: path.Completed}
	var files []string
	for _, model := range goal.Models {
		files = append(files, strconv.Quote(relativePath(home, model.File)))
	}
	s.Files = strings.Join(files, ", ")
	s.Lines = append(p.stubs(goal, path), "")
	s.Sweeps = path.Tasks > 0
	s.Pending = len(path.Steps) == 0 || path.Broken || !path.Completed && len(path.Waiting) == 0

	steps := path.Steps
	if len(steps) == 0 {
		steps = []happypath.Step{{Action: happypath.Start, Name: process.ID}}
	}
	for _, step := range steps {
		s.Lines = append(s.Lines, p.step(process, step))
	}
	if refusal, ok := refusalOf(goal, path); ok {
		s.Lines = append(s.Lines, "// TODO: mend the model: "+refusal)
		p.notes = append(p.notes, "mend "+refusal)
	} else if !path.Completed {
		problem := oneLine(path.Problem)
		s.Lines = append(s.Lines, "// TODO: lead the process to its end. The search stopped because "+problem)
		p.notes = append(p.notes, fmt.Sprintf("finish the happy path of %s: %s", process.ID, problem))
	}
	s.Lines = append(s.Lines, "")
	s.Lines = append(s.Lines, p.assertions(path, s.Pending)...)
	p.Specs = append(p.Specs, s)
}

// refusalOf explains a process that could not even start by the first error that check finds.
func refusalOf(goal happypath.Goal, path happypath.Path) (string, bool) {
	if len(path.Steps) > 0 {
		return "", false
	}
	for i, resource := range goal.Resources {
		report := check.Files([]bpmnfile.File{{Path: goal.Models[i].File, Data: resource.Content}}, check.Options{})
		for _, f := range report.Files[0].Findings {
			if f.Severity == check.Error {
				return fmt.Sprintf("%s:%d: %s; %s", oneLine(filepath.Base(f.File)), f.Line, oneLine(f.Message), oneLine(f.Remedy)), true
			}
		}
	}
	return "", false
}

func relativePath(home, file string) string {
	file = filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file))
	if relative, err := filepath.Rel(home, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// stubs covers all that needs one, also off the happy path, where a sweep may lead.
func (p *project) stubs(goal happypath.Goal, path happypath.Path) []string {
	needs := map[string]string{}
	for id := range path.Stubs {
		needs[id] = ""
	}
	calls := slices.ContainsFunc(goal.Process.Elements, func(e *bpmn.Element) bool { return e.Call != nil })
	for _, stub := range check.Stubs(goal.Models...) {
		if calls || stub.Process == goal.Process.ID {
			needs[stub.Element] = " // " + oneLine(stub.What+" "+stub.Name)
		}
	}
	var lines, idle []string
	for _, id := range slices.Sorted(maps.Keys(needs)) {
		sets := pairs(path.Stubs[id].Sets, "call.Set(%s, %s)")
		if result := path.Stubs[id].Result; result != nil {
			sets = append(sets, "call.Return("+literal(result)+")")
		}
		if len(sets) > 0 {
			lines = append(lines, "s.Stub("+p.elements.ref(id)+", func(call *fake.Call) error {"+needs[id], strings.Join(sets, "\n"), "return nil", "})")
		} else {
			idle = append(idle, id)
		}
	}
	const doNothing, few = ", func(*fake.Call) error { return nil })", 3
	if len(idle) <= few {
		for _, id := range idle {
			lines = append(lines, "s.Stub("+p.elements.ref(id)+doNothing+needs[id])
		}
		return lines
	}
	lines = append(lines, "for _, element := range []string{")
	for _, id := range idle {
		lines = append(lines, p.elements.ref(id)+","+needs[id])
	}
	return append(lines, "} {", "s.Stub(element"+doNothing, "}")
}

func (p *project) step(process *bpmn.Process, step happypath.Step) string {
	instance, vars := "p", literal(step.Vars)
	for _, call := range step.Via {
		instance += ".Called(" + p.elements.ref(call) + ")"
	}
	switch step.Action {
	case happypath.Start:
		return fmt.Sprintf("p := s.Start(%s, %s)", p.processes.ref(process.ID), vars)
	case happypath.StartAt:
		return fmt.Sprintf("p := s.Start(%s, %s, scenarios.Before(%s))", p.processes.ref(process.ID), vars, p.elements.ref(step.Name))
	case happypath.StartByMessage:
		return fmt.Sprintf("p := s.Message(%s, %s)", p.messages.ref(step.Name), vars)
	case happypath.CompleteUserTask:
		return fmt.Sprintf("%s.CompleteUserTask(%s, %s)", instance, p.elements.ref(step.Name), vars)
	case happypath.Message:
		return fmt.Sprintf("%s.Message(%s, %s)", instance, p.messages.ref(step.Name), vars)
	case happypath.Signal:
		return fmt.Sprintf("s.Signal(%s, %s)", p.signals.ref(step.Name), vars)
	case happypath.SetVariables:
		return fmt.Sprintf("%s.SetVariables(%s)", instance, vars)
	case happypath.Advance:
		return "s.Advance(" + durationLiteral(step.Wait) + ")"
	default:
		return "s.AdvanceToNextTimer()"
	}
}

func (p *project) assertions(path happypath.Path, pending bool) []string {
	expect := func(matcher string, elements ...string) string {
		for i, id := range elements {
			elements[i] = p.elements.ref(id)
		}
		return fmt.Sprintf("Expect(p).To(scenarios.%s(%s))", matcher, strings.Join(elements, ", "))
	}
	switch {
	case !path.Completed && !pending:
		return []string{expect("BeWaitingAt", path.Waiting...)}
	case path.Completed && path.End != "":
		return []string{expect("HavePassed", path.End), expect("HaveCompleted")}
	}
	return []string{expect("HaveCompleted")}
}

// mentions reports whether Go source has the identifier, outside its strings and comments.
func mentions(lines []string, identifier string) bool {
	source := []byte(strings.Join(lines, "\n"))
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for {
		if _, kind, text := s.Scan(); kind == token.EOF || kind == token.IDENT && text == identifier {
			return kind != token.EOF
		}
	}
}
