package core

import (
	"fmt"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// An Activity is an element of a process, or the process itself, ready to run.
type Activity struct {
	ID    string
	Type  string // Camunda's activityType
	Name  *string
	Model *bpmn.Element

	process   *process
	parent    *Activity // its flow scope
	host      *Activity // the scope that listens for this event, or for this event subprocess
	behaviour behaviour
	entry     entryMode

	isScope            bool // it gets an execution of its own
	composite          bool // it runs other activities inside itself
	throwsCompensation bool
	plainTopic         bool // its topic needs no evaluating

	startListeners, endListeners []*bpmn.Listener

	// What a scope listens for while it is active.
	events []*Activity
	timers []*jobType

	asyncBefore, asyncAfter, asyncSignal *jobType
}

func (a *Activity) String() string {
	if a == nil {
		return "the process"
	}
	return fmt.Sprintf("%s %q (%s:%d)", a.Model.Kind, a.ID, a.process.model.Model.File, a.Model.Line)
}

func (a *Activity) compensationHandler() *Activity {
	return a.process.activity(a.Model.CompensationHandler)
}

// handler returns the activity that starts when the event a occurs.
func (a *Activity) handler() *Activity {
	if a.Model.Kind == bpmn.StartEvent && a.parent.Model.Kind == bpmn.EventSubProcess {
		return a.parent
	}
	return a
}

// encloses reports whether inner lies, at any depth, inside a.
func (a *Activity) encloses(inner *Activity) bool {
	for scope := inner.parent; scope != nil; scope = scope.parent {
		if scope == a {
			return true
		}
	}
	return false
}

// enclosing returns the subprocess or multi-instance body around a, and nil at the top level.
func (a *Activity) enclosing() *Activity {
	if a.parent == a.process.root {
		return nil
	}
	return a.parent
}

func (a *Activity) startsProcess() bool {
	return a.Model.Kind == bpmn.StartEvent && a.parent == a.process.root
}
