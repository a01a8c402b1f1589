// Package lockstep records what a real engine does with a series of steps, and
// checks that another engine does the same.
//
// Ids differ between engines, so steps and transcripts hold names in their
// place, such as «external-task/SendMail#2». A name tells what the thing is,
// so it outlasts most cuts to the model when a failing episode shrinks.
package lockstep

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Epoch is the time at which every episode begins.
var Epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// Source marks the deployments that a walk makes.
const Source = "taskrig-walk"

// Models holds BPMN documents by resource name.
type Models map[string]string

// Step is one request, or one move of the clock.
type Step struct {
	Kind  string    `json:"kind"` // groups figures and disagreements
	Clock time.Time `json:"clock,omitzero"`

	Method string            `json:"method,omitempty"`
	Path   string            `json:"path,omitempty"`
	Params map[string]string `json:"params,omitempty"` // the query string, or the fields of a deployment
	Body   json.RawMessage   `json:"body,omitempty"`
	Files  []string          `json:"files,omitempty"` // the models to deploy

	Reach    Reach    `json:"reach,omitempty"`
	SortedBy []string `json:"sortedBy,omitempty"` // the fields that order the answer
	Paged    bool     `json:"paged,omitempty"`
}

// Reach is how much of the state a step can change. It only saves questions to
// the recorded engine: the engine under test is always asked for everything.
type Reach string

const (
	Everything    Reach = ""
	ExternalTasks Reach = "external-tasks"
	Nothing       Reach = "nothing"
)

func (s Step) String() string {
	if !s.Clock.IsZero() {
		return "clock " + s.Clock.Format(time.RFC3339Nano)
	}
	words := []string{s.Method, s.Path}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		words = append(words, fmt.Sprintf("%s=%s", name, s.Params[name]))
	}
	words = append(words, s.Files...)
	if s.Body != nil {
		words = append(words, string(s.Body))
	}
	return strings.Join(words, " ")
}

// resolve puts one engine's ids in place of the names. It reports false if a
// name stands for nothing, as when the step that made the thing was left out.
func (s Step) resolve(ids map[string]string) (Step, bool) {
	known := true
	fill := func(text string) string {
		return replaceNames(text, func(name string) string {
			id, ok := ids[name]
			known = known && ok
			return id
		})
	}
	s.Path = fill(s.Path)
	s.Params = maps.Clone(s.Params)
	for name, value := range s.Params {
		s.Params[name] = fill(value)
	}
	if s.Body != nil {
		s.Body = json.RawMessage(fill(string(s.Body)))
	}
	return s, known
}
