// Package juel evaluates the expression language of Camunda 7, with its
// coercions and the texts of its errors.
package juel

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// Expression is a compiled text with any number of ${...} parts. It is immutable.
type Expression struct {
	source  string
	root    *node
	literal bool
	mutates bool
}

// Compile parses source. The error's text is Camunda's. An expression may nest 1,000 deep.
func Compile(source string) (*Expression, error) {
	p := parse(source)
	switch {
	case p.err != nil:
		return nil, p.err
	case p.badFunction != nil:
		return nil, p.badFunction
	}
	return p.Expression, nil
}

// String returns the source text.
func (e *Expression) String() string { return e.source }

// IsLiteral reports whether the text holds no ${...} part.
func (e *Expression) IsLiteral() bool { return e.literal }

var evaluators = sync.Pool{New: func() any { return new(evaluator) }}

// Eval returns the Java object that e yields; [value.Value.Variable] makes it storable.
// An error is a [value.Exception] with Camunda's text, or holds a [value.UnsupportedError].
func (e *Expression) Eval(scope Scope) (value.Value, error) { return e.run(scope, e.explain) }

func (e *Expression) run(scope Scope, explain func(error) error) (value.Value, error) {
	if e.root.op == opConstant {
		return e.root.constant, nil
	}
	ev, _ := evaluators.Get().(*evaluator)
	ev.Runtime = java.Runtime{Scope: scope, Mutable: e.mutates}
	result, err := ev.eval(e.root)
	if err != nil {
		err = explain(err)
	} else {
		err = ev.Save()
	}
	ev.Runtime = java.Runtime{}
	evaluators.Put(ev)
	return result, err
}

// explain words an error as the engine does.
func (e *Expression) explain(cause error) error {
	if unsupported, ok := errors.AsType[*value.UnsupportedError](cause); ok {
		return fmt.Errorf("in the expression %s: %w", e.source, unsupported)
	}
	if thrown, ok := errors.AsType[*java.Thrown](cause); ok {
		return value.WithCause(value.Throw(value.EngineException, "%s", thrown), cause)
	}
	problem := "Error while evaluating"
	switch {
	case errors.Is(cause, ErrUnknownProperty):
		problem = "Unknown property used in"
	case errors.Is(cause, java.ErrUnknownMethod):
		problem = "Unknown method used in"
	}
	return value.WithCause(value.Throw(value.EngineException, "%s expression: %s. Cause: %s", problem, e.source, cmp.Or(cause.Error(), "null")), cause)
}

const (
	elPackage   = "org.camunda.bpm.impl.juel.jakarta.el."
	elException = elPackage + "ELException"
)

// classOf returns the class of the exception that the expression language throws for cause.
func classOf(cause error) string {
	switch {
	case errors.Is(cause, ErrUnknownProperty):
		return elPackage + "PropertyNotFoundException"
	case errors.Is(cause, java.ErrUnknownMethod):
		return elPackage + "MethodNotFoundException"
	}
	return elException
}

// DescribeCause returns what getCause().toString() gives for an error of [Expression.Eval], or "" if it has no cause.
func DescribeCause(err error) string {
	cause := value.Cause(err)
	if cause == nil {
		return ""
	}
	if thrown, ok := errors.AsType[*java.Thrown](cause); ok {
		return thrown.Error()
	}
	if exception, ok := errors.AsType[*value.Exception](cause); ok {
		return exception.Describe()
	}
	return classOf(cause) + ": " + cause.Error()
}

// ErrUnknownProperty matches the failures that make a conditional event's condition false.
var ErrUnknownProperty = java.ErrUnknownProperty

// UnknownIdentifierError is the cause of a failure to find a variable or a bean.
type UnknownIdentifierError struct {
	Name     string
	Receiver bool // a method was called on it, as on a bean
}

func (e *UnknownIdentifierError) Error() string { return "Cannot resolve identifier '" + e.Name + "'" }
func (e *UnknownIdentifierError) Unwrap() error { return ErrUnknownProperty }
