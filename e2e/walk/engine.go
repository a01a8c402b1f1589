package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/survey"
)

func engineFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("engine", "", "REST `URL` of an unused engine with its job executor off; its clock is frozen meanwhile (default: a container, as TASKRIG_ENGINE says)")
}

// withRealEngine calls use with the engine at url, or with a container if url is empty.
func withRealEngine(ctx context.Context, url string, use func(*lockstep.Engine) error) (err error) {
	if url == "" {
		container, runErr := runContainer(ctx)
		defer func() { err = errors.Join(err, testcontainers.TerminateContainer(container)) }()
		if runErr != nil {
			return runErr
		}
		if url, err = container.URL(ctx); err != nil {
			return err
		}
	}
	engine, release, err := survey.Real(ctx, url)
	if err != nil {
		return err
	}
	return errors.Join(use(engine), release())
}

func runContainer(ctx context.Context) (*e2e.Container, error) {
	image, err := e2e.ChosenImage()
	if err != nil {
		return nil, err
	}
	if image == "" {
		return nil, errors.New("no real engine: set TASKRIG_ENGINE=camunda, or pass --engine URL")
	}
	// A warm JVM would otherwise drop the messages of exceptions that it throws often.
	steadyTexts := testcontainers.WithEnv(map[string]string{"JAVA_TOOL_OPTIONS": "-XX:-OmitStackTraceInFastThrow"})
	return e2e.Run(ctx, image, steadyTexts, e2e.WithoutJobExecutor(), e2e.WithSettings(map[string]any{
		"camunda.bpm.run.example.enabled": false,
		"logging.level.root":              "OFF", // a stack trace for each refused step is most of the cost
	}))
}
