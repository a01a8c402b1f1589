// Package backend is the seam by which a real engine replaces the fake in a
// scenario. Package e2e implements it, so scenarios never links testcontainers.
package backend

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/taskrig/taskrig/internal/bubble"
)

// An Engine lends itself to scenarios.
type Engine interface {
	// Open reserves the engine for one scenario. It is called outside any
	// bubble and with no watchdog, so it may start a container or wait its turn.
	Open() (Session, error)
}

// A Session is one scenario's use of an engine.
type Session interface {
	// BaseURL is the address of the REST API, ending in /engine-rest.
	BaseURL() string

	// Start is called inside the bubble, before any request. It may start
	// goroutines there, such as one that sleeps until the next job is due.
	// They must end with ctx.
	Start(ctx context.Context, b *bubble.Bubble) error

	// RoundTrip carries every request of the workers and the steps. It is called
	// inside the bubble, concurrently. The body it returns must be in memory.
	http.RoundTripper

	// Err returns, once, a failure of the session's own work, such as running a
	// job. It is called inside whenever a step has left the bubble idle.
	Err() error

	// Close cleans up and releases the engine. It is called outside, exactly
	// once, even if the scenario stalled or Start failed.
	Close() error
}

var chosen atomic.Pointer[Engine]

// SetDefault makes e the engine of every scenario that names none. Nil restores the fake.
func SetDefault(e Engine) { chosen.Store(&e) }

// Default returns the engine given to SetDefault, or nil for the fake.
func Default() Engine {
	if e := chosen.Load(); e != nil {
		return *e
	}
	return nil
}
