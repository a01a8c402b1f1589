package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e/internal/bridge"
	"github.com/taskrig/taskrig/internal/backend"
)

// An Engine is a real engine that runs scenarios in virtual time, one after
// another. Give it to [Use] for a suite, or to scenarios.On for one scenario.
type Engine struct {
	connect func() (*bridge.Engine, error) // does its work once

	mu        sync.Mutex
	container *Container
}

// InContainer returns an engine that starts with the first scenario.
func InContainer(img string, opts ...testcontainers.ContainerCustomizer) *Engine {
	e := &Engine{}
	e.connect = sync.OnceValues(func() (*bridge.Engine, error) {
		ctx := context.Background()
		if err := pingDocker(ctx); err != nil {
			return nil, fmt.Errorf("a real engine needs Docker, and none answers; "+
				"start Docker or set DOCKER_HOST, or unset %s to run on the fake: %w", engineVariable, err)
		}
		container, err := Run(ctx, img, append(slices.Clip(opts), WithoutJobExecutor())...)
		e.mu.Lock()
		e.container = container
		e.mu.Unlock()
		if err != nil {
			return nil, fmt.Errorf("start %s (%s names another image): %w", img, imageVariable, err)
		}
		url, err := container.URL(ctx)
		return bridge.New(url, nil), err
	})
	return e
}

// TakeOver returns the engine that already runs at url, and allows scenarios to
// stop and move its clock. That affects every process on it: use it only for an
// engine that serves nothing but tests, and whose job executor is off.
//
// The client may be nil; one of your own can add credentials.
func TakeOver(url string, client *http.Client) *Engine {
	connected := bridge.New(url, client)
	return &Engine{connect: func() (*bridge.Engine, error) { return connected, nil }}
}

// Open reserves the engine for one scenario. Package scenarios calls it.
func (e *Engine) Open() (backend.Session, error) {
	connected, err := e.connect()
	if err != nil {
		return nil, err
	}
	return connected.Open()
}

// Close removes the engine's container, if one was started.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	container := e.container
	e.container = nil
	return testcontainers.TerminateContainer(container, testcontainers.StopTimeout(0))
}

func pingDocker(ctx context.Context) (err error) {
	defer func() {
		if failure := recover(); failure != nil { // testcontainers panics on some missing sockets
			err = fmt.Errorf("%v", failure)
		}
	}()
	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return err
	}
	return provider.Health(ctx) // also closes the provider
}
