package core

import (
	"time"

	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/value"
)

// executionScope is an execution as expressions and scripts see it.
type executionScope Execution

func (s *executionScope) Now() time.Time { return s.Instance.engine.now.Std() }

func (s *executionScope) Variable(name string, local bool) (value.Value, bool) {
	return (*Execution)(s).lookUp(name, local).get()
}

func (s *executionScope) VariableNames(local bool) []string {
	var names []string
	for v := range (*Execution)(s).AllVariables(local) {
		names = append(names, v.Name)
	}
	return names
}

func (s *executionScope) SetVariable(name string, v value.Value, local bool) error {
	if local {
		return (*Execution)(s).setLocal(name, v)
	}
	return (*Execution)(s).setVariable(name, v)
}

func (s *executionScope) RemoveVariable(name string, local bool) error {
	(*Execution)(s).lookUp(name, local).delete()
	return nil
}

func (s *executionScope) RewriteVariable(name string, v value.Value) {
	(*Execution)(s).lookUp(name, false).rewrite(v)
}

func (s *executionScope) Object(name string) juel.Object {
	switch {
	case name == "execution":
		return s
	case name == "externalTask" && s.externalTask != nil:
		return (*externalTaskObject)(s.externalTask)
	}
	return nil
}

func (s *executionScope) Property(name string) (value.Value, bool) {
	x, p := (*Execution)(s), s.Instance
	switch name {
	case "id":
		return value.OfString(x.ID.String()), true
	case "parentId":
		if x.parent == nil {
			return value.Value{}, true
		}
		return value.OfString(x.parent.ID.String()), true
	case "businessKey", "processBusinessKey":
		return nullableString(p.BusinessKey), true
	case "rootProcessInstanceId":
		return value.OfString(p.RootInstance.ID.String()), true
	case "currentActivityId", "activityId":
		if x.at == nil {
			return value.Value{}, true
		}
		return value.OfString(x.at.ID), true
	case "currentActivityName":
		if x.at == nil {
			return value.Value{}, true
		}
		return nullableString(x.at.Name), true
	case "currentTransitionId":
		if x.flow == nil {
			return value.Value{}, true
		}
		return value.OfString(x.flow.ID), true
	case "activityInstanceId":
		return nullableString(nonEmpty(p.keyOf(x.run))), true
	case "parentActivityInstanceId":
		return nullableString(nonEmpty(p.keyOf(x.outerRun()))), true
	case "eventName":
		return nullableString(nonEmpty(x.engine().event)), true
	case "canceled":
		return value.OfBoolean(x.phase == canceled), true
	case "processInstance":
		return p.Root.asObject(), true
	case "superExecution":
		if x.parent != nil {
			return value.Value{}, true
		}
		return p.caller.asObject(), true
	}
	return p.property(name)
}

func (s *executionScope) SetProperty(name string, v value.Value) (bool, error) {
	if name != "processBusinessKey" && name != "businessKey" {
		return false, nil
	}
	if name == "businessKey" && s.parent != nil {
		return true, nil // Camunda stores it on the execution, where nothing reads it
	}
	p := s.Instance.edit()
	if p.BusinessKey = nil; !v.IsNull() {
		p.BusinessKey = new(v.String())
	}
	if name == "processBusinessKey" {
		p.HistoricBusinessKey = p.BusinessKey
	}
	p.engine.storeNullable(p.BusinessKey, nameColumn)
	for _, subscription := range p.Subscriptions() {
		subscription.edit() // to be filed under the new key
	}
	return true, nil
}

func (x *Execution) asObject() value.Value {
	if x == nil {
		return value.Value{}
	}
	return juel.OfObject("execution", (*executionScope)(x))
}

// property returns what executions and tasks tell about their process instance.
func (p *Instance) property(name string) (value.Value, bool) {
	switch name {
	case "processInstanceId":
		return value.OfString(p.ID.String()), true
	case "processDefinitionId":
		return value.OfString(p.Definition.ID), true
	case "processDefinitionKey":
		return value.OfString(p.Definition.Key), true
	case "tenantId":
		return nullableString(nonEmpty(p.Tenant)), true
	}
	return value.Value{}, false
}

func nullableString(text *string) value.Value {
	if text == nil {
		return value.Value{}
	}
	return value.OfString(*text)
}

func nullableDate(t Time) value.Value {
	if t == NoTime {
		return value.Value{}
	}
	return value.OfDate(t.Std())
}

// localScope shows an expression only the variables of one execution.
type localScope struct{ *executionScope }

func (s localScope) Variable(name string, _ bool) (value.Value, bool) {
	return s.executionScope.Variable(name, true)
}
func (s localScope) VariableNames(bool) []string { return s.executionScope.VariableNames(true) }
func (localScope) Object(string) juel.Object     { return nil }

// emptyScope is where the expressions of start events are evaluated.
type emptyScope Engine

func (s *emptyScope) Now() time.Time                          { return s.now.Std() }
func (*emptyScope) Variable(string, bool) (value.Value, bool) { return value.Value{}, false }
func (*emptyScope) VariableNames(bool) []string               { return nil }
func (*emptyScope) Object(string) juel.Object                 { return nil }
func (*emptyScope) RewriteVariable(string, value.Value)       {}
func (*emptyScope) RemoveVariable(string, bool) error         { return errNoExecution }
func (*emptyScope) SetVariable(string, value.Value, bool) error {
	return errNoExecution
}

var errNoExecution = engineError("No execution active, no variables can be set")
