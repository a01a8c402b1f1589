package juel

import (
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/internal/value"
)

// RunScript evaluates source as a script in the format "juel", which has no
// functions. An error is a [value.Exception] of the expression language itself,
// or holds a [value.UnsupportedError].
func RunScript(source string, scope Scope) (value.Value, error) {
	p := parse(source)
	switch {
	case p.err != nil:
		return value.Value{}, value.Throw("org.camunda.bpm.impl.juel.TreeBuilderException", "%v", p.err)
	case p.firstFunction != "":
		return value.Value{}, value.Throw(elException, "Could not resolve function '%s'", p.firstFunction)
	}
	return p.run(scope, func(cause error) error {
		if unsupported, ok := errors.AsType[*value.UnsupportedError](cause); ok {
			return fmt.Errorf("in the script %s: %w", source, unsupported)
		}
		message := cause.Error()
		if unknown, ok := errors.AsType[*UnknownIdentifierError](cause); ok {
			message = "Cannot find property " + unknown.Name
		}
		return value.WithCause(value.Throw(classOf(cause), "%s", message), cause)
	})
}
