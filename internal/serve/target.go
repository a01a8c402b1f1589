package serve

import (
	"context"
	"fmt"
	"slices"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/suggest"
)

// checkTarget returns an error unless a deployed external task has the target
// as its id, or can have it as its topic. A fault that never strikes would pass
// for one that the worker survived.
func (s *Server) checkTarget(ctx context.Context, target string) error {
	definitions, err := query[[]engine.ProcessDefinition](ctx, s, "/process-definition")
	if err != nil {
		return err
	}
	var known []string
	for _, definition := range slices.Backward(definitions) { // the latest are the likeliest
		process, err := s.processOf(ctx, definition)
		if err != nil {
			return err
		}
		for _, e := range process.Elements {
			external := e.External()
			if external == nil || external.Topic == nil {
				continue
			}
			if target == e.ID || target == external.Topic.Text || !external.Topic.IsLiteral() {
				return nil
			}
			known = append(known, e.ID, external.Topic.Text)
		}
	}
	if len(known) == 0 {
		return fmt.Errorf("no external task is deployed, so nothing can strike %q: deploy its model first", target)
	}
	return fmt.Errorf("no external task has the topic or id %q%s", target, suggest.Near(target, known))
}

func (s *Server) processOf(ctx context.Context, definition engine.ProcessDefinition) (*bpmn.Process, error) {
	file, err := s.modelOf(ctx, definition)
	if err != nil {
		return nil, err
	}
	text, err := bpmnfile.Decode(file.Data)
	if err != nil {
		return nil, err
	}
	model, err := bpmn.Read(file.Path, text)
	if err != nil {
		return nil, err
	}
	return model.Process(definition.Key), nil
}
