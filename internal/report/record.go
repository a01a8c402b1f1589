package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/diagram"
)

// What one scenario may add to the page. Coverage counts everything.
const (
	maxEvents = 2000
	maxText   = 4000 // bytes of an event's text or a variable's value
)

// A record is one line of the page. One of its pointers is set.
type record struct {
	origin
	Start    *startRecord    `json:"start,omitempty"`
	Model    *modelRecord    `json:"model,omitempty"`
	Scenario *scenarioRecord `json:"scenario,omitempty"`
}

// An origin tells which run of which suite wrote a record.
type origin struct {
	Suite string `json:"suite"`
	Run   string `json:"run"`
}

type startRecord struct {
	Name string    `json:"name"`
	Time time.Time `json:"time"`
}

type scenarioRecord struct {
	Scenario
	Instances []instanceRecord `json:"instances,omitempty"`
}

// An encoder turns scenarios into records, and each model into one only once.
type encoder struct {
	origin origin
	// coverageOnly leaves out all that the scenarios say and hold, which nobody asked to have stored.
	coverageOnly bool
	models       map[string]*knownModel // by content
	pending      bytes.Buffer
}

type knownModel struct {
	*bpmn.Model
	id string
}

func newEncoder(from origin) *encoder {
	return &encoder{origin: from, models: map[string]*knownModel{}}
}

// write relies on encoding/json escaping "<", so that no text can end the page's data block.
func (e *encoder) write(r record) error {
	r.origin = e.origin
	return json.NewEncoder(&e.pending).Encode(r)
}

func (e *encoder) model(source Source) (*knownModel, error) {
	if known := e.models[string(source.XML)]; known != nil {
		return known, nil
	}
	model := &knownModel{readModel(source), shortDigest(source.XML)}
	e.models[string(source.XML)] = model
	described := describeModel(model.id, model.Model)
	if !e.coverageOnly {
		described.Drawings = diagram.Draw(model.Model)
	}
	return model, e.write(record{Model: described})
}

func (e *encoder) scenario(s Scenario) (err error) {
	models := make(map[int]*knownModel, len(s.Models))
	for i, source := range s.Models {
		if models[i], err = e.model(source); err != nil {
			return err
		}
	}
	eventsOf := map[string][]Event{}
	for _, event := range s.Timeline {
		eventsOf[event.Instance] = append(eventsOf[event.Instance], event)
	}
	r := &scenarioRecord{Instances: make([]instanceRecord, len(s.Instances))}
	for i, instance := range s.Instances {
		if model := models[instance.File]; model != nil && model.Process(instance.Process) != nil {
			r.Instances[i].Model = model.id
			r.Instances[i].trace(model.Process(instance.Process), instance.Path, eventsOf[instance.ID])
		}
	}
	if !e.coverageOnly {
		r.tell(s)
	}
	return e.write(record{Scenario: r})
}

// tell adds what the page shows of a scenario beside its coverage.
func (r *scenarioRecord) tell(s Scenario) {
	r.Scenario = s
	positions := map[string]string{}
	for i, instance := range s.Instances {
		if len(s.Instances) > 1 {
			positions[instance.ID] = strconv.Itoa(i + 1)
		}
		instance.Variables = maps.Clone(instance.Variables)
		for name, value := range instance.Variables {
			instance.Variables[name] = clipped(value)
		}
		r.Instances[i].Instance = instance
	}
	// The page numbers the instances, which is shorter than their ids and easier to read.
	r.Timeline = abridged(s.Timeline)
	for i, event := range r.Timeline {
		r.Timeline[i].Instance = positions[event.Instance]
	}
}

// abridged keeps the two ends of a very long timeline.
func abridged(timeline []Event) []Event {
	const half = maxEvents / 2
	head, gap, tail := timeline, []Event(nil), []Event(nil)
	if left := len(timeline) - maxEvents; left > 0 {
		head, tail = timeline[:half], timeline[len(timeline)-half:]
		gap = []Event{{At: timeline[half].At, Text: fmt.Sprintf("… %d events left out …", left)}}
	}
	events := slices.Concat(head, gap, tail)
	for i := range events {
		events[i].Text = clipped(events[i].Text)
	}
	return events
}

func clipped(text string) string {
	if len(text) <= maxText {
		return text
	}
	end := maxText
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return fmt.Sprintf("%s… (%d bytes)", text[:end], len(text))
}

func shortDigest(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:6])
}
