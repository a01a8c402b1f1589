package bpmnfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmn/schema"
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

// Explain returns an *UnusableError if a model is for Camunda 8, is not BPMN, or
// has no executable process. Camunda's own answer to these is obscure, or is success.
func Explain(m *bpmn.Model) error {
	e := &UnusableError{File: m.File, Line: m.Document.Line}
	switch root := m.Document; {
	case strings.Contains(root.Namespace, "/spec/DMN/"):
		e.Reason, e.Remedy = "this is a DMN decision, not a BPMN process", "leave it out, and stub the business rule task that calls it"
	case strings.Contains(root.Namespace, "/spec/CMMN/"):
		e.Reason, e.Remedy = "this is a CMMN case, not a BPMN process", "leave it out, and stub the call activity that starts it"
	case root.Namespace != schema.Model || root.Tag != "definitions":
		e.Reason = fmt.Sprintf("this is not BPMN 2.0: its root is <%s> in the namespace %q", root.Tag, root.Namespace)
		e.Remedy = "export the model as BPMN 2.0 XML"
	case isCamunda8(m):
		e.Reason = "this is a Camunda 8 (Zeebe) model, and taskrig is for Camunda 7"
		e.Remedy = "draw it as a Camunda 7 diagram, with external tasks in place of job types"
	case len(m.Processes) > 0:
		return nil
	case len(m.NotExecutable) == 0:
		e.Reason, e.Remedy, e.NotExecutable = "the file has no process", "draw one, or leave the file out", true
	default:
		e.Element, e.Line, e.NotExecutable = m.NotExecutable[0].ID, m.NotExecutable[0].Line, true
		e.Reason = fmt.Sprintf("the process %q is not executable, so Camunda makes no definition of it", e.Element)
		e.Remedy = `set isExecutable="true" on it (tick "Executable" in the Modeler)`
	}
	return e
}

// isCamunda8 spares a model that is being migrated, and still has an implementation for Camunda 7.
func isCamunda8(m *bpmn.Model) bool {
	for _, p := range m.Processes {
		if slices.ContainsFunc(p.Elements, func(e *bpmn.Element) bool { return e.Implementation != nil && e.Kind != bpmn.ScriptTask }) {
			return false
		}
	}
	return m.Document.Platform == "Camunda Cloud" || m.Document.Platform == "" && m.Document.UsesZeebe
}
