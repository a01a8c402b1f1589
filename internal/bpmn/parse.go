package bpmn

import (
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

// Options adjust what Parse refuses.
type Options struct {
	// CheckExpression, if set, is called once for each expression, in the order
	// of Expr.Index. Its error's text must be JUEL's own.
	CheckExpression func(*Expr) error
}

// Parse reads a model from UTF-8 text as Camunda deploys it. The error is a *Refusal.
func Parse(file string, xml []byte, options Options) (*Model, error) {
	b, err := build(file, xml, options)
	if err != nil {
		return nil, err
	}
	if refusal := b.refusal(file); refusal != nil {
		refusal.Model = b.model
		return nil, refusal
	}
	return b.model, nil
}

// Read reads a model that an engine has accepted. It fails only on text that
// is not XML, and leaves out what it cannot make sense of.
func Read(file string, xml []byte) (*Model, error) {
	b, err := build(file, xml, Options{})
	if err != nil {
		return nil, err
	}
	return b.model, nil
}

func build(file string, xml []byte, options Options) (*builder, error) {
	root, err := xmltree.Parse(xml)
	if syntax, ok := errors.AsType[*xmltree.SyntaxError](err); ok {
		return nil, &Refusal{
			File: file, Kind: Malformed,
			Message: fmt.Sprintf("ENGINE-09003 Could not parse '%s'. %s", file, syntax.Message),
			Errors:  []Problem{{Message: syntax.Message, At: Ref{nearestID(syntax.Open), syntax.Line}}},
		}
	}
	b := newBuilder(file, root, options)
	b.definitions()
	return b, nil
}
