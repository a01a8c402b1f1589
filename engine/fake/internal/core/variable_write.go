package core

import (
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/internal/javahash"
	"github.com/taskrig/taskrig/internal/value"
)

// ModifyVariables sets and then removes variables as seen from an execution, or only on it if local.
func (e *Engine) ModifyVariables(now Time, executionID string, local bool, set Vars, remove []string) error {
	return e.changeVariables(now, func() {
		x := e.executions.get(ParseID(executionID))
		if x == nil {
			fail(exception(NullValue, "execution %s doesn't exist: execution is null", executionID))
		}
		x.setVariables(admit(set), local)
		x.settle()
		for _, name := range remove {
			x.lookUp(name, local).delete()
		}
		x.settle()
	})
}

// changeVariables runs a command whose only purpose is variables, where Camunda explains an overflow.
func (e *Engine) changeVariables(now Time, body func()) error {
	err := e.do(now, body)
	if errors.Is(err, errTooLong) {
		return exception(BadUserRequest, "Variable value is too long")
	}
	return err
}

// admit refuses the values that Camunda does not take from a client.
func admit(vars Vars) Vars {
	for _, v := range vars {
		if v.Value.Kind() != value.Object {
			continue
		}
		switch info := v.Value.ObjectInfo(); {
		case info.Format == value.FormatJava && !v.Value.Deserialized():
			fail(engineError("ENGINE-17007 Cannot set variable with name %s. Java serialization format is prohibited", v.Name))
		case info.Format != value.FormatJSON && info.Format != value.FormatJava && info.Format != "application/xml":
			fail(engineError("Cannot find serializer for value '%s'.", describeObject(v.Value)))
		case info.TypeName == "" && !v.Value.IsNull():
			fail(engineError("Cannot write serialized value for variable '%s': no 'objectTypeName' provided for non-null value.", v.Name))
		}
	}
	return vars
}

func describeObject(v value.Value) string {
	info, size := v.ObjectInfo(), "null"
	if !v.IsNull() {
		size = fmt.Sprint(value.Length(v.Text()), " chars")
	}
	return fmt.Sprintf("ObjectValue [value=null, isDeserialized=false, serializationDataFormat=%s, objectTypeName=%s, "+
		"serializedValue=%s, isTransient=%t]", nullIfEmpty(info.Format), nullIfEmpty(info.TypeName), size, v.Transient())
}

func (x *Execution) setVariables(vars Vars, local bool) {
	if len(vars) > 1 && x.Instance.process().conditional {
		vars = javahash.MapOrder(vars, func(v Var) string { return v.Name })
	}
	for _, v := range vars {
		if local {
			check(x.setLocal(v.Name, v.Value))
		} else {
			check(x.setVariable(v.Name, v.Value))
		}
	}
}

// setVariable updates the nearest variable of that name, or else creates one on the process instance.
func (x *Execution) setVariable(name string, v value.Value) error {
	holder := x
	for ; holder.parent != nil; holder = holder.parent {
		if existing := holder.variables.find(name); existing != nil {
			return existing.update(v)
		}
	}
	return holder.setLocal(name, v)
}

func (x *Execution) setLocal(name string, v value.Value) error {
	if existing := x.variables.find(name); existing != nil {
		return existing.update(v)
	}
	if removed := x.removedJustNow(name); removed != nil {
		x.edit().variables.add(removed)
		removed.Execution, removed.Deleted, removed.lost = x, false, false
		return removed.update(v)
	}
	x.createVariable(name, v, 0)
	return nil
}

// removedJustNow finds a variable that this command has removed from x. Camunda revives it rather than make another.
func (x *Execution) removedJustNow(name string) *Variable {
	return x.engine().removed[removal{x, name}]
}

type removal struct {
	from *Execution
	name string
}

func (x *Execution) createVariable(name string, v value.Value, task ID) {
	e := x.engine()
	created := e.variables.create(e.nextID())
	created.Name, created.Value, created.Instance = name, v, x.Instance
	created.Execution, created.ExecutionID, created.TaskID, created.CreateTime = x, x.ID, task, e.now
	created.followsToken = !x.isScope || x.parent != nil && x.executesLeafScope()
	created.run = created.owningRun()
	created.holder().add(created)
	if !v.Transient() {
		e.store(name, nameColumn)
		e.storeValue(v)
		p := x.Instance.edit()
		created.earlier, p.lastVariable = p.lastVariable, created
	}
	x.noteChange(created, "create")
}

func (x *Execution) executesLeafScope() bool {
	return x.active && x.at != nil && x.at.isScope && !x.at.composite && x.run != nil
}

func (v *Variable) update(to value.Value) error {
	if to.Transient() != v.Value.Transient() {
		return engineError("ENGINE-17006 Cannot set transient variable with name %s to non-transient variable and vice versa.", v.Name)
	}
	e := v.Instance.engine
	e.spendOnUpdate(v.Name, to)
	if !to.Transient() {
		e.storeValue(to)
	}
	v.edit().Value = to
	if v.ID > e.lastCommitted { // Camunda has yet to write it, and will write where it is now
		v.ExecutionID, v.run = v.Execution.ID, v.owningRun()
	}
	v.Execution.noteChange(v, "update")
	return nil
}

// delete removes v, which may be nil.
func (v *Variable) delete() {
	if v == nil {
		return
	}
	x, e := v.Execution, v.Instance.engine
	x.noteChange(v, "delete")
	v.holder().remove(v)
	v.end()
	v.Deleted = true
	if v.TaskID == 0 {
		if e.removed == nil {
			e.removed = map[removal]*Variable{}
		}
		e.removed[removal{x, v.Name}] = v
	}
}

func (e *Engine) storeValue(v value.Value) {
	switch v.Kind() {
	case value.String:
		e.store(v.Text(), textColumn)
	case value.File:
		e.store(v.FileInfo().Name, textColumn)
	case value.Object:
		e.store(v.ObjectInfo().TypeName, textColumn)
	}
}

// RewriteVariable replaces a value without any event, as Camunda does with an Object that a query has read.
func (e *Engine) RewriteVariable(now Time, v *Variable, to value.Value) error {
	return e.do(now, func() { v.rewrite(to) })
}

// rewrite changes the value of v, which may be nil, without an event.
func (v *Variable) rewrite(to value.Value) {
	if v != nil {
		v.edit().Value = to
	}
}

// storable returns the variable that Camunda makes of a Java object.
func storable(name string, object value.Value) value.Value {
	v, err := object.Variable()
	check(value.InVariable(name, err))
	return v
}
