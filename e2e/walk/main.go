// Command walk checks that the fake engine agrees with Camunda. It sends the
// same seeded steps, valid and invalid, to both, and compares each answer, the
// state after it, and the history.
//
//	TASKRIG_ENGINE=camunda go run ./e2e/walk run            # generated models, in a container
//	go run ./e2e/walk run --engine URL models/              # your models, on your engine
//	go run ./e2e/walk replay e2e/walk/testdata              # recorded episodes, with no real engine
//
// What is not compared exactly is listed in internal/lockstep/looseness.go.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "walk", Short: "Check that the fake engine agrees with Camunda", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(runCommand(), recordCommand(), replayCommand(), shrinkCommand(), refreshCommand())

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}
