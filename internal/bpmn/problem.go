package bpmn

import (
	"fmt"
	"slices"
	"strings"
)

// A Problem is one thing that Camunda objects to in a model.
type Problem struct {
	// These are as Camunda reports them; any but Message may be missing.
	Message      string
	Line, Column int
	Element      string // mainElementId
	ElementIDs   []string

	// At is where a person should look: always a line, and the nearest element with an id.
	At Ref
}

// A RefusalKind tells how Camunda answers a deployment that it refuses.
type RefusalKind uint8

const (
	// Invalid is 400 ParseException (ENGINE-09005), with details.
	Invalid RefusalKind = iota
	// Malformed is 500 ProcessEngineException (ENGINE-09003): not XML, or past a limit.
	Malformed
	// Aborted is 500 ProcessEngineException (ENGINE-01009), as for an expression's syntax.
	Aborted
)

// A Refusal is the error for a model that Camunda would not deploy.
type Refusal struct {
	File     string
	Kind     RefusalKind
	Message  string    // the message of Camunda's answer
	Errors   []Problem // as in the details of that answer
	Warnings []Problem
	// Further holds the errors that Camunda would name only once Errors are
	// mended, as it gives up at the first fault of certain kinds.
	Further []Problem
	// Model is what Read would return; nil if the file is Malformed.
	Model *Model
}

// All returns every error, in the order of their lines.
func (r *Refusal) All() []Problem {
	all := slices.Concat(r.Errors, r.Further)
	slices.SortStableFunc(all, func(a, b Problem) int { return a.At.Line - b.At.Line })
	return all
}

// Error lists every error with its file, line and element.
func (r *Refusal) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Camunda refuses to deploy %s:", r.File)
	for _, p := range r.All() {
		fmt.Fprintf(&text, "\n%s:%d: ", r.File, p.At.Line)
		if p.At.ID != "" {
			text.WriteString(p.At.ID + ": ")
		}
		text.WriteString(p.Message)
	}
	return text.String()
}
