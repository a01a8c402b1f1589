package juel

import (
	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// What the engine supplies to an expression.
type (
	Scope  = java.Scope
	Object = java.Object
	Setter = java.Setter
)

// OfObject returns an "execution", an "externalTask" or a "task" as the value of a property.
func OfObject(name string, object Object) value.Value { return java.OfObject(name, object) }
