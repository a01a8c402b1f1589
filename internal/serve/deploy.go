package serve

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

// Deploy deploys the models together, so that they can call each other under any binding.
func (s *Server) Deploy(ctx context.Context, models []bpmnfile.Prepared) error {
	deployment := engine.Deployment{Name: "taskrig serve"}
	for _, model := range models {
		name := filepath.ToSlash(model.Path)
		if !bpmnfile.IsModel(name) {
			name += ".bpmn" // or the engine would store it as a mere resource
		}
		deployment.Resources = append(deployment.Resources, engine.Resource{Name: name, Content: model.Data})
	}
	_, err := s.client.Deploy(ctx, deployment)
	if refusal, ok := errors.AsType[*engine.Error](err); ok && refusal.Message != "" {
		return fmt.Errorf("cannot deploy: %s", refusal.Message)
	}
	return err
}
