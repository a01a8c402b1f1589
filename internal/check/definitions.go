package check

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/timer"
)

var (
	invalidTimer    = rule{"invalid-timer", Error}
	emptyTopic      = rule{"empty-topic", Warning}
	invalidJobCycle = rule{"invalid-job-cycle", Warning}
)

// checkDefinitions finds what Camunda refuses only as it stores a model that it has parsed.
func (c *checker) checkDefinitions() {
	const longest = 255 // its database's columns
	starts := map[string]*bpmn.Process{}
	for _, p := range c.processes() {
		if max(len(utf16.Encode([]rune(p.ID))), len(utf16.Encode([]rune(p.Name)))) > longest {
			c.report(refused, p.ID, p.Line, fmt.Sprintf("Camunda refuses a process whose id or name is longer than %d characters", longest), "shorten it")
		}
		for _, e := range p.Root.Children {
			if e.Kind != bpmn.StartEvent || e.Trigger() != bpmn.Message || e.Event.Name == nil {
				continue
			}
			name := e.Event.Name.Text
			if other := starts[name]; other != nil && other != p {
				c.report(refused, e.ID, e.Line, fmt.Sprintf("Camunda refuses this: the message %q already starts the process %q", name, other.ID),
					"start each process with a message of its own")
			}
			starts[name] = p
		}
	}
}

// checkTopic finds the empty topic that the Modeler writes until one is typed in.
func (c *checker) checkTopic(e *bpmn.Element) {
	if external := e.External(); external.HasTopic && strings.TrimSpace(external.Topic.Text) == "" {
		c.report(emptyTopic, e.ID, external.Topic.Line, "the topic is empty; Camunda deploys this, and the task waits for a worker of that topic", "set camunda:topic")
	}
}

// anyDay stands for the time at which a timer is set, so that results do not depend on the day of the check.
var anyDay = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// literalTimer returns the timer of e, if its text is known without running the process.
func literalTimer(e *bpmn.Element) *bpmn.TimerDefinition {
	if e.Trigger() != bpmn.Timer || e.Event.Timer == nil || !e.Event.Timer.Expr.IsLiteral() {
		return nil
	}
	return e.Event.Timer
}

func firstDue(t *bpmn.TimerDefinition) (due time.Time, err error) {
	switch t.Kind {
	case bpmn.TimeDate:
		return timer.AtDate(t.Expr.Text, anyDay)
	case bpmn.TimeCycle:
		_, due, err = timer.StartCycle(t.Expr.Text, anyDay)
		return due, err
	default:
		return timer.AfterDuration(t.Expr.Text, anyDay)
	}
}

var timerExamples = [...]string{
	bpmn.TimeDate:     "write a date as in 2030-01-31T09:00:00Z",
	bpmn.TimeDuration: "write a duration as in PT5M or P1DT12H",
	bpmn.TimeCycle:    "write a cycle as in R3/PT5M, or as a cron expression from seconds to weekday, without a year, as in 0 0 9 * * ?",
}

func (c *checker) checkTimer(e *bpmn.Element) {
	t := literalTimer(e)
	if t == nil {
		return
	}
	if _, err := firstDue(t); err != nil {
		consequence := "the process fails when it sets this timer"
		if e.Kind == bpmn.StartEvent && e.Parent.Kind == bpmn.ProcessRoot {
			consequence = "Camunda refuses this"
		}
		c.report(invalidTimer, e.ID, t.Expr.Line, consequence+": "+err.Error(), timerExamples[t.Kind])
	}
}

// checkJobCycle finds a failedJobRetryTimeCycle that Camunda deploys, and then cannot follow.
func (c *checker) checkJobCycle(e *bpmn.Element) {
	cycle := e.JobRetryCycle
	if cycle == nil || !cycle.IsLiteral() {
		return
	}
	retries, readable := timer.ParseRetries(cycle.Text)
	for left := retries.Runs; readable && left > 1 && strings.Contains(cycle.Text, ","); left-- {
		_, err := retries.Due(left, anyDay)
		readable = err == nil
	}
	if !readable {
		c.report(invalidJobCycle, e.Inner().ID, cycle.Line,
			fmt.Sprintf("Camunda cannot read the failedJobRetryTimeCycle %q, so it retries the job without waiting", cycle.Text),
			"write a cycle as in R3/PT5M, R2/P1D or PT5M,PT30M")
	}
}
