// Package fake is a Camunda 7 engine in memory.
package fake

import (
	"errors"
	"net/http"
	"time"
)

// URL is a base URL for clients that reach an Engine through RoundTrip, which looks only at the path.
const URL = "http://fake.invalid/engine-rest"

// Engine serves Camunda's REST API under /engine-rest. It is safe for concurrent use.
type Engine struct{}

// Option configures an Engine.
type Option func(*Engine)

// New returns an empty engine on the wall clock, which runs jobs when they are due.
func New(opts ...Option) *Engine { return &Engine{} }

// ServeHTTP answers a request under /engine-rest.
func (e *Engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	http.Error(w, "being built", http.StatusNotImplemented)
}

// RoundTrip answers a request in memory, on the caller's goroutine. The method value is also an httpmock responder.
func (e *Engine) RoundTrip(r *http.Request) (*http.Response, error) {
	return nil, errors.ErrUnsupported
}

// Now returns the engine's time.
func (e *Engine) Now() time.Time { return time.Now() }

// SetClock moves a Manual engine's clock forward and tries the parked polls again.
func (e *Engine) SetClock(t time.Time) error { return errors.ErrUnsupported }

// Close answers the parked polls and stops the job executor.
func (e *Engine) Close() {}

// Manual makes the clock stand still at start, until SetClock moves it. No job runs by itself.
func Manual(start time.Time) Option { return nil }

// WakeWhenDue answers a parked poll at the moment a task becomes available.
func WakeWhenDue() Option { return nil }

// Stub stands in for an element, by its id or name, or for a class, bean, decision or called process.
func (e *Engine) Stub(name string, run func(*Call) error) {}

// OnUnsupported calls report whenever the engine meets something that it cannot do as Camunda would.
func OnUnsupported(report func(error)) Option { return nil }

// MissingStubError says that a process reached something that needs a Stub.
type MissingStubError struct {
	ElementID string
	Needs     string // what the element would run, such as `Java class "org.example.Charge"`
}

func (e *MissingStubError) Error() string { return e.ElementID }

// Call is one run of a stub.
type Call struct {
	ElementID         string
	ProcessInstanceID string
	BusinessKey       string
}

// Decode fills a struct or map from the variables that the element sees.
func (c *Call) Decode(into any) error { return errors.ErrUnsupported }

// Set sets a process variable.
func (c *Call) Set(name string, value any) {}

// BPMNError is what a stub returns to throw a BPMN error.
func BPMNError(code, message string) error { return errors.ErrUnsupported }
