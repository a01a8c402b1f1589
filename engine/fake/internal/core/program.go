package core

import (
	"fmt"
	"slices"
	"unicode/utf16"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
)

// A Program is a compiled BPMN file. It is immutable, so engines can share it.
type Program struct {
	Model     *bpmn.Model
	processes []*process
}

// Compile reads a model from UTF-8 text. Its error is a *bpmn.Refusal.
func Compile(file string, xml []byte) (*Program, error) {
	compiled := map[int]*juel.Expression{}
	model, err := bpmn.Parse(file, xml, bpmn.Options{CheckExpression: func(source *bpmn.Expr) (err error) {
		compiled[source.Index], err = juel.Compile(source.Text)
		return err
	}})
	if err != nil {
		return nil, err
	}
	expressions := make([]*juel.Expression, len(model.Expressions))
	for i := range expressions {
		expressions[i] = compiled[i]
	}
	program := &Program{Model: model}
	for _, p := range model.Processes {
		program.processes = append(program.processes, compileProcess(p, expressions))
	}
	return program, nil
}

// A process is what the definitions of one BPMN process have in common.
type process struct {
	model       *bpmn.Process
	root        *Activity
	activities  []Activity         // by bpmn.Element.Index
	expressions []*juel.Expression // by bpmn.Expr.Index
	jobTypes    int
	initiator   string // the variable for the user who starts it
	conditional bool   // it has conditional events, so writing a variable can move it
}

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

func (p *process) activity(element *bpmn.Element) *Activity {
	if element == nil {
		return nil
	}
	return &p.activities[element.Index]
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

func compileProcess(model *bpmn.Process, expressions []*juel.Expression) *process {
	p := &process{model: model, activities: make([]Activity, len(model.Elements)), expressions: expressions}
	p.root = p.activity(model.Root)
	for _, element := range model.Elements {
		p.compileActivity(element)
	}
	p.root.Type = "processDefinition"
	for i := range p.activities {
		p.compileEvents(&p.activities[i])
	}
	for i := range p.activities {
		a := &p.activities[i]
		a.events = inHashOrder(a.events, func(event *Activity) string { return event.ID })
		a.timers = inHashOrder(a.timers, func(timer *jobType) string { return timer.activity.ID })
	}
	return p
}

func (p *process) compileActivity(element *bpmn.Element) {
	a := p.activity(element)
	*a = Activity{
		ID: element.ID, Type: element.Type, Model: element,
		process: p, parent: p.activity(element.Parent), host: p.activity(element.Host),
		behaviour: behaviourOf(element), entry: entryModeOf(element), isScope: element.IsScope || element.Parent == nil,
	}
	if element.HasName {
		a.Name = &element.Name
	}
	if element.Kind == bpmn.EventSubProcess {
		a.host = a.parent
	}
	_, a.composite = a.behaviour.(composite)
	switch a.behaviour.(type) {
	case compensationThrow, cancelEnd:
		a.throwsCompensation = true
	}
	for _, listener := range element.Listeners {
		switch listener.Event {
		case "start":
			a.startListeners = append(a.startListeners, listener)
		case "end":
			a.endListeners = append(a.endListeners, listener)
		}
	}
	if element.AsyncBefore {
		a.asyncBefore = p.newJobType(a, continuationJob)
	}
	if element.AsyncAfter {
		a.asyncAfter = p.newJobType(a, continuationJob)
	}
}

// compileEvents gives the event a to the scope that listens for it.
func (p *process) compileEvents(a *Activity) {
	if a.Model.UserTask != nil {
		for _, listener := range a.Model.UserTask.Listeners {
			if listener.Timer != nil {
				timeout := p.newJobType(a, timeoutJob)
				timeout.timer, timeout.listener = listener.Timer, listener
				a.timers = append(a.timers, timeout)
			}
		}
	}
	scope := a.host
	if scope == nil && (a.Model.Kind == bpmn.CatchEvent || a.Model.Kind == bpmn.ReceiveTask) {
		scope = a
	}
	if a.startsProcess() && a.Model.Event != nil && a.Model.Event.Initiator != "" {
		p.initiator = a.Model.Event.Initiator
	}
	trigger := a.Model.Trigger()
	if trigger == bpmn.Conditional {
		p.conditional = true
	}
	if trigger == bpmn.Signal && (a.Model.Kind == bpmn.CatchEvent || a.startsProcess()) {
		a.asyncSignal = p.newJobType(a, signalJob)
	}
	switch {
	case trigger == bpmn.Timer && a.startsProcess():
		start := p.newJobType(a, startTimerJob)
		start.timer = a.Model.Event.Timer
		a.timers = append(a.timers, start)
	case scope == nil || a.startsProcess():
	case trigger == bpmn.Timer:
		timer := p.newJobType(a, timerJob)
		timer.timer = a.Model.Event.Timer
		scope.timers = append(scope.timers, timer)
	case trigger == bpmn.Message || trigger == bpmn.Signal || trigger == bpmn.Conditional:
		scope.events = append(scope.events, a)
	}
}

func (a *Activity) startsProcess() bool {
	return a.Model.Kind == bpmn.StartEvent && a.parent == a.process.root
}

// inHashOrder returns items in the order of a Java HashMap with those keys.
// Camunda keeps events and variables in such maps, and their order shows in what fires first.
func inHashOrder[T any](items []T, key func(T) string) []T {
	buckets := uint32(16)
	for uint32(len(items)) > buckets/4*3 {
		buckets *= 2
	}
	bucket := func(item T) int {
		var hash uint32
		for _, unit := range utf16.Encode([]rune(key(item))) {
			hash = 31*hash + uint32(unit)
		}
		return int((hash ^ hash>>16) % buckets)
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return bucket(a) - bucket(b) })
}
