package scaffold

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/check"
	"github.com/taskrig/taskrig/internal/scaffold/happypath"
)

// A project is what the templates are filled from. Its strings are Go source.
type project struct {
	Handlers   []*handler
	Specs      []spec
	JavaScript bool

	processes, topics, errors, messages, signals, elements *group
	notes                                                  []string
}

type handler struct {
	Func, Topic    string
	Tasks          []string
	Inputs, Errors []string
	Sets           []string
}

func plan(ctx context.Context, home string, models []bpmnfile.Prepared, progress func(done, total int)) *project {
	p := &project{
		processes: newGroup("Process", "The keys of the processes."),
		topics:    newGroup("Topic", "The topics of the external tasks."),
		errors:    newGroup("Error", "The codes of the BPMN errors."),
		messages:  newGroup("Message", "The names of the messages."),
		signals:   newGroup("Signal", "The names of the signals."),
		elements:  newGroup("Element", "The ids of the elements."),
	}
	var goals []happypath.Goal
	for _, model := range models {
		p.JavaScript = p.JavaScript || slices.ContainsFunc(model.Model.Scripts, (*bpmn.Script).IsJavaScript)
		for _, process := range model.Model.Processes {
			p.declare(process)
			goals = append(goals, goalOf(process, model, models))
		}
	}
	paths, sets := happypath.Find(ctx, goals, progress)
	p.addHandlers(goals, sets)
	for i, goal := range goals {
		p.addSpec(home, goal, paths[i])
	}
	return p
}

// goalOf gathers a process's file and the files of all that it calls.
func goalOf(process *bpmn.Process, own bpmnfile.Prepared, all []bpmnfile.Prepared) happypath.Goal {
	goal := happypath.Goal{Process: process, Spare: check.UnsetReceivers(own.Model)}
	var add func(bpmnfile.Prepared)
	add = func(model bpmnfile.Prepared) {
		goal.Models = append(goal.Models, model.Model)
		goal.Resources = append(goal.Resources, engine.Resource{Name: model.ResourceName(), Content: model.Data})
		for _, caller := range model.Model.Processes {
			for _, e := range caller.Elements {
				if e.Call == nil || e.Call.Key == nil {
					continue
				}
				defines := func(m *bpmn.Model) bool { return m.Process(e.Call.Key.Text) != nil }
				i := slices.IndexFunc(all, func(m bpmnfile.Prepared) bool { return defines(m.Model) })
				if i >= 0 && !slices.ContainsFunc(goal.Models, defines) {
					add(all[i])
				}
			}
		}
	}
	add(own)
	return goal
}

func (p *project) declare(process *bpmn.Process) {
	p.processes.add(process.ID, telling(process.ID, process.Name), "")
	for _, e := range process.Elements {
		if e.Kind == bpmn.ProcessRoot || e.Kind == bpmn.MultiInstanceBody {
			continue
		}
		p.elements.add(e.ID, telling(e.ID, e.Name), asDrawn(e))
		if topic, ok := fixedTopic(e); ok {
			p.topics.add(topic, topic, "")
		}
		switch trigger := e.Trigger(); {
		case trigger == bpmn.Error && e.Event.Code != "":
			p.errors.add(e.Event.Code, e.Event.Code, "")
		case trigger == bpmn.Message && e.Event.Name != nil && e.Event.Name.IsLiteral():
			p.messages.add(e.Event.Name.Text, e.Event.Name.Text, "")
		case trigger == bpmn.Signal && e.Event.Name != nil && e.Event.Name.IsLiteral():
			p.signals.add(e.Event.Name.Text, e.Event.Name.Text, "")
		}
	}
}

// asDrawn helps to find an element in the diagram, which shows no ids.
func asDrawn(e *bpmn.Element) string {
	if e.Name == "" {
		return e.Kind.String()
	}
	return e.Kind.String() + ": " + e.Name
}

// fixedTopic returns an external task's topic, unless an expression chooses it.
func fixedTopic(e *bpmn.Element) (string, bool) {
	external := e.External()
	if external == nil || external.Topic == nil || external.Topic.Text == "" || !external.Topic.IsLiteral() {
		return "", false
	}
	return external.Topic.Text, true
}

func (p *project) addHandlers(goals []happypath.Goal, sets happypath.Handlers) {
	byTopic := map[string]*handler{}
	handlerOf := func(topic string) *handler {
		if byTopic[topic] == nil {
			p.topics.add(topic, topic, "")
			name := p.topics.ref(topic)
			byTopic[topic] = &handler{
				Func: "handle" + strings.TrimPrefix(name, p.topics.prefix), Topic: name,
				Sets: pairs(sets[topic], "task.Set(%s, %s)"),
			}
			p.Handlers = append(p.Handlers, byTopic[topic])
		}
		return byTopic[topic]
	}
	for _, goal := range goals {
		for _, e := range goal.Process.Elements {
			if topic, ok := fixedTopic(e); ok {
				p.describe(handlerOf(topic), e)
			}
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(sets)) { // those that an expression chose
		handlerOf(topic)
	}
}

// describe tells a handler's author what the model offers at one of its tasks.
func (p *project) describe(h *handler, task *bpmn.Element) {
	note := func(list *[]string, item string) {
		if !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
	note(&h.Tasks, oneLine(cmp.Or(task.Name, task.ID)))
	for _, input := range task.Inputs {
		note(&h.Inputs, oneLine(input.Name))
	}
	for _, catcher := range task.ErrorCatchers() {
		if catcher.Event.Code != "" {
			note(&h.Errors, p.errors.ref(catcher.Event.Code))
		}
	}
}

// Groups returns the blocks of constants that are not empty.
func (p *project) Groups() []*group {
	groups := []*group{p.processes, p.topics, p.errors, p.messages, p.signals, p.elements}
	return slices.DeleteFunc(groups, func(g *group) bool { return len(g.Constants) == 0 })
}

// HandlersUseEngine reports whether handlers.go must import package engine.
func (p *project) HandlersUseEngine() bool {
	return slices.ContainsFunc(p.Handlers, func(h *handler) bool { return mentions(h.Sets, "engine") })
}

// SpecsUse reports whether worker_test.go must import a package.
func (p *project) SpecsUse(name string) bool {
	return slices.ContainsFunc(p.Specs, func(s spec) bool { return mentions(s.Lines, name) })
}
