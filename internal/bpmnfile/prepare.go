package bpmnfile

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// DefaultTimeToLive is the historyTimeToLive, in days, that Prepare supplies.
const DefaultTimeToLive = 30

// Prepared is a model that is ready to be sent to an engine.
type Prepared struct {
	File                        // with Data in UTF-8
	Model           *bpmn.Model // as bpmn.Read gives the file as saved, so an engine may still refuse it
	AddedTimeToLive bool
}

// ResourceName is the name to deploy the model under. With another ending than
// a model's, an engine would store the file and deploy nothing.
func (p Prepared) ResourceName() string {
	name := filepath.ToSlash(p.Path)
	if !IsModel(name) {
		name += ".bpmn"
	}
	return name
}

// Prepare decodes a file, refuses one that Explain objects to, and supplies a
// missing historyTimeToLive.
func Prepare(file File) (Prepared, error) {
	text, err := Decode(file.Data)
	if err != nil {
		return Prepared{}, fmt.Errorf("%s: %w", file.Path, err)
	}
	model, err := bpmn.Read(file.Path, text)
	if err != nil {
		return Prepared{}, err
	}
	if err := Explain(model); err != nil {
		return Prepared{}, err
	}
	data := text
	if slices.ContainsFunc(model.Processes, func(p *bpmn.Process) bool { return p.HistoryTimeToLive == nil }) {
		data = WithHistoryTimeToLive(text, DefaultTimeToLive)
	}
	return Prepared{File{file.Path, data}, model, len(data) != len(text)}, nil
}
