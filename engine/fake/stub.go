package fake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/rest"
	"github.com/taskrig/taskrig/internal/value"
)

// Stub stands in for what needs a JVM (a delegate, listener, connector, bean or
// Groovy script), for a DMN decision, or for a called process that is not deployed.
//
// The name is the element's id or name, or that of the class, bean, connector,
// decision or process. A later stub replaces one of the same name.
//
// To throw a BPMN error, run returns [BPMNError]. Any other error or a panic is
// a Java exception: the command rolls back, or the job fails. The engine is
// locked meanwhile, so run must not call it.
func (e *Engine) Stub(name string, run func(*Call) error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stubs == nil {
		e.stubs = map[string]func(*Call) error{}
	}
	e.stubs[name] = run
}

func (e *Engine) findStub(need core.Need) core.Stub {
	names := [...]string{need.ElementID, need.ElementName, need.Implementation}
	if need.Kind == core.Listener || need.Kind == core.Bean { // the element's own stub is for its own work
		names = [...]string{need.Implementation, need.ElementID, need.ElementName}
	}
	for _, name := range names {
		if run := e.stubs[name]; run != nil && name != "" {
			return func(call *core.StubCall) error { return runStub(run, call) }
		}
	}
	return nil
}

func runStub(run func(*Call) error, stubbed *core.StubCall) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("the stub of %q panicked: %v", stubbed.ElementID, panicked)
		}
	}()
	call := &Call{ElementID: stubbed.ElementID, Implementation: stubbed.Implementation, Event: stubbed.Event, stubbed: stubbed}
	if instance := stubbed.Instance(); instance != nil {
		if call.ProcessInstanceID = instance.ID.String(); instance.BusinessKey != nil {
			call.BusinessKey = *instance.BusinessKey
		}
	}
	err = run(call)
	return cmp.Or(call.err, err)
}

// Call is one run of a stub. It is valid until the stub returns.
type Call struct {
	ElementID         string
	Implementation    string // the class, bean, connector, decision or process, if it has a name
	Event             string // of a listener, such as "start"
	ProcessInstanceID string
	BusinessKey       string

	stubbed *core.StubCall
	err     error
}

// Variables returns the variables that the element sees.
func (c *Call) Variables() (variables engine.Values) {
	err := json.Unmarshal(rest.AppendVariables(nil, c.stubbed.Variables()), &variables)
	c.err = cmp.Or(c.err, err)
	return variables
}

// Set sets a variable, with the type that [engine.ValueOf] gives it. A value that has none fails the stub.
func (c *Call) Set(name string, v any) {
	if typed, ok := c.convert(fmt.Sprintf("the variable %q", name), v); ok {
		c.stubbed.Set(name, typed)
	}
}

// Return gives the result of a bean's method, a script or a decision.
func (c *Call) Return(v any) {
	if typed, ok := c.convert("its result", v); ok {
		c.stubbed.Return(typed)
	}
}

func (c *Call) convert(subject string, v any) (value.Value, bool) {
	typed, err := overTheWire(v)
	if err != nil {
		c.err = cmp.Or(c.err, fmt.Errorf("the stub of %q cannot set %s: %w", c.ElementID, subject, err))
	}
	return typed, err == nil
}

// overTheWire gives a Go value the form that it would have from a worker.
func overTheWire(v any) (value.Value, error) {
	sent, err := engine.ValueOf(v)
	if err != nil {
		return value.Value{}, err
	}
	text, err := json.Marshal(sent)
	if err != nil {
		return value.Value{}, err
	}
	return rest.ParseValue(text)
}

// BPMNError is what a stub returns to throw a BPMN error. The message may be empty.
func BPMNError(code, message string) error {
	if message == "" {
		return &core.BPMNError{Code: code}
	}
	return &core.BPMNError{Code: code, Message: &message}
}

// MissingStubError says that a process reached something that needs [Engine.Stub].
type MissingStubError struct {
	ElementID string
	Needs     string // what the element would run, such as `Java class "org.example.Charge"`
}

func (e *MissingStubError) Error() string {
	return fmt.Sprintf("taskrig: %q needs the %s, which the fake cannot run. %s", e.ElementID, e.Needs, rest.StubHint(e.ElementID))
}

func withMissingStub(err error) error {
	if thrown, ok := errors.AsType[*core.Error](err); ok && thrown.Missing != nil {
		return &MissingStubError{ElementID: thrown.Missing.ElementID, Needs: thrown.Missing.String()}
	}
	return err
}
