// Package java is the part of Java's, Joda's and Spin's class libraries that
// expressions and scripts call: properties, methods and the choice of overload.
// A member that the real class has and the fake lacks is a [value.UnsupportedError].
package java

import (
	"time"

	"github.com/taskrig/taskrig/internal/value"
)

// Scope is where an expression or a script runs: an execution, or a user task.
// Values cross it as variables, never as Java objects.
type Scope interface {
	// Variable returns the variable as seen from this scope, or only from its own variables if local.
	Variable(name string, local bool) (value.Value, bool)
	// VariableNames lists what Variable finds, in any order.
	VariableNames(local bool) []string
	SetVariable(name string, v value.Value, local bool) error
	RemoveVariable(name string, local bool) error
	// RewriteVariable replaces a visible variable without any event, as Camunda
	// does for an Object that was changed in place.
	RewriteVariable(name string, v value.Value)

	// Object returns the engine's object of that name: "execution", "externalTask"
	// or "task". It returns nil where there is none.
	Object(name string) Object

	// Now returns the engine's time.
	Now() time.Time
}

// Object is an execution, an external task or a user task. The variable methods
// of one that is also a [Scope] work on that scope.
type Object interface {
	// Property returns a Java bean property by its name, such as "processBusinessKey"
	// for getProcessBusinessKey. It returns false for one that the fake lacks.
	Property(name string) (value.Value, bool)
}

// Setter is an [Object] with setters, such as setProcessBusinessKey.
type Setter interface {
	// SetProperty returns false for a property that the fake cannot set.
	SetProperty(name string, v value.Value) (bool, error)
}
