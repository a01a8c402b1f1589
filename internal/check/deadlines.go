package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
)

var (
	earlyTimer    = rule{"early-timer", Warning}
	earlyReminder = rule{"early-timer", Note}
)

// A retrying is an external task with its schedule.
type retrying struct {
	task *bpmn.Element
	Retries
}

// slowestTasks returns, for each scope, the task below it whose retries take
// longest, also in the processes that it calls.
func slowestTasks(tasks []retrying, calls *callGraph) map[*bpmn.Element]*retrying {
	slices.SortStableFunc(tasks, func(a, b retrying) int { return cmp.Compare(b.IncidentAfterSeconds, a.IncidentAfterSeconds) })
	slowest := map[*bpmn.Element]*retrying{}
	for i := range tasks {
		for queue := []*bpmn.Element{tasks[i].task}; len(queue) > 0; queue = queue[1:] {
			scope := queue[0]
			if slowest[scope] != nil {
				continue
			}
			if slowest[scope] = &tasks[i]; interruptsParent(scope) {
				scope = scope.Parent // whose timers ended when it was interrupted
			}
			if scope.Parent != nil {
				queue = append(queue, scope.Parent)
			} else {
				queue = append(queue, calls.callers[scope.Process.ID]...)
			}
		}
	}
	return slowest
}

// checkDeadlines finds timers that fire while a task below them still has retries.
func (c *checker) checkDeadlines(slowest map[*bpmn.Element]*retrying) {
	for _, p := range c.processes() {
		for _, event := range p.Elements {
			if r := slowest[event.Host]; r != nil && r.Count > 0 {
				c.checkDeadline(event, r)
			}
		}
	}
}

func (c *checker) checkDeadline(event *bpmn.Element, r *retrying) {
	t := literalTimer(event)
	if t == nil || t.Kind == bpmn.TimeDate || t.Kind == bpmn.TimeCycle && !isPeriod(t.Expr.Text) {
		return
	}
	due, err := firstDue(t)
	after := due.Sub(anyDay).Seconds()
	if err != nil || after > r.IncidentAfterSeconds {
		return
	}
	task := r.task.ID
	if r.task.Process != event.Process {
		task += " in " + r.task.Process.ID
	}
	message := fmt.Sprintf("this timer fires after %s, but the retries of %s (%s) take %s",
		inWords(after), task, r.Cycle, inWords(r.IncidentAfterSeconds))
	switch {
	case event.Event.Interrupting:
		c.report(earlyTimer, event.ID, event.Line, message+"; it cancels the task, so a lasting failure never becomes an incident",
			"lengthen the timer or shorten the retries, unless the timer is meant to give up on the task")
	case event.Host == r.task.Outer():
		c.report(earlyReminder, event.ID, event.Line, message+"; it does not interrupt them", "none is needed if that is what you meant")
	}
}

// isPeriod tells a cycle such as R3/PT5M from those that follow the calendar.
func isPeriod(cycle string) bool {
	_, period, _ := strings.Cut(cycle, "/")
	return strings.HasPrefix(cycle, "R") && strings.HasPrefix(period, "P") && !strings.Contains(period, "/")
}
