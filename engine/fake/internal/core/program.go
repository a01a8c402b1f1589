package core

import (
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/javahash"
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

func (p *process) activity(element *bpmn.Element) *Activity {
	if element == nil {
		return nil
	}
	return &p.activities[element.Index]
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
		a.events = javahash.MapOrder(a.events, func(event *Activity) string { return event.ID })
		a.timers = javahash.MapOrder(a.timers, func(timer *jobType) string { return timer.activity.ID })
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
	if external := element.External(); external != nil && external.Topic != nil {
		a.plainTopic = external.Topic.Text != "" && !strings.ContainsAny(external.Topic.Text, `{\`)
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
