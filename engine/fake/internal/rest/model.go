package rest

import (
	"bytes"
	"errors"
	"sync"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

// prepare returns a resource that owns its data and, if it is a model, is compiled.
func prepare(upload core.Resource) (core.Resource, error) {
	if !bpmnfile.IsModel(upload.Name) {
		return core.Resource{Name: upload.Name, Data: bytes.Clone(upload.Data)}, nil
	}
	if resource, ok := compiled.get(upload); ok {
		return resource, nil
	}
	resource := core.Resource{Name: upload.Name, Data: bytes.Clone(upload.Data)}
	text, err := bpmnfile.Decode(resource.Data)
	if err != nil {
		return resource, engineError(core.EngineException, "ENGINE-09003 Could not parse '%s'. %v", resource.Name, err)
	}
	resource.Program, err = core.Compile(resource.Name, text)
	if refusal, ok := errors.AsType[*bpmn.Refusal](err); ok {
		return resource, refused(refusal)
	}
	if err == nil {
		compiled.put(resource)
	}
	return resource, err
}

// modelCache shares compiled models among a process's engines: each scenario deploys the same files anew.
type modelCache struct {
	mu     sync.RWMutex
	models map[modelKey]core.Resource
	size   int
}

type modelKey struct{ name, content string }

// maxCached bounds the XML that the cache holds.
const maxCached = 32 << 20

var compiled = modelCache{models: map[modelKey]core.Resource{}}

func (c *modelCache) get(upload core.Resource) (core.Resource, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	resource, ok := c.models[modelKey{upload.Name, string(upload.Data)}]
	return resource, ok
}

func (c *modelCache) put(resource core.Resource) {
	if len(resource.Data) > maxCached {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(resource.Data); c.size > maxCached {
		clear(c.models)
		c.size = len(resource.Data)
	}
	c.models[modelKey{resource.Name, string(resource.Data)}] = resource
}

var problemColumns = columns[bpmn.Problem]{
	{"message", func(p bpmn.Problem) cell { return text(p.Message) }},
	{"line", func(p bpmn.Problem) cell { return number(p.Line) }},
	{"column", func(p bpmn.Problem) cell { return number(p.Column) }},
	{"mainElementId", func(p bpmn.Problem) cell { return nonEmpty(p.Element) }},
	{"\u0435lementIds", func(p bpmn.Problem) cell { // Camunda spells it with a Cyrillic letter
		return cell{kind: jsonCell, text: string(appendArray(nil, p.ElementIDs, jackson.AppendString))}
	}},
}

func refused(r *bpmn.Refusal) error {
	cause := &core.Error{Type: core.EngineException, Message: r.Message}
	if r.Kind != bpmn.Invalid {
		return cause
	}
	details := append(appendName([]byte{'{'}, r.File), `{"errors":`...)
	details = append(appendArray(details, r.Errors, problemColumns.appendObject), `,"warnings":`...)
	details = append(appendArray(details, r.Warnings, problemColumns.appendObject), `}}`...)
	f := wrapped(cause, badRequest, "ParseException", r.Message)
	f.details = details
	return f
}
