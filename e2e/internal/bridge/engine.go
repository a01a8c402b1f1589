// Package bridge joins a real engine to a scenario's virtual clock.
//
// It does for the real engine what the fake does for itself: keeps the clock,
// runs jobs when they are due, and parks long polls. All waiting happens inside
// the scenario's bubble, and all I/O outside.
package bridge

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/backend"
	"github.com/taskrig/taskrig/internal/engineclock"
)

// patience bounds, in real time, the set-up and the clean-up of a session.
const patience = 2 * time.Minute

// An Engine lends a real engine to one scenario at a time, as it has one clock.
type Engine struct {
	url      string
	http     *http.Client
	client   *engine.Client
	turn     chan struct{}
	requests atomic.Uint64
}

// New returns the engine at url. The client may be nil.
func New(url string, client *http.Client) *Engine {
	if client == nil {
		// Not the default transport, which httpmock may have replaced.
		client = &http.Client{Transport: &http.Transport{IdleConnTimeout: 15 * time.Second}}
	}
	return &Engine{
		url: strings.TrimRight(url, "/"), http: client,
		client: engine.NewClient(url, engine.HTTPClient(client)),
		turn:   make(chan struct{}, 1),
	}
}

// Open waits until the engine is free.
func (e *Engine) Open() (backend.Session, error) {
	if err := e.awaitTurn(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	clock, err := engineclock.Open(ctx, e.client)
	if err != nil {
		<-e.turn
		return nil, fmt.Errorf("prepare the real engine: %w", err)
	}
	return &session{Engine: e, courier: newCourier(), clock: clock, definitions: map[string]bool{}}, nil
}
