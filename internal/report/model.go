package report

import (
	"cmp"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/diagram"
	"github.com/taskrig/taskrig/retrycycle"
)

// The failure modes that every external task has. Each error that the model
// catches there is one more.
const (
	modeRetry       = "retry"
	modeIncident    = "incident"
	modeLockExpired = "lock expiry"
)

// A modelRecord holds a model's drawings and all that a suite can cover in it.
type modelRecord struct {
	ID        string            `json:"id"` // a digest of the file
	File      string            `json:"file"`
	Processes []processRecord   `json:"processes"`
	Drawings  []diagram.Drawing `json:"drawings"`
}

type processRecord struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Elements []elementRecord `json:"elements,omitempty"`
	Flows    []flowRecord    `json:"flows,omitempty"`
}

type elementRecord struct {
	ID    string   `json:"id"`
	Name  string   `json:"name,omitempty"`
	Kind  string   `json:"kind"`
	Topic string   `json:"topic,omitempty"`
	Modes []string `json:"modes,omitempty"`
}

type flowRecord struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitempty"`
	Source string `json:"source"`
	Target string `json:"target"`
}

// readModel gives an empty model for a file that cannot be read. The page then says that it has no drawing.
func readModel(source Source) *bpmn.Model {
	if xml, err := bpmnfile.Decode(source.XML); err == nil {
		if model, err := bpmn.Read(source.Name, xml); err == nil {
			return model
		}
	}
	return &bpmn.Model{File: source.Name}
}

func describeModel(id string, model *bpmn.Model) *modelRecord {
	record := &modelRecord{ID: id, File: model.File}
	for _, process := range model.Processes {
		record.Processes = append(record.Processes, describeProcess(process))
	}
	return record
}

func describeProcess(process *bpmn.Process) processRecord {
	record := processRecord{ID: process.ID, Name: cmp.Or(process.Name, process.ID)}
	for _, e := range process.Elements {
		if e.Kind == bpmn.ProcessRoot || e.Kind == bpmn.MultiInstanceBody {
			continue
		}
		element := elementRecord{ID: e.ID, Name: e.Name, Kind: e.Kind.String()}
		if e.Trigger() != bpmn.None && e.Kind != bpmn.ReceiveTask {
			element.Kind = e.Trigger().String() + " " + element.Kind
		}
		if external := e.External(); external != nil && external.Topic != nil {
			element.Topic, element.Modes = external.Topic.Text, failureModes(e)
		}
		record.Elements = append(record.Elements, element)
	}
	for _, f := range process.Flows {
		record.Flows = append(record.Flows, flowRecord{ID: f.ID, Name: f.Name, Source: f.Source.Inner().ID, Target: f.Target.Inner().ID})
	}
	return record
}

func failureModes(task *bpmn.Element) []string {
	modes := []string{modeRetry, modeIncident, modeLockExpired}
	if neverRetries(task) {
		modes = modes[1:]
	}
	for _, catcher := range task.ErrorCatchers() {
		modes = append(modes, errorMode(catcher))
	}
	return modes
}

// neverRetries reports a cycle such as R0/PT1M, which no scenario could make retry.
func neverRetries(task *bpmn.Element) bool {
	never := false
	for _, property := range task.Properties {
		if cycle, err := retrycycle.Parse(property.Value); property.Name == "RETRY_CONFIG" && err == nil {
			remaining, _ := cycle.Next(nil)
			never = remaining == 0
		}
	}
	return never
}

func errorMode(catcher *bpmn.Element) string {
	if catcher.Event.Code == "" {
		return "any error"
	}
	return "error " + catcher.Event.Code
}
