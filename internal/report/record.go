package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/bpmn"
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
	models map[string]*bpmn.Model // by digest
	lines  bytes.Buffer
}

func newEncoder(from origin) *encoder {
	return &encoder{origin: from, models: map[string]*bpmn.Model{}}
}

// write relies on encoding/json escaping "<", so that no text can end the page's data block.
func (e *encoder) write(r record) error {
	r.origin = e.origin
	return json.NewEncoder(&e.lines).Encode(r)
}

func (e *encoder) model(source Source) (id string, err error) {
	id = shortDigest(source.XML)
	if e.models[id] != nil {
		return id, nil
	}
	e.models[id] = readModel(source)
	return id, e.write(record{Model: describeModel(id, e.models[id])})
}

func (e *encoder) scenario(s Scenario) error {
	modelOf := map[string]string{} // by process
	for _, source := range s.Models {
		id, err := e.model(source)
		if err != nil {
			return err
		}
		for _, process := range e.models[id].Processes {
			modelOf[process.ID] = id
		}
	}
	eventsOf := map[string][]Event{}
	for _, event := range s.Timeline {
		eventsOf[event.Instance] = append(eventsOf[event.Instance], event)
	}
	r := &scenarioRecord{Scenario: s}
	positions := map[string]string{}
	for i, instance := range s.Instances {
		if len(s.Instances) > 1 {
			positions[instance.ID] = strconv.Itoa(i + 1)
		}
		traced := instanceRecord{Instance: instance, Model: modelOf[instance.Process]}
		if traced.Model != "" {
			traced.trace(e.models[traced.Model].Process(instance.Process), eventsOf[instance.ID])
		}
		traced.Variables = make(map[string]string, len(instance.Variables))
		for name, value := range instance.Variables {
			traced.Variables[name] = clipped(value)
		}
		r.Instances = append(r.Instances, traced)
	}
	// The page numbers the instances, which is shorter than their ids and easier to read.
	r.Timeline = abridged(s.Timeline)
	for i, event := range r.Timeline {
		r.Timeline[i].Instance = positions[event.Instance]
	}
	return e.write(record{Scenario: r})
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
