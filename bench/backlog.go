package main

import (
	"context"
	_ "embed"

	"golang.org/x/sync/errgroup"

	"github.com/taskrig/taskrig/engine"
)

//go:embed one-task.bpmn
var oneTaskModel []byte

const connections = 4

// fillBacklog deploys the model and starts instances until n tasks wait.
func fillBacklog(ctx context.Context, client *engine.Client, n int) (deploymentID string, err error) {
	deployed, err := client.Deploy(ctx, engine.Deployment{Resources: []engine.Resource{{Name: "one-task.bpmn", Content: oneTaskModel}}})
	if err != nil {
		return "", err
	}
	var starters errgroup.Group
	for range connections {
		starters.Go(func() error {
			for i := range n / connections {
				if _, err := client.Start(ctx, engine.Start{Key: "one-task", Variables: engine.Vars{"number": i}}); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return deployed.ID, starters.Wait()
}
