package check

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/retrycycle"
)

var (
	invalidCycle     = rule{"invalid-cycle", Error}
	propertyName     = rule{"property-name", Warning}
	propertyIgnored  = rule{"property-ignored", Warning}
	jobRetryCycle    = rule{"job-retry-cycle", Warning}
	jobRetryCycleToo = rule{"job-retry-cycle", Note}
)

const defaultSource = "default"

// retries returns the schedule that the worker would follow for the external task e.
func (c *checker) retries(e *bpmn.Element) Retries {
	var given *bpmn.Property
	for i, p := range e.Properties {
		if p.Name != c.RetryProperty {
			continue
		}
		if given != nil && given.Value != p.Value {
			c.report(propertyIgnored, e.ID, given.Line, fmt.Sprintf("%s is set again on line %d, and only the last one counts", p.Name, p.Line),
				"remove one of them")
		}
		given = &e.Properties[i]
	}
	if given == nil {
		c.checkNearMisses(e)
		return schedule(c.DefaultCycle, defaultSource)
	}
	cycle, err := retrycycle.Parse(given.Value)
	if err != nil {
		c.report(invalidCycle, e.ID, given.Line, given.Name+": "+err.Error(),
			"write a cycle as in R3/PT5M, PT10M or PT5M,PT30M,PT1H; until then the worker uses its default")
		return schedule(c.DefaultCycle, defaultSource)
	}
	return schedule(cycle, given.Name)
}

// checkNearMisses looks for what was meant as the retry property of a task that has none.
func (c *checker) checkNearMisses(e *bpmn.Element) {
	for _, p := range e.Properties {
		if c.resemblesProperty(p.Name) || mentionsRetries(p.Name) && cycleLike.MatchString(p.Value) {
			c.report(propertyName, e.ID, p.Line,
				fmt.Sprintf("the worker reads %s, not %q, so this task gets the default retries", c.RetryProperty, p.Name),
				"rename the property to "+c.RetryProperty)
		}
	}
	for _, input := range e.Inputs {
		if c.resemblesProperty(input.Name) {
			c.report(propertyName, e.ID, input.Line,
				fmt.Sprintf("%q is an input mapping, which the worker does not read, so this task gets the default retries", input.Name),
				"make it an extension property named "+c.RetryProperty)
		}
	}
}

// resemblesProperty allows for letter case, punctuation and a slip or two.
func (c *checker) resemblesProperty(name string) bool {
	got, want := letters(name), letters(c.RetryProperty)
	slips := min(len(want)/5, 2)
	return len(got) <= len(want)+slips && levenshtein.ComputeDistance(got, want) <= slips
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func mentionsRetries(name string) bool { return strings.Contains(strings.ToLower(name), "retr") }

// cycleLike matches the start of what was meant as a cycle, valid or not.
var cycleLike = regexp.MustCompile(`(?i)^\s*(R\d*\s*/|P[T\d])`)

// checkStrayProperty finds the retry property on an element that is no external task.
func (c *checker) checkStrayProperty(e *bpmn.Element) {
	for _, p := range e.Properties {
		if c.resemblesProperty(p.Name) {
			c.report(propertyIgnored, e.ID, p.Line, fmt.Sprintf("%s has no effect on this %s: a worker sees only the properties of its own task", p.Name, e.Kind),
				"move it to each external task that it is meant for")
		}
	}
}

func (c *checker) checkJobRetryCycle(e *bpmn.Element, retries Retries) {
	holders := []*bpmn.Element{e}
	if body := e.Outer(); body != e {
		holders = append(holders, body)
	}
	for _, holder := range holders {
		declared := holder.DeclaredRetryCycle
		if declared == nil {
			continue
		}
		message := "failedJobRetryTimeCycle does not govern the retries of an external task"
		r, remedy := jobRetryCycle, "put the task's cycle in an extension property named "+c.RetryProperty
		switch isAsync, hasCycle := holder.AsyncBefore || holder.AsyncAfter, retries.Source != defaultSource; {
		case isAsync && hasCycle:
			r, remedy = jobRetryCycleToo, "none is needed if that is what you meant; the task's retries follow "+retries.Source
			fallthrough
		case isAsync:
			message += ", only those of its asynchronous job"
		case hasCycle:
			remedy = "remove it; the task's retries follow " + retries.Source
		}
		c.report(r, e.ID, declared.Line, message, remedy)
	}
}
