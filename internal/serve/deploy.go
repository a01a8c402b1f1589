package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/juel"
)

// Deploy deploys the models together, so that they can call each other under any binding.
func (s *Server) Deploy(ctx context.Context, models []bpmnfile.Prepared) error {
	deployment := engine.Deployment{Name: "taskrig serve"}
	for _, model := range models {
		deployment.Resources = append(deployment.Resources, engine.Resource{Name: model.ResourceName(), Content: model.Data})
	}
	_, err := s.client.Deploy(ctx, deployment)
	if refusal, ok := errors.AsType[*engine.Error](err); ok && refusal.Message != "" {
		return cmp.Or(problemsOf(models), fmt.Errorf("cannot deploy: %s", refusal.Message))
	}
	return err
}

// problemsOf names the file, line and element of each thing that Camunda refuses.
// Its own answer stops at the first file, and often names none of the three.
func problemsOf(models []bpmnfile.Prepared) error {
	var problems []error
	options := bpmn.Options{CheckExpression: func(e *bpmn.Expr) error {
		_, err := juel.Compile(e.Text)
		return err
	}}
	fileOf := map[string]string{} // by process
	for _, model := range models {
		_, err := bpmn.Parse(model.Path, model.Data, options)
		problems = append(problems, err)
		for _, process := range model.Model.Processes {
			if other, taken := fileOf[process.ID]; taken && other != model.Path {
				problems = append(problems, fmt.Errorf("%s:%d: %s: %s has a process with this id too; leave one of the files out",
					model.Path, process.Line, process.ID, other))
			}
			fileOf[process.ID] = model.Path
		}
	}
	return errors.Join(problems...)
}
