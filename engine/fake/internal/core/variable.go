package core

import (
	"iter"
	"slices"

	"github.com/taskrig/taskrig/internal/value"
)

// A Var is a name with a value.
type Var struct {
	Name  string
	Value value.Value
}

// Vars are variables on their way into or out of the engine.
type Vars []Var

// A Variable is a stored variable, and its entry in the history.
type Variable struct {
	record
	Name     string
	Value    value.Value
	Instance *Instance

	// Execution holds the variable now, itself or through its user task. It is nil once the scope has ended.
	Execution *Execution
	// ExecutionID is the execution that it was created on, which is what the history tells.
	ExecutionID, TaskID ID
	CreateTime          Time
	Deleted             bool

	followsToken bool // it belongs to a token, and moves with it when the tree changes shape
	lent, lost   bool // see loan
	run          *ActivityInstance
	earlier      *Variable
}

// ActivityInstanceKey returns the activity instance that the history files the variable under, or "".
func (v *Variable) ActivityInstanceKey() string { return v.Instance.keyOf(v.run) }

// LiveActivityInstanceKey returns the activity instance that the variable belongs to now, or "".
func (v *Variable) LiveActivityInstanceKey() string { return v.Instance.keyOf(v.owningRun()) }

func (v *Variable) owningRun() *ActivityInstance {
	if v.followsToken || v.TaskID != 0 {
		return v.Execution.run
	}
	return v.Execution.outerRun()
}

func (v *Variable) edit() *Variable {
	if !v.dirty {
		v.Instance.engine.variables.save(v)
	}
	return v
}

// A variableSet holds the variables of an execution or a user task.
type variableSet struct {
	list   []*Variable
	byName map[string]*Variable // for long lists, built on demand and dropped by a rollback
}

func (s *variableSet) find(name string) *Variable {
	const short = 16
	if len(s.list) <= short {
		for _, v := range s.list {
			if v.Name == name {
				return v
			}
		}
		return nil
	}
	if s.byName == nil {
		s.byName = make(map[string]*Variable, len(s.list))
		for _, v := range s.list {
			s.byName[v.Name] = v
		}
	}
	return s.byName[name]
}

func (s *variableSet) add(v *Variable) {
	s.list = append(s.list, v)
	if s.byName != nil {
		s.byName[v.Name] = v
	}
}

func (s *variableSet) remove(v *Variable) {
	s.list = without(s.list, v)
	delete(s.byName, v.Name)
}

// drop ends the variables with their scope. The history keeps their last values.
func (s *variableSet) drop() {
	for _, v := range s.list {
		v.end()
	}
	*s = variableSet{}
}

func (x *Execution) dropVariables() { x.edit().variables.drop() }

// lookUp finds a variable in the innermost scope that has it, or only in x itself.
func (x *Execution) lookUp(name string, local bool) *Variable {
	for holder := x; holder != nil; holder = holder.parent {
		if v := holder.variables.find(name); v != nil || local {
			return v
		}
	}
	return nil
}

// Variable returns the variable that x sees by that name.
func (x *Execution) Variable(name string) (value.Value, bool) { return x.lookUp(name, false).get() }

// LocalVariable returns a variable of x itself.
func (x *Execution) LocalVariable(name string) (value.Value, bool) { return x.lookUp(name, true).get() }

func (v *Variable) get() (value.Value, bool) {
	if v == nil {
		return value.Value{}, false
	}
	return v.Value, true
}

// AllVariables yields the variables that x sees, or only its own.
func (x *Execution) AllVariables(local bool) iter.Seq[*Variable] {
	return func(yield func(*Variable) bool) {
		hidden := false // whether an inner scope has any variables that might hide others
		for holder := x; holder != nil && (holder == x || !local); holder = holder.parent {
			for _, v := range holder.variables.list {
				if (!hidden || x.lookUp(v.Name, false) == v) && !yield(v) {
					return
				}
			}
			hidden = hidden || len(holder.variables.list) > 0
		}
	}
}

func (x *Execution) Variables() Vars      { return varsOf(x.AllVariables(false)) }
func (x *Execution) LocalVariables() Vars { return varsOf(x.AllVariables(true)) }

func varsOf(variables iter.Seq[*Variable]) Vars {
	var vars Vars
	for v := range variables {
		vars = append(vars, Var{v.Name, v.Value})
	}
	return vars
}

// expireTransients removes the variables that were to last for one command.
func (e *Engine) expireTransients() {
	for _, v := range e.variables.touched {
		if !v.Value.Transient() {
			continue
		}
		if v.Execution != nil {
			v.holder().remove(v)
			v.Execution = nil
			e.expired = append(e.expired, v)
		}
	}
}

// forgetObject makes the next command read an Object in JSON from its text. The type
// name that Camunda has given it can then change it: a list of "a" and 1 becomes one of strings.
func (v *Variable) forgetObject() {
	if v.Value.Kind() != value.Object || v.Value.IsNull() || v.Value.Transient() {
		return
	}
	if info := v.Value.ObjectInfo(); info.Format == value.FormatJSON && v.Value.Deserialized() {
		v.Value = value.OfObject(v.Value.Text(), info)
	}
}

// holder returns the set that v is in, ready for changes.
func (v *Variable) holder() *variableSet {
	if v.TaskID != 0 {
		return &v.Execution.userTask.edit().variables
	}
	return &v.Execution.edit().variables
}

// put returns vars with name set to v.
func (vars Vars) put(name string, v value.Value) Vars {
	if i := slices.IndexFunc(vars, func(other Var) bool { return other.Name == name }); i >= 0 {
		vars[i].Value = v
		return vars
	}
	return append(vars, Var{name, v})
}
