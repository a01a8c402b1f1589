// Package happypath finds a way through a process by trying it on the fake: the
// steps that a spec must take, the stubs that it needs, and who must set which
// variable to what.
package happypath

import (
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
)

// A Goal is a process, with the files that it needs deployed.
type Goal struct {
	Process   *bpmn.Process
	Models    []*bpmn.Model
	Resources []engine.Resource
	Spare     []string // variables that other paths need, to be set even if this one does not
}

// A Path is the best way that was found through a process.
type Path struct {
	Steps []Step          // none if the process could not be started
	Stubs map[string]Stub // by element or flow id

	Completed bool
	End       string   // an end event that was passed
	Waiting   []string // where the instance stays, if it did not complete
	Problem   string   // why it did not
	Broken    bool     // the problem also strikes a spec that takes only these steps
	Tasks     int      // external tasks that were completed
}

// A Stub is what a stand-in must do.
type Stub struct {
	Sets   engine.Vars
	Result any // nil if nothing reads it
}

// An Action is a kind of step.
type Action string

// The actions of a [Step].
const (
	Start            Action = "start"
	StartAt          Action = "start-at"
	StartByMessage   Action = "start-by-message"
	CompleteUserTask Action = "user-task"
	Message          Action = "message"
	Signal           Action = "signal"
	SetVariables     Action = "set-variables"
	NextTimer        Action = "next-timer"
	Advance          Action = "advance"

	completeTask Action = "external-task"
	runStub      Action = "stub"
)

// A Step is one thing that the spec does.
type Step struct {
	Action Action
	Name   string   // of the element, message or signal
	Via    []string // the call activities that lead to the instance
	Vars   engine.Vars
	Wait   time.Duration // of an Advance
}

// Handlers holds the variables that each topic's handler sets.
type Handlers map[string]engine.Vars
