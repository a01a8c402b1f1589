package check

import (
	"errors"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

var (
	unreadable    = rule{"unreadable", Error}
	mislabelled   = rule{"encoding", Warning}
	notCamunda7   = rule{"not-camunda-7", Error}
	notExecutable = rule{"not-executable", Warning}
	refused       = rule{"refused", Error}
	noTimeToLive  = rule{"history-time-to-live", Error}
	engineWarning = rule{"engine-warning", Note}
)

// read parses a file, and reports whatever keeps it from being deployed.
func read(file bpmnfile.File, options *Options) *checker {
	c := &checker{File: File{Path: file.Path, Tasks: []Task{}, Findings: []Finding{}}, Options: options}
	text, err := bpmnfile.Decode(file.Data)
	if fault, ok := errors.AsType[*bpmnfile.EncodingError](err); ok {
		c.report(unreadable, "", fault.Line, fault.Reason, fault.Remedy)
		return c
	}
	if bpmnfile.Mislabelled(file.Data) {
		c.report(mislabelled, "", 1, "the file is not in the encoding that it declares; taskrig reads it, but Camunda would refuse it",
			`save it as UTF-8, with encoding="UTF-8" on the first line`)
	}

	model, err := bpmn.Parse(file.Path, text, bpmn.Options{CheckExpression: c.exprs.compile})
	var problems []bpmn.Problem
	if refusal, ok := errors.AsType[*bpmn.Refusal](err); ok {
		if refusal.Kind == bpmn.Malformed {
			at := refusal.Errors[0]
			c.report(unreadable, at.At.ID, at.At.Line, at.Message, "mend the XML, or save the model again from the Modeler")
			return c
		}
		model, problems = refusal.Model, refusal.All()
	}
	if unusable, ok := errors.AsType[*bpmnfile.UnusableError](bpmnfile.Explain(model)); ok {
		if !unusable.NotExecutable {
			c.report(notCamunda7, unusable.Element, unusable.Line, unusable.Reason, unusable.Remedy)
			return c
		}
		c.report(notExecutable, unusable.Element, unusable.Line, unusable.Reason, unusable.Remedy)
	}
	c.model = model
	for _, p := range problems {
		c.reportRefusal(p)
	}
	for _, p := range model.Warnings {
		c.report(engineWarning, p.At.ID, p.At.Line, "Camunda warns: "+p.Message, remedyFor(p.Message))
	}
	return c
}

func (c *checker) reportRefusal(p bpmn.Problem) {
	switch code, _, _ := strings.Cut(p.Message, " "); code {
	case "ENGINE-12018":
		if !c.EngineTimeToLive {
			c.report(noTimeToLive, p.At.ID, p.At.Line,
				"Camunda refuses a process without a historyTimeToLive, unless the engine has a default (ENGINE-12018)",
				`set camunda:historyTimeToLive="30" on the process ("History cleanup" in the Modeler)`)
		}
	case "cvc-attribute.3:", "cvc-type.3.1.3:": // each only repeats the error before it
	default:
		c.report(refused, p.At.ID, p.At.Line, "Camunda refuses this: "+strings.TrimSpace(withoutNamespaces.Replace(p.Message)), remedyFor(p.Message))
	}
}

// withoutNamespaces makes the validator's lists of elements fit on a line.
var withoutNamespaces = strings.NewReplacer(
	`"http://www.omg.org/spec/BPMN/20100524/MODEL":`, "", `"http://www.omg.org/spec/BPMN/20100524/DI":`, "",
	`"http://www.omg.org/spec/DD/20100524/DI":`, "", `"http://www.omg.org/spec/DD/20100524/DC":`, "",
)
