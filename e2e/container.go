// Package e2e runs scenarios on a real engine.
//
// Importing it is all that a suite needs: TASKRIG_ENGINE=camunda or operaton
// then runs every scenario in one container, and TASKRIG_IMAGE replaces the
// image. Without them, scenarios stay on the fake and Docker is not touched.
//
// [Run] is a plain testcontainers module, for tests on the wall clock.
package e2e

import (
	"context"
	"fmt"
	"time"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

// The images that TASKRIG_ENGINE chooses between.
const (
	CamundaImage  = "camunda/camunda-bpm-platform:run-7.24.0"
	OperatonImage = "operaton/operaton:1.0.3"
)

const (
	port     = "8080/tcp"
	restPath = "/engine-rest"
)

// A Container is a running Camunda 7 or Operaton.
type Container struct {
	testcontainers.Container
}

// Run starts an engine and waits until its REST API answers. As is usual for
// testcontainers, a container may be returned with an error, and still needs
// terminating.
func Run(ctx context.Context, img string, opts ...testcontainers.ContainerCustomizer) (*Container, error) {
	const patience = 3 * time.Minute
	defaults := []testcontainers.ContainerCustomizer{
		testcontainers.WithExposedPorts(port),
		testcontainers.WithWaitStrategyAndDeadline(patience,
			wait.ForHTTP(restPath+"/version").WithPort(port).WithStartupTimeout(patience)),
	}
	started, err := testcontainers.Run(ctx, img, append(defaults, opts...)...)
	var container *Container
	if started != nil {
		container = &Container{started}
	}
	if err != nil {
		return container, fmt.Errorf("run engine: %w", err)
	}
	return container, nil
}

// URL returns the base URL of the REST API, for [engine.NewClient].
func (c *Container) URL(ctx context.Context) (string, error) {
	endpoint, err := c.PortEndpoint(ctx, port, "http")
	if err != nil {
		return "", fmt.Errorf("engine URL: %w", err)
	}
	return endpoint + restPath, nil
}
