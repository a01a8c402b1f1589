package java

import (
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

const entities = "org.camunda.bpm.engine.impl.persistence.entity."

// engineObject is an [Object] as a value.
type engineObject struct {
	Object
	name string
}

// OfObject returns an "execution", an "externalTask" or a "task" as a value, for
// a property that leads to another object. The object must be comparable.
func OfObject(name string, object Object) value.Value {
	return value.OfHost(engineObject{object, name})
}

func (o engineObject) Class() string {
	switch o.name {
	case "externalTask":
		return entities + "ExternalTaskEntity"
	case "task":
		return entities + "TaskEntity"
	default:
		return entities + "ExecutionEntity"
	}
}

// access calls a getter or a setter. It returns false if the method is neither, or the object lacks it.
func (o engineObject) access(method string, args []value.Value) (value.Value, bool, error) {
	property := func(prefix string) string {
		name, ok := strings.CutPrefix(method, prefix)
		if !ok || name == "" {
			return ""
		}
		return strings.ToLower(name[:1]) + name[1:]
	}
	if name := property("get") + property("is"); name != "" && len(args) == 0 {
		v, ok := o.Property(name)
		return v, ok, nil
	}
	if setter, ok := o.Object.(Setter); ok && property("set") != "" && len(args) == 1 {
		ok, err := setter.SetProperty(property("set"), args[0])
		return value.Value{}, ok, err
	}
	return value.Value{}, false, nil
}

func (c call) scope() Scope {
	object, _ := c.this.Host().(engineObject)
	scope, _ := object.Object.(Scope)
	return scope
}

func scopeMethods() methods {
	all := methods{}
	for suffix, local := range map[string]bool{"": false, "Local": true} {
		all["getVariable"+suffix+"(String)"] = func(c call) (value.Value, error) {
			v, _, err := c.read(c.scope(), c.text(0), local)
			return v, err
		}
		typed := func(c call) (value.Value, error) { return c.typed(local, len(c.args) == 1 || c.args[1].Bool()) }
		all["getVariable"+suffix+"Typed(String)"], all["getVariable"+suffix+"Typed(String,boolean)"] = typed, typed
		all["hasVariable"+suffix+"(String)"] = func(c call) (value.Value, error) {
			_, ok := c.scope().Variable(c.text(0), local)
			return boolean(ok)
		}
		all["setVariable"+suffix+"(String,Object)"] = func(c call) (value.Value, error) {
			return void(c.write(c.scope(), c.text(0), c.args[1], local))
		}
		all["removeVariable"+suffix+"(String)"] = func(c call) (value.Value, error) {
			return void(c.scope().RemoveVariable(c.text(0), local))
		}
		all["hasVariables"+suffix+"()"] = func(c call) (value.Value, error) {
			return boolean(len(c.scope().VariableNames(local)) > 0)
		}
		all["getVariableNames"+suffix+"()"] = func(c call) (value.Value, error) { return variableNames(c.scope(), local), nil }
		all["getVariables"+suffix+"()"] = func(c call) (value.Value, error) { return c.variables(local) }
		all["setVariables"+suffix+"(Map)"] = func(c call) (value.Value, error) { return void(c.setVariables(local)) }
	}
	return all
}

func variableNames(scope Scope, local bool) value.Value {
	return value.OfHashSet(stringsOf(scope.VariableNames(local)))
}

func (c call) variables(local bool) (value.Value, error) {
	all := value.NewMap("org.camunda.bpm.engine.variable.impl.VariableMapImpl")
	for _, name := range variableNames(c.scope(), local).Collection().Items {
		v, _, err := c.read(c.scope(), name.Text(), local)
		if err == nil {
			err = all.Mapping().Put(name, v)
		}
		if err != nil {
			return void(err)
		}
	}
	return all, nil
}

func (c call) setVariables(local bool) error {
	for _, e := range entriesOf(c.args[0]) {
		if err := c.write(c.scope(), e.Key.String(), e.Value, local); err != nil {
			return err
		}
	}
	return nil
}
