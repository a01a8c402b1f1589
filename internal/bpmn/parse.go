package bpmn

import "errors"

// Options adjust what Parse refuses.
type Options struct {
	// CheckExpression, if set, is called once for each expression, in the order
	// of Expr.Index. Its error's text must be JUEL's own.
	CheckExpression func(*Expr) error
}

// Parse reads a model from UTF-8 text as Camunda deploys it. The error is a *Refusal.
func Parse(file string, xml []byte, options Options) (*Model, error) {
	return nil, errors.ErrUnsupported
}

// Read reads a model that an engine has accepted. It fails only on text that
// is not XML, and leaves out what it cannot make sense of.
func Read(file string, xml []byte) (*Model, error) {
	return nil, errors.ErrUnsupported
}
