package juel

import (
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// RunScript evaluates source as a script in the format "juel", which has no
// functions. An error is a [value.Exception] of the expression language itself,
// or holds a [value.UnsupportedError].
func RunScript(source string, scope Scope) (value.Value, error) {
	const el = "org.camunda.bpm.impl.juel.jakarta.el."
	p := parse(source)
	switch {
	case p.err != nil:
		return value.Value{}, value.Throw("org.camunda.bpm.impl.juel.TreeBuilderException", "%v", p.err)
	case p.firstFunction != "":
		return value.Value{}, value.Throw(el+"ELException", "Could not resolve function '%s'", p.firstFunction)
	}
	return p.run(scope, func(cause error) error {
		if unsupported, ok := errors.AsType[*value.UnsupportedError](cause); ok {
			return fmt.Errorf("in the script %s: %w", source, unsupported)
		}
		class, message := "ELException", cause.Error()
		if unknown, ok := errors.AsType[*UnknownIdentifierError](cause); ok {
			message = "Cannot find property " + unknown.Name
		}
		if errors.Is(cause, ErrUnknownProperty) {
			class = "PropertyNotFoundException"
		} else if errors.Is(cause, java.ErrUnknownMethod) {
			class = "MethodNotFoundException"
		}
		return value.WithCause(value.Throw(el+class, "%s", message), cause)
	})
}
