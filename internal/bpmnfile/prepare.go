package bpmnfile

import (
	"fmt"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// DefaultTimeToLive is the historyTimeToLive, in days, that Prepare supplies.
const DefaultTimeToLive = 30

// Prepared is a model that is ready to be sent to an engine.
type Prepared struct {
	File                        // with Data in UTF-8
	Model           *bpmn.Model // as bpmn.Read gives it, so an engine may still refuse it
	AddedTimeToLive bool
}

// Prepare decodes a file, refuses one that Explain objects to, and supplies a
// missing historyTimeToLive.
func Prepare(file File) (Prepared, error) {
	text, err := Decode(file.Data)
	if err != nil {
		return Prepared{}, fmt.Errorf("%s: %w", file.Path, err)
	}
	if err := Explain(file.Path, text); err != nil {
		return Prepared{}, err
	}
	data := WithHistoryTimeToLive(text, DefaultTimeToLive)
	model, err := bpmn.Read(file.Path, data)
	if err != nil {
		return Prepared{}, err
	}
	return Prepared{File{file.Path, data}, model, len(data) != len(text)}, nil
}
