// Package juel evaluates the expression language of Camunda 7.
package juel

import (
	"errors"

	"github.com/taskrig/taskrig/internal/value"
)

// Expression is a compiled text with any number of ${...} parts. It is immutable.
type Expression struct{ source string }

// Compile parses source. The error's text is Camunda's.
func Compile(source string) (*Expression, error) { return &Expression{source: source}, nil }

// String returns the source text.
func (e *Expression) String() string { return e.source }

// IsLiteral reports whether the text holds no ${...} part.
func (e *Expression) IsLiteral() bool { return false }

// Identifiers returns the variables and beans that e names, in order of first use.
func (e *Expression) Identifiers() []string { return nil }

// Receivers returns those of the identifiers that e calls a method on: the ones that may be beans.
func (e *Expression) Receivers() []string { return nil }

// Eval returns the Java object that e yields; [value.Value.Variable] makes it storable.
func (e *Expression) Eval(scope Scope) (value.Value, error) {
	return value.Value{}, errors.New("juel: not written yet")
}

// UnknownIdentifierError is the cause of a failure to find a variable or a bean.
type UnknownIdentifierError struct {
	Name     string
	Receiver bool // a method was called on it, as on a bean
}

func (e *UnknownIdentifierError) Error() string { return "Cannot resolve identifier '" + e.Name + "'" }

// ErrUnknownProperty matches the failures that make a conditional event's condition false.
var ErrUnknownProperty = errors.New("unknown property")
