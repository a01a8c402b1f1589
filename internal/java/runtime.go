package java

import (
	"slices"

	"github.com/taskrig/taskrig/internal/value"
)

// Runtime is the state of one run of an expression or a script.
type Runtime struct {
	Scope Scope
	// Mutable must be set if the code may change an object in place; see [Mutates].
	// Variables are then copied as they are read, until [Runtime.Save].
	Mutable bool
	// Strict turns off JUEL's conversions of arguments, leaving those between numbers that lose nothing.
	Strict bool

	copies []workingCopy
}

// workingCopy is the object that stands for a variable while code may change it.
type workingCopy struct {
	scope            Scope
	name             string
	variable, object value.Value
}

// Lookup returns the engine's object or the variable that an identifier names.
func (r *Runtime) Lookup(name string) (value.Value, bool, error) {
	switch name {
	case "execution", "externalTask", "task":
		if object := r.Scope.Object(name); object != nil {
			return OfObject(name, object), true, nil
		}
	}
	return r.read(r.Scope, name, false)
}

func (r *Runtime) read(scope Scope, name string, local bool) (value.Value, bool, error) {
	variable, ok := scope.Variable(name, local)
	object, err := variable.Java()
	if err != nil {
		return value.Value{}, ok, value.InVariable(name, err)
	}
	if variable.Kind() == value.Object {
		if resaved := variable.Resaved(); resaved.Text() != variable.Text() {
			variable = resaved
			scope.RewriteVariable(name, variable)
		}
	}
	if !r.Mutable || !isContainer(object) {
		return object, ok, nil
	}
	i := slices.IndexFunc(r.copies, func(c workingCopy) bool { return c.name == name && value.Equal(c.variable, variable) })
	if i >= 0 {
		return r.copies[i].object, true, nil
	}
	object = object.Clone()
	r.copies = append(r.copies, workingCopy{scope, name, variable, object})
	return object, true, nil
}

func (r *Runtime) write(scope Scope, name string, object value.Value, local bool) error {
	variable, err := object.Variable()
	if err != nil {
		return value.InVariable(name, err)
	}
	if r.Mutable && isContainer(object) {
		r.copies = slices.DeleteFunc(r.copies, func(c workingCopy) bool { return c.name == name })
		r.copies = append(r.copies, workingCopy{scope, name, variable, object})
	}
	return scope.SetVariable(name, variable, local)
}

func isContainer(v value.Value) bool {
	kind := v.Content().Kind()
	return kind == value.List || kind == value.Map
}

// Save stores the Object variables that were changed in place. Like Camunda,
// it does not notice a change to a Json variable.
func (r *Runtime) Save() error {
	for _, c := range r.copies {
		if current, _ := c.scope.Variable(c.name, false); c.variable.Kind() != value.Object || !value.Equal(current, c.variable) {
			continue
		}
		if original, _ := c.variable.Java(); value.Equal(original, c.object) {
			continue
		}
		changed, err := c.variable.WithObject(c.object)
		if err != nil {
			return value.InVariable("null", err) // Camunda has lost the name by now
		}
		c.scope.RewriteVariable(c.name, changed)
	}
	return nil
}
