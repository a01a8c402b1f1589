package core

import (
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/internal/value"
)

// A NeedKind is a kind of thing that the engine cannot run.
type NeedKind string

const (
	Delegate      NeedKind = "delegate"
	Listener      NeedKind = "listener"
	Script        NeedKind = "script"
	Connector     NeedKind = "connector"
	Decision      NeedKind = "decision"
	CalledProcess NeedKind = "called process"
	Bean          NeedKind = "bean"
)

// A Need is something that a process has reached, and that only a stub can stand in for.
type Need struct {
	ProcessKey, ElementID, ElementName string

	Kind           NeedKind
	What           string // in words, such as "Java class" or "groovy script"
	Implementation string // the class, bean, connector, decision, process or script resource, if it has a name
	Event          string // of a listener
}

func (n Need) String() string {
	if n.Implementation == "" {
		return n.What
	}
	return fmt.Sprintf("%s %q", n.What, n.Implementation)
}

// A Stub stands in for a Need. It throws a BPMN error by returning a *BPMNError; any other error is a Java exception.
type Stub func(*StubCall) error

// A BPMNError is a business error, which an error event can catch.
type BPMNError struct {
	Code    string
	Message *string
}

func (e *BPMNError) Error() string { return "BPMN error " + e.Code }

// A StubCall is one run of a stub.
type StubCall struct {
	Need
	site   site
	result value.Value
	err    error
}

// Instance returns the process instance, or nil if the stub runs before there is one.
func (c *StubCall) Instance() *Instance { return c.site.instance }

// Variables returns the variables that the element sees.
func (c *StubCall) Variables() Vars {
	var vars Vars
	for _, name := range c.site.scope.VariableNames(false) {
		v, _ := c.site.scope.Variable(name, false)
		vars = append(vars, Var{name, v})
	}
	return vars
}

// Set sets a variable, as execution.setVariable does.
func (c *StubCall) Set(name string, v value.Value) {
	c.err = errors.Join(c.err, c.site.scope.SetVariable(name, v, false))
}

// Return gives the result of the bean's method, the script or the decision.
func (c *StubCall) Return(v value.Value) { c.result = v }

func (s *site) need(kind NeedKind, what, implementation string) Need {
	return Need{
		ProcessKey: s.definition.Key, ElementID: s.id, ElementName: s.name,
		Kind: kind, What: what, Implementation: implementation, Event: s.event,
	}
}

func (e *Engine) findStub(need Need) Stub {
	if e.config.FindStub == nil {
		return nil
	}
	return e.config.FindStub(need)
}

// standIn runs the stub for a need. Without one it returns the error otherwise, or if that is nil one of its own.
func (s *site) standIn(need Need, otherwise *Error) (value.Value, error) {
	stub := s.engine.findStub(need)
	if stub == nil {
		if otherwise == nil {
			otherwise = unsupported("%q of process %q needs a stub for its %s", need.ElementID, need.ProcessKey, need)
		}
		missing := *otherwise
		missing.Missing = &need
		return value.Value{}, &missing
	}
	call := &StubCall{Need: need, site: *s}
	s.engine.stubbing = true
	err := stub(call)
	s.engine.stubbing = false
	if err = errors.Join(err, call.err); err != nil {
		return value.Value{}, err
	}
	return call.result.Java()
}
