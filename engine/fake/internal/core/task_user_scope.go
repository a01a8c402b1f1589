package core

import (
	"slices"
	"time"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/value"
)

// LocalVariables returns the variables of the task itself.
func (t *UserTask) LocalVariables() Vars { return varsOf(slices.Values(t.variables.list)) }

// Variables returns the variables that the task sees.
func (t *UserTask) Variables() Vars {
	vars := t.Execution.Variables()
	for _, v := range t.variables.list {
		vars = vars.put(v.Name, v.Value)
	}
	return vars
}

// FormKey evaluates the task's camunda:formKey, as Camunda does each time a task is read.
func (t *UserTask) FormKey() (*string, error) {
	return t.formText(func(form *bpmn.Form) *bpmn.Expr { return form.Key })
}

// FormRef evaluates the task's camunda:formRef and its version.
func (t *UserTask) FormRef() (key, version *string, err error) {
	if key, err = t.formText(func(form *bpmn.Form) *bpmn.Expr { return form.Ref }); err == nil {
		version, err = t.formText(func(form *bpmn.Form) *bpmn.Expr { return form.RefVersion })
	}
	return key, version, err
}

func (t *UserTask) formText(part func(*bpmn.Form) *bpmn.Expr) (text *string, err error) {
	form, e := t.Activity.Model.Form, t.Instance.engine
	if form == nil || part(form) == nil {
		return nil, nil
	}
	err = e.do(e.now, func() {
		s := t.site("")
		text = s.text(part(form))
	})
	return text, err
}

// taskScope is a user task as its listeners see it.
type taskScope struct {
	task  *UserTask
	event string
}

func (s *taskScope) execution() *executionScope { return (*executionScope)(s.task.Execution) }
func (s *taskScope) Now() time.Time             { return s.execution().Now() }

func (s *taskScope) lookUp(name string, local bool) *Variable {
	if v := s.task.variables.find(name); v != nil || local {
		return v
	}
	return s.task.Execution.lookUp(name, false)
}

func (s *taskScope) Variable(name string, local bool) (value.Value, bool) {
	return s.lookUp(name, local).get()
}

func (s *taskScope) VariableNames(local bool) []string {
	vars := s.task.LocalVariables()
	if !local {
		vars = s.task.Variables()
	}
	names := make([]string, len(vars))
	for i, v := range vars {
		names[i] = v.Name
	}
	return names
}

func (s *taskScope) SetVariable(name string, v value.Value, local bool) error {
	if existing := s.task.variables.find(name); existing != nil {
		return existing.update(v)
	}
	if !local {
		return s.task.Execution.setVariable(name, v)
	}
	s.task.Execution.createVariable(name, v, s.task.ID)
	return nil
}

func (s *taskScope) RemoveVariable(name string, local bool) error {
	s.lookUp(name, local).delete()
	return nil
}

func (s *taskScope) RewriteVariable(name string, v value.Value) { s.lookUp(name, false).rewrite(v) }

func (s *taskScope) Object(name string) juel.Object {
	switch name {
	case "task":
		return s
	case "execution":
		return s.execution()
	}
	return nil
}

func (s *taskScope) Property(name string) (value.Value, bool) {
	t := s.task
	switch name {
	case "id":
		return value.OfString(t.ID.String()), true
	case "name":
		return nullableString(t.Name), true
	case "description":
		return nullableString(t.Description), true
	case "assignee":
		return nullableString(t.Assignee), true
	case "priority":
		return value.OfInteger(int32(t.Priority)), true
	case "createTime":
		return nullableDate(t.CreateTime), true
	case "dueDate":
		return nullableDate(t.DueDate), true
	case "followUpDate":
		return nullableDate(t.FollowUpDate), true
	case "taskDefinitionKey":
		return value.OfString(t.Activity.ID), true
	case "eventName":
		return nullableString(nonEmpty(s.event)), true
	case "executionId":
		return value.OfString(t.Execution.ID.String()), true
	case "execution":
		return t.Execution.asObject(), true
	}
	return t.Instance.property(name)
}

func (s *taskScope) SetProperty(name string, v value.Value) (bool, error) {
	t := s.task.edit()
	var text *string
	date := NoTime
	if !v.IsNull() {
		text, date = new(v.String()), Time(v.Int())
	}
	switch name {
	case "name":
		t.Name = text
	case "description":
		t.Description = text
	case "assignee":
		t.Assignee = text
	case "priority":
		t.Priority = int(int32(v.Int()))
	case "dueDate":
		t.DueDate = date
	case "followUpDate":
		t.FollowUpDate = date
	default:
		return false, nil
	}
	return true, nil
}
