package core

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/timer"
	"github.com/taskrig/taskrig/internal/value"
)

// A UserTask is work that waits for a person.
type UserTask struct {
	record
	Name, Description, Assignee     *string
	CandidateUsers, CandidateGroups []string
	Priority                        int
	State                           string // "Created" or "Updated"

	CreateTime, DueDate, FollowUpDate, LastUpdated Time

	Activity         *Activity
	Execution        *Execution
	Instance         *Instance
	ActivityInstance *ActivityInstance

	variables variableSet
}

// userTask is the behaviour of a user task.
type userTask struct{ passThrough }

func (userTask) execute(x *Execution) {
	const defaultPriority = 50
	e, details, s := x.engine(), x.at.Model.UserTask, x.here()
	t := e.userTasks.create(e.nextID())
	t.Activity, t.Execution, t.Instance, t.ActivityInstance = x.at, x, x.Instance, x.run
	t.State, t.CreateTime, t.LastUpdated, t.Priority = "Created", e.now, NoTime, defaultPriority
	x.userTask = t

	t.Name, t.Description = s.text(details.Name), s.text(details.Description)
	t.DueDate, t.FollowUpDate = s.date(details.DueDate, "Due date"), s.date(details.FollowUpDate, "Follow up date")
	t.setPriority(&s, details.Priority)
	t.Assignee = s.text(details.Assignee)
	t.CandidateUsers, t.CandidateGroups = s.candidates(details.CandidateUsers), s.candidates(details.CandidateGroups)
	e.storeNullable(t.Name, nameColumn)
	e.storeNullable(t.Description, textColumn)
	e.storeNullable(t.Assignee, nameColumn)
	for _, candidate := range slices.Concat(t.CandidateUsers, t.CandidateGroups) {
		e.store(candidate, nameColumn)
	}

	if t.notify("create") {
		t.recordAssignment()
		if t.Assignee != nil {
			t.notify("assignment")
		}
	}
}

func (s *site) date(source *bpmn.Expr, what string) Time {
	if source == nil {
		return NoTime
	}
	switch date := must(s.eval(source)); {
	case date.IsNull():
		return NoTime
	case date.Kind() == value.Date:
		return TimeOf(date.Time())
	case date.Kind() == value.String:
		return TimeOf(must(timer.AtDate(date.Text(), s.engine.now.Std())))
	}
	fail(engineError("%s expression does not resolve to a Date or Date string: %s", what, source.Text))
	return NoTime
}

func (t *UserTask) setPriority(s *site, source *bpmn.Expr) {
	if source == nil {
		return
	}
	switch priority := must(s.eval(source)); {
	case priority.IsNull():
	case priority.IsNumber():
		t.Priority = int(int32(priority.Int()))
	case priority.Kind() == value.String:
		n, err := strconv.ParseInt(priority.Text(), 10, 32)
		if err != nil {
			fail(engineError("Priority does not resolve to a number: %s", priority))
		}
		t.Priority = int(n)
	default:
		fail(engineError("Priority expression does not resolve to a number: %s", source.Text))
	}
}

var candidateSeparator = regexp.MustCompile(`\s*,\s*`)

func (s *site) candidates(sources []*bpmn.Expr) []string {
	var names []string
	for _, source := range sources {
		result := must(s.eval(source))
		if items, ok := result.Items(); ok {
			for _, item := range items {
				names = append(names, item.String())
			}
			continue
		}
		if result.IsNull() || result.Kind() != value.String {
			fail(engineError("Expression did not resolve to a string or collection of strings"))
		}
		names = append(names, candidateSeparator.Split(result.Text(), -1)...)
	}
	return names
}

func (t *UserTask) edit() *UserTask {
	if !t.dirty {
		t.Instance.engine.userTasks.save(t)
	}
	return t
}

func (t *UserTask) moveTo(x *Execution) {
	t.edit().Execution = x
	for _, v := range t.variables.list {
		v.edit().Execution = x
	}
}

func (t *UserTask) recordAssignment() {
	if r := t.Execution.chronicle(t.Activity); r != nil {
		extras := r.editExtras()
		extras.TaskID, extras.Assignee = t.ID, t.Assignee
	}
}

// notify calls the task listeners for an event. It reports false if one threw an error that sent the token elsewhere.
func (t *UserTask) notify(event string) bool {
	return t.Execution.skipListeners || t.callListeners(t.Activity.Model.UserTask.Listeners, event)
}

func (t *UserTask) callListeners(listeners []*bpmn.Listener, event string) bool {
	for _, listener := range listeners {
		if listener.Event != event {
			continue
		}
		s := t.site(event)
		_, err := s.run(&listener.Implementation)
		if err == nil {
			continue
		}
		uncaught := asError(err)
		if event != "delete" {
			uncaught = attempt(func() { t.Execution.raise(err) })
		}
		if uncaught != nil {
			fail(wrap(uncaught, "ENGINE-03051 There was an exception while invoking the TaskListener. Message: '%s'", uncaught.Message))
		}
		return false
	}
	return true
}

func (t *UserTask) site(event string) site {
	s := t.Execution.site(t.Activity.origin())
	s.event, s.scope = event, &taskScope{t, event}
	return s
}

// cancel removes a task that was not completed.
func (t *UserTask) cancel(skipListeners bool) {
	if !skipListeners {
		t.callListeners(t.Activity.Model.UserTask.Listeners, "delete")
	}
	t.remove()
}

func (t *UserTask) remove() {
	t.edit().gone = true
	t.variables.drop()
	t.Execution.edit().userTask = nil
}
