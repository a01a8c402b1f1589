package bpmn

import (
	"cmp"
	"fmt"
	"strings"
)

// maxProblems bounds the errors, and the warnings, that one model can yield.
const maxProblems = 1000

// A verdict collects what is wrong with a model. Camunda gives up at some
// faults; the builder goes on, and the verdict remembers where that was.
type verdict struct {
	errors, warnings []Problem
	gaveUp           *cutoff
}

// A cutoff is the state of a verdict when Camunda would have given up.
type cutoff struct {
	errors, warnings int
	cause            string // of ENGINE-01009, which is the answer if there were no errors
}

// fail records an error at n, which concerns the elements with the given ids.
func (v *verdict) fail(n *node, message string, ids ...string) {
	v.errors = appendProblem(v.errors, problemAt(n, message, ids))
}

// failTimes records an error that Camunda repeats, as for each of several rivals.
func (v *verdict) failTimes(times int, n *node, message string, ids ...string) {
	for range min(times, maxProblems-len(v.errors)) {
		v.fail(n, message, ids...)
	}
}

// failAndGiveUp records an error after which Camunda reads no further.
func (v *verdict) failAndGiveUp(n *node, message string, ids ...string) {
	v.fail(n, message, ids...)
	v.giveUp("")
}

// abort records a fault that Camunda meets as an exception with the given cause.
func (v *verdict) abort(n *node, cause string) {
	v.abortExplained(n, cause, cause)
}

// abortExplained is abort for a cause that would tell a person nothing.
func (v *verdict) abortExplained(n *node, cause, explanation string) {
	v.giveUp(cause)
	v.fail(n, explanation)
}

// nullIn words Java's exception for a call on the null that a method of Camunda's returned.
func nullIn(call, method string) string {
	return `Cannot invoke "` + call + `" because the return value of "org.camunda.bpm.engine.` + method + `" is null`
}

func (v *verdict) giveUp(cause string) {
	if v.gaveUp == nil {
		v.gaveUp = &cutoff{len(v.errors), len(v.warnings), cause}
	}
}

func (v *verdict) warn(n *node, message string, ids ...string) {
	v.warnings = appendProblem(v.warnings, problemAt(n, message, ids))
}

func appendProblem(problems []Problem, p Problem) []Problem {
	if len(problems) == maxProblems {
		return problems
	}
	return append(problems, p)
}

func problemAt(n *node, message string, ids []string) Problem {
	p := Problem{Message: message, Line: n.Opened.Line, Column: n.Opened.Column, Element: n.Get("id")}
	if p.Element != "" {
		p.ElementIDs = []string{p.Element}
	}
	for _, id := range ids {
		if id != "" {
			p.ElementIDs = append(p.ElementIDs, id)
		}
	}
	if len(ids) > 0 {
		p.Element = ids[0]
	}
	p.At = Ref{cmp.Or(p.Element, nearestID(n)), n.Line}
	return p
}

// problemIn is a problem of the finished graph, to which Camunda gives no position.
func problemIn(line int, message string, ids ...string) Problem {
	return problemAt(&node{Line: line}, message, ids)
}

func nearestID(n *node) string {
	for ; n != nil && n.Parent != nil; n = n.Parent {
		if id := n.Get("id"); id != "" {
			return id
		}
	}
	return ""
}

// refusal returns Camunda's answer, or nil if the model deploys.
func (v *verdict) refusal(file string) *Refusal {
	if len(v.errors) == 0 {
		return nil
	}
	cut := cmp.Or(v.gaveUp, &cutoff{errors: len(v.errors), warnings: len(v.warnings)})
	if cut.errors == 0 {
		return &Refusal{
			File: file, Kind: Aborted, Errors: v.errors[:1], Further: v.errors[1:], Warnings: v.warnings,
			Message: "ENGINE-01009 Error while parsing process. " + cut.cause + ".",
		}
	}
	r := &Refusal{File: file, Errors: v.errors[:cut.errors], Further: v.errors[cut.errors:], Warnings: v.warnings[:cut.warnings]}
	var message strings.Builder
	message.WriteString("ENGINE-09005 Could not parse BPMN process. Errors: ")
	for _, p := range r.Errors {
		fmt.Fprintf(&message, "\n* %s | resource %s", p.Message, file)
		if p.Line > 0 {
			fmt.Fprintf(&message, " | line %d | column %d", p.Line, p.Column)
		}
	}
	r.Message = message.String()
	return r
}
