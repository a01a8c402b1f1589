package java

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

// The kinds of failure to find a member. The text of each error is Camunda's.
var (
	ErrUnknownProperty = errors.New("unknown property")
	ErrUnknownMethod   = errors.New("unknown method")
)

type missingError struct {
	kind error
	text string
}

func (e *missingError) Error() string { return e.text }
func (e *missingError) Unwrap() error { return e.kind }

// Missing returns an error that matches kind and reads as the formatted text.
func Missing(kind error, format string, args ...any) error {
	return &missingError{kind, fmt.Sprintf(format, args...)}
}

// Thrown is an error that a method raised once it was found.
type Thrown struct{ Cause error }

func (t *Thrown) Unwrap() error { return t.Cause }

func (t *Thrown) Error() string {
	if exception, ok := errors.AsType[*value.Exception](t.Cause); ok {
		return exception.Describe()
	}
	return value.EngineException + ": " + t.Cause.Error()
}

func thrown(result value.Value, err error) (value.Value, error) {
	if err != nil {
		return void(&Thrown{err})
	}
	return result, nil
}

// Call calls a method of this, which is not null. It converts args in place.
func (r *Runtime) Call(this value.Value, name string, args []value.Value) (value.Value, error) {
	overloads := classOf(this)[name]
	chosen := choose(overloads, args, r.Strict)
	if len(chosen) == 1 && chosen[0].body != nil {
		for i, p := range chosen[0].parameters {
			args[i], _ = p.convert(args[i])
		}
		return thrown(chosen[0].body(call{r, this, args}))
	}

	problem := "Method not found"
	declared := slices.ContainsFunc(overloads, func(m *method) bool { return len(m.parameters) == len(args) })
	switch {
	case len(chosen) > 1:
		problem = "Unable to find unambiguous method"
	case len(chosen) == 1 || !declared && (inJava(this, name+"/"+strconv.Itoa(len(args))) || inJava(this, name+"/*")):
		if object, ok := this.Host().(engineObject); ok {
			if result, ok, err := object.access(name, args); ok {
				return thrown(result, err)
			}
		}
		return void(value.Unsupported("the method %s", signature(this, name, args)))
	}
	return void(Missing(ErrUnknownMethod, "%s: class %s", problem, signature(this, name, args)))
}

func signature(this value.Value, name string, args []value.Value) string {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.Class()
	}
	return this.Class() + "." + name + "(" + strings.Join(types, ", ") + ")"
}

// Property returns a bean property of this, which is not null.
func (r *Runtime) Property(this value.Value, name string) (value.Value, error) {
	if object, ok := this.Host().(engineObject); ok {
		if v, ok := object.Property(name); ok {
			return v, nil
		}
	}
	if name == "" || !inJava(this, name) {
		return void(Missing(ErrUnknownProperty, "The class '%s' does not have the property '%s'.", this.Class(), name))
	}
	for _, prefix := range [...]string{"get", "is"} {
		getter := prefix + strings.ToUpper(name[:1]) + name[1:]
		if classOf(this)[getter] != nil {
			return r.Call(this, getter, nil)
		}
	}
	return void(value.Unsupported("the property %s.%s", this.Class(), name))
}
