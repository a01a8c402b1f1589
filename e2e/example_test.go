package e2e_test

import (
	"context"
	"fmt"

	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
)

func ExampleRun() {
	ctx := context.Background()
	container, err := e2e.Run(ctx, e2e.CamundaImage)
	defer testcontainers.TerminateContainer(container) //nolint:errcheck // an example
	if err != nil {
		fmt.Println(err)
		return
	}
	url, _ := container.URL(ctx)
	fmt.Println(engine.NewClient(url).Version(ctx))
}

// In TestMain, before e2e.Main: every scenario runs on an image with your own plugins.
func ExampleInContainer() {
	e2e.Use(e2e.InContainer("example/our-camunda:1", e2e.WithSettings(map[string]any{
		"camunda.bpm.history-level": "full",
	})))
}

// In TestMain: every scenario runs on an engine that is up already, and moves its clock.
func ExampleTakeOver() {
	e2e.Use(e2e.TakeOver("http://localhost:8080/engine-rest", nil))
}
