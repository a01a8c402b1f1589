// Package javatest has a scope for testing expressions and scripts without an engine.
package javatest

import (
	"maps"
	"slices"
	"time"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// Scope is an execution with no parent. Its only property is its currentActivityId, "it".
type Scope struct {
	Variables map[string]value.Value
	// Refusal, if set, is the error of every SetVariable.
	Refusal error
}

var _ java.Scope = (*Scope)(nil)

func (s *Scope) Variable(name string, _ bool) (value.Value, bool) {
	v, ok := s.Variables[name]
	return v, ok
}

func (s *Scope) VariableNames(bool) []string { return slices.Collect(maps.Keys(s.Variables)) }

func (s *Scope) SetVariable(name string, v value.Value, _ bool) error {
	if s.Refusal == nil {
		s.RewriteVariable(name, v)
	}
	return s.Refusal
}

func (s *Scope) RewriteVariable(name string, v value.Value) { s.Variables[name] = v }

func (s *Scope) RemoveVariable(name string, _ bool) error {
	delete(s.Variables, name)
	return nil
}

func (s *Scope) Object(name string) java.Object {
	if name != "execution" {
		return nil
	}
	return s
}

func (*Scope) Property(name string) (value.Value, bool) {
	return value.OfString("it"), name == "currentActivityId"
}

func (*Scope) Now() time.Time { return time.Date(2031, time.January, 31, 9, 0, 0, 0, time.UTC) }

// New returns a scope with the members of a JSON object as its variables, as if sent with no type.
func New(document string) *Scope {
	node, err := value.ParseNode(document)
	if err != nil {
		panic(err)
	}
	s := &Scope{Variables: map[string]value.Value{}}
	for _, e := range node.Content().Mapping().Entries() {
		s.Variables[e.Key.Text()], _ = e.Value.Variable() // plain JSON can always be stored
	}
	return s
}
