package worker

import (
	"context"
	"sync"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
)

const maxCachedModels = 256

// A modelCache holds deployed models, which never change, by definition id.
type modelCache struct {
	mu     sync.Mutex
	models map[string]*bpmn.Model
}

func (c *modelCache) get(ctx context.Context, client *engine.Client, definitionID string) (*bpmn.Model, error) {
	c.mu.Lock()
	model := c.models[definitionID]
	c.mu.Unlock()
	if model != nil {
		return model, nil
	}
	xml, err := client.DefinitionXML(ctx, definitionID)
	if err != nil {
		return nil, err
	}
	if model, err = bpmn.Read(definitionID, []byte(xml)); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.models == nil || len(c.models) >= maxCachedModels {
		c.models = map[string]*bpmn.Model{}
	}
	c.models[definitionID] = model
	return model, nil
}
