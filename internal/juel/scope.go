package juel

import (
	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

type (
	// Scope is where an expression runs.
	Scope = java.Scope
	// Object is an execution, an external task or a user task.
	Object = java.Object
	// Setter is an [Object] with setters.
	Setter = java.Setter
)

// OfObject returns an "execution", an "externalTask" or a "task" as the value of a property.
func OfObject(name string, object Object) value.Value { return java.OfObject(name, object) }
