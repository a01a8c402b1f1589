package serve

import (
	"context"
	"os"

	"github.com/taskrig/taskrig/engine"
)

// Deploy deploys the models together.
func (s *Server) Deploy(ctx context.Context, paths []string) (engine.Deployed, error) {
	deployment := engine.Deployment{Name: "taskrig serve"}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return engine.Deployed{}, err
		}
		deployment.Resources = append(deployment.Resources, engine.Resource{Name: path, Content: content})
	}
	return s.client.Deploy(ctx, deployment)
}
