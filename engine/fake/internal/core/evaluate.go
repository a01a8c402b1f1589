package core

import (
	"errors"
	"strconv"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/value"
)

// An origin is the element or flow that some code belongs to, and so the name of its stub.
type origin struct {
	id, name string
	event    string // if the code is a listener
}

func (a *Activity) origin() origin {
	element := a.Model.Inner()
	return origin{id: element.ID, name: element.Name}
}

func flowOrigin(flow *bpmn.Flow) origin { return origin{id: flow.ID, name: flow.Name} }

// A site is where expressions, scripts and stubs run.
type site struct {
	origin
	engine     *Engine
	definition *Definition
	instance   *Instance // nil before there is one
	scope      juel.Scope
}

func (x *Execution) site(o origin) site {
	return site{o, x.engine(), x.Instance.Definition, x.Instance, (*executionScope)(x)}
}

// here returns the site of the activity that x is at.
func (x *Execution) here() site { return x.site(x.innermostActivity().origin()) }

// siteOf returns the site of a in x, or outside any instance if x is nil.
func (e *Engine) siteOf(a *Activity, d *Definition, x *Execution) site {
	if x != nil {
		return x.site(a.origin())
	}
	return site{a.origin(), e, d, nil, (*emptyScope)(e)}
}

// eval returns the Java object that an expression yields.
func (s *site) eval(source *bpmn.Expr) (value.Value, error) {
	result, err := s.definition.process.expressions[source.Index].Eval(s.scope)
	if err != nil {
		return s.rescue(err, "expression")
	}
	return result, nil
}

// rescue lets a stub stand in for an expression or a script that calls a bean, or that the fake cannot run.
func (s *site) rescue(err error, what string) (value.Value, error) {
	if unknown, ok := errors.AsType[*juel.UnknownIdentifierError](err); ok {
		// With no method called on it, the name is most likely a missing variable: only a stub of that very name tells otherwise.
		if unknown.Receiver || s.engine.findStub(Need{Kind: Bean, Implementation: unknown.Name}) != nil {
			return s.standIn(s.need(Bean, "bean", unknown.Name), asError(err))
		}
	}
	if _, ok := errors.AsType[*value.UnsupportedError](err); ok {
		return s.standIn(s.need(Bean, what, ""), asError(err))
	}
	return value.Value{}, err
}

// text evaluates an expression, which may be absent, that has to give a String or null.
func (s *site) text(source *bpmn.Expr) *string {
	if source == nil {
		return nil
	}
	result := must(s.eval(source))
	if result.IsNull() {
		return nil
	}
	if result.Kind() != value.String {
		fail(castError(result, "java.lang.String"))
	}
	if result.Text() == source.Text {
		return &source.Text
	}
	return new(result.Text())
}

func castError(v value.Value, class string) *Error {
	return exception(ClassCast, "class %[1]s cannot be cast to class %[2]s (%[1]s and %[2]s are in module java.base of loader 'bootstrap')",
		v.Class(), class)
}

// priority evaluates the priority of a task or a job: its own, else its process's.
func (s *site) priority(own, process *bpmn.Expr, subject func() string) int64 {
	if own == nil {
		own = process
	}
	if own == nil {
		return 0
	}
	if own.IsLiteral() {
		return int64(parseInt(own.Text))
	}
	if s.instance == nil {
		fail(exception(IllegalArgument, "UTILS-02001 Parameter 'variableScope' is null"))
	}
	result, err := s.eval(own)
	switch {
	case err != nil && asError(err).Unsupported:
		check(err)
	case err != nil: // Camunda assumes that the code is in an application it cannot reach
		return 0
	case result.IsNull() || !result.IsNumber():
		fail(engineError("%s: Priority value is not an Integer", subject()))
	case !result.IsInteger():
		fail(engineError("%s: Priority value must be either Short, Integer, or Long", subject()))
	}
	return result.Int()
}

func parseInt(text string) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		fail(exception(NumberFormat, "For input string: \"%s\"", text))
	}
	return int(n)
}

// test evaluates a condition.
func (x *Execution) test(condition *bpmn.Condition, o origin) (bool, error) {
	s := x.site(o)
	var result value.Value
	var err error
	form := "expression"
	if condition.Expr != nil {
		result, err = s.eval(condition.Expr)
	} else {
		form = "script"
		result, err = s.runScript(condition.Script)
	}
	switch {
	case err != nil:
		return false, err
	case result.IsNull():
		return false, exception(NullValue, "condition %s returns null: result is null", form)
	case result.Kind() != value.Boolean:
		return false, engineError("condition %s returns non-Boolean: result has class %s and not java.lang.Boolean", form, result.Class())
	}
	return result.Bool(), nil
}

// run runs the code of a task or a listener.
func (s *site) run(code *bpmn.Implementation) (value.Value, error) {
	switch {
	case code.Expression != nil:
		return s.eval(code.Expression)
	case code.Script != nil:
		return s.runScript(code.Script)
	}
	foreign, _ := code.Foreign()
	kind := Delegate
	switch {
	case s.event != "":
		kind = Listener
	case code.Connector != nil:
		kind = Connector
	case code.Decision != nil:
		kind = Decision
	}
	return s.standIn(s.need(kind, foreign.What, foreign.Name), nil)
}

func nonEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
