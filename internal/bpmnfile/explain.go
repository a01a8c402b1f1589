package bpmnfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn/schema"
	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

// An UnusableError says why a file holds nothing for Camunda 7 to run.
type UnusableError struct {
	File    string
	Line    int
	Element string
	Reason  string
	Remedy  string
	// NotExecutable is set for sound BPMN that Camunda deploys without yielding a definition.
	NotExecutable bool
}

func (e *UnusableError) Error() string {
	return fmt.Sprintf("%s:%d: %s; %s", e.File, e.Line, e.Reason, e.Remedy)
}

// Explain returns an *UnusableError if text, from Decode, is a Camunda 8 model,
// is not BPMN, or has no executable process. Camunda's own answer to these is
// obscure, or is success. Any other fault is left for bpmn.Parse to name.
func Explain(file string, text []byte) error {
	root, err := xmltree.Parse(text)
	if err != nil {
		return nil //nolint:nilerr // bpmn.Parse reports it
	}
	unusable := func(n *xmltree.Node, reason, remedy string) *UnusableError {
		return &UnusableError{File: file, Line: n.Line, Reason: reason, Remedy: remedy}
	}
	switch {
	case strings.Contains(root.Space, "/spec/DMN/"):
		return unusable(root, "this is a DMN decision, not a BPMN process", "leave it out, and stub the business rule task that calls it")
	case strings.Contains(root.Space, "/spec/CMMN/"):
		return unusable(root, "this is a CMMN case, not a BPMN process", "leave it out, and stub the call activity that starts it")
	case root.Space != schema.Model || root.Local != "definitions":
		return unusable(root, fmt.Sprintf("this is not BPMN 2.0: its root is <%s> in the namespace %q", root.Local, root.Space),
			"export the model as BPMN 2.0 XML")
	case isCamunda8(root):
		return unusable(root, "this is a Camunda 8 (Zeebe) model, and taskrig is for Camunda 7",
			"draw it as a Camunda 7 diagram, with external tasks in place of job types")
	}

	processes := root.Named("process")
	if slices.ContainsFunc(processes, isExecutable) {
		return nil
	}
	e := unusable(root, "the file has no process", "draw one, or leave the file out")
	if len(processes) > 0 {
		id := processes[0].Get("id")
		e = unusable(processes[0], fmt.Sprintf("the process %q is not executable, so Camunda makes no definition of it", id),
			`set isExecutable="true" on it (tick "Executable" in the Modeler)`)
		e.Element = id
	}
	e.NotExecutable = true
	return e
}

func isExecutable(process *xmltree.Node) bool {
	return strings.EqualFold(strings.TrimSpace(process.Get("isExecutable")), "true")
}

// isCamunda8 trusts the Modeler's note of the platform. Without one it looks for
// Zeebe's job types, in a model that has no external task of Camunda 7's.
func isCamunda8(root *xmltree.Node) bool {
	if platform, noted := root.Lookup("http://camunda.org/schema/modeler/1.0", "executionPlatform"); noted {
		return platform == "Camunda Cloud"
	}
	return contains(root, func(n *xmltree.Node) bool { return n.Space == "http://camunda.org/schema/zeebe/1.0" }) &&
		!contains(root, func(n *xmltree.Node) bool { return extensionAttribute(n, "topic") != nil })
}

func contains(n *xmltree.Node, matches func(*xmltree.Node) bool) bool {
	return matches(n) || slices.ContainsFunc(n.Children, func(child *xmltree.Node) bool { return contains(child, matches) })
}
