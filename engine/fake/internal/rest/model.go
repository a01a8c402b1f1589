package rest

import (
	"bytes"
	"errors"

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
	if resource, ok := models.get(upload.Name, upload.Data); ok {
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
		models.put(resource.Name, resource.Data, resource)
	}
	return resource, err
}

var models = cache[core.Resource]{limit: 32 << 20}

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
