package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
)

// A Catalog is what one scenario has deployed.
type Catalog struct {
	client *engine.Client

	mu          sync.Mutex
	files       []*File
	definitions map[string]*bpmn.Process // by id
}

// New returns an empty catalog of the client's engine.
func New(client *engine.Client) *Catalog {
	return &Catalog{client: client, definitions: map[string]*bpmn.Process{}}
}

// Deploy deploys the files together.
func (c *Catalog) Deploy(ctx context.Context, files []*File) error {
	resources := make([]engine.Resource, len(files))
	for i, f := range files {
		resources[i] = f.Resource
	}
	deployed, err := c.client.Deploy(ctx, engine.Deployment{Resources: resources})
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files = append(c.files, files...)
	for _, f := range files {
		for id, definition := range deployed.Definitions {
			if process := f.Model.Process(definition.Key); process != nil {
				c.definitions[id] = process
			}
		}
	}
	return nil
}

// Process returns a definition's process. One that was deployed by other means is fetched.
func (c *Catalog) Process(ctx context.Context, definitionID string) (*bpmn.Process, error) {
	if process := c.Deployed(definitionID); process != nil {
		return process, nil
	}
	xml, err := c.client.DefinitionXML(ctx, definitionID)
	if err != nil {
		return nil, err
	}
	model, err := bpmn.Read(definitionID, []byte(xml))
	if err != nil {
		return nil, err
	}
	key, _, _ := strings.Cut(definitionID, ":")
	process := model.Process(key)
	if process == nil && len(model.Processes) == 1 { // a long key is left out of the id
		process = model.Processes[0]
	}
	if process == nil {
		return nil, fmt.Errorf("cannot tell which process the definition %s is; deploy it with scenarios.Deploy", definitionID)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.definitions[definitionID] = process
	return process, nil
}

// Deployed returns a known definition's process, or nil.
func (c *Catalog) Deployed(definitionID string) *bpmn.Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.definitions[definitionID]
}

// Definitions returns the ids of the known definitions, sorted.
func (c *Catalog) Definitions() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.definitions))
}

// Files returns the deployed files, in order.
func (c *Catalog) Files() []*File {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.files)
}

// Processes yields the processes of the deployed files, in order.
func (c *Catalog) Processes(yield func(*bpmn.Process) bool) {
	for _, f := range c.Files() {
		for _, process := range f.Model.Processes {
			if !yield(process) {
				return
			}
		}
	}
}

// Elements yields the elements of all Processes.
func (c *Catalog) Elements(yield func(*bpmn.Element) bool) {
	for process := range c.Processes {
		for _, e := range process.Elements {
			if !yield(e) {
				return
			}
		}
	}
}
