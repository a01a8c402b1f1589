package happypath

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	_ "github.com/taskrig/taskrig/engine/fake/javascript" // trials run scripts, as the written suite will
	"github.com/taskrig/taskrig/internal/bpmn"
)

// epoch is when a scenario begins.
var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// maxRepeats tells a loop that will not end from one that does.
const maxRepeats = 12

// A supplier is a step, a handler or a stub: something that can set variables.
type supplier struct {
	action Action
	name   string
}

// A trial runs one plan on a fresh engine, as a scenario with a worker would.
type trial struct {
	*search
	plan     *plan
	reversed bool // parallel tasks are completed last first
	engine   *fake.Engine
	client   *engine.Client

	root      string
	path      Path
	suppliers []supplier // in the order that they acted
	repeats   map[string]int
	visited   map[*bpmn.Element]bool
	unstubbed string // an element that asked for a stub
	failure   error

	timerStarts bool // a deployed process has a timer start event
}

func (s *search) try(ctx context.Context, p *plan, reversed bool) *trial {
	s.budget--
	s.progress()
	t := &trial{search: s, plan: p, reversed: reversed, repeats: map[string]int{}, visited: map[*bpmn.Element]bool{}}
	t.engine = fake.New(fake.Manual(epoch), fake.OnUnsupported(func(err error) {
		if missing, ok := errors.AsType[*fake.MissingStubError](err); ok {
			t.unstubbed = missing.ElementID
		}
	}))
	defer t.engine.Close()
	t.client = engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: t.engine}))
	t.path.Stubs = map[string]Stub{}
	for id := range p.stubs {
		t.engine.Stub(id, func(call *fake.Call) error { t.standIn(id, call); return nil })
	}
	if t.failure = t.run(ctx); t.failure != nil {
		t.path.Completed, t.path.Problem = false, t.failure.Error()
		if refusal, ok := errors.AsType[*engine.Error](t.failure); ok {
			t.path.Problem = cmp.Or(refusal.Message, t.path.Problem)
		}
	}
	return t
}

func (t *trial) standIn(id string, call *fake.Call) {
	result := t.resultOf(id)
	if t.guesses.knows(result) {
		t.plan.supplyAll(supplier{runStub, id}, []string{result})
	}
	sets := t.supply(runStub, id)
	for name, value := range sendable(sets) {
		if name == result {
			call.Return(value)
		} else {
			call.Set(name, value)
		}
	}
	t.path.Stubs[id] = Stub{Sets: sets, Result: sets[result]}
	delete(sets, result)
}

// supply notes that a supplier acts, and returns what it sets.
func (t *trial) supply(action Action, name string) engine.Vars {
	t.suppliers = append(t.suppliers, supplier{action, name})
	return t.variables(t.plan, supplier{action, name})
}

func (t *trial) run(ctx context.Context) error {
	if _, err := t.client.Deploy(ctx, engine.Deployment{Resources: t.goal.Resources}); err != nil {
		return err
	}
	if err := t.start(ctx); err != nil {
		return err
	}
	for {
		workErr := t.work(ctx)
		tokens, err := t.look(ctx)
		if err = cmp.Or(workErr, err); err != nil || t.path.Completed {
			t.path.Broken = err != nil
			return err
		}
		if err := t.step(ctx, tokens); err != nil {
			return err
		}
	}
}

func (t *trial) start(ctx context.Context) (err error) {
	process := t.goal.Process
	event := process.Root.Initial
	if i := slices.IndexFunc(process.Root.Children, func(e *bpmn.Element) bool { return e.Kind == bpmn.StartEvent }); event == nil && i >= 0 {
		event = process.Root.Children[i]
	}
	step := Step{Action: Start, Name: process.ID, Vars: t.supply(Start, "")}
	start := engine.Start{Key: process.ID, Variables: sendable(step.Vars)}
	switch {
	case event == nil:
		return errors.New("the process has no start event")
	case event.Trigger() == bpmn.Message && event.Event.Name != nil:
		step.Action, step.Name = StartByMessage, event.Event.Name.Text
		reached, err := t.client.SendMessage(ctx, engine.Message{Name: step.Name, Variables: start.Variables})
		if err != nil {
			return err
		}
		t.root, t.path.Steps = reached[0], []Step{step}
		return nil
	case event != process.Root.Initial:
		step.Action, step.Name, start.Before = StartAt, event.ID, []string{event.ID}
	}
	started, err := t.client.Start(ctx, start)
	if err == nil {
		t.root, t.path.Steps = started.ID, []Step{step}
	}
	return err
}

// A token waits at an element of the root instance, or of one that it called.
type token struct {
	element  *bpmn.Element
	instance string
	via      []string
}

// look notes how far the instance has come, and returns its tokens. Each running
// instance has one more at its root, since a token in an async job shows nowhere.
func (t *trial) look(ctx context.Context) ([]token, error) {
	t.path.Waiting = nil
	tokens, err := t.lookAt(ctx, t.root, nil)
	t.path.Completed = len(tokens) == 0
	return tokens, err
}

func (t *trial) lookAt(ctx context.Context, instance string, via []string) ([]token, error) {
	record, recordErr := t.client.HistoricInstance(ctx, instance)
	visits, visitsErr := t.client.HistoricActivities(ctx, engine.Filter{ProcessInstanceID: instance})
	if err := errors.Join(recordErr, visitsErr); err != nil {
		return nil, err
	}
	process := t.processes[record.DefinitionKey]
	var tokens []token
	if record.State == engine.Active {
		tokens = append(tokens, token{process.Root, instance, via})
	}
	for _, visit := range visits {
		e := process.Element(visit.ActivityID)
		if e == nil {
			continue
		}
		t.visited[e] = true
		if visit.EndTime.IsZero() {
			tokens = append(tokens, token{e, instance, via})
		}
		if via == nil {
			if err := t.noteVisit(e, visit); err != nil {
				return nil, err
			}
		}
		if visit.CalledProcessInstanceID != "" {
			called, err := t.lookAt(ctx, visit.CalledProcessInstanceID, append(slices.Clip(via), e.ID))
			if err != nil {
				return nil, err
			}
			tokens = append(tokens, called...)
		}
	}
	return tokens, nil
}

// noteVisit keeps what the spec will assert of the root instance.
func (t *trial) noteVisit(e *bpmn.Element, visit engine.HistoricActivity) error {
	switch {
	case e.Kind == bpmn.EndEvent && e.Trigger() == bpmn.Error && e.ErrorCatcher(e.Event.Code) == nil:
		return fmt.Errorf("nothing catches the error that %s throws", e.ID)
	case visit.EndTime.IsZero() && len(e.Children) == 0:
		t.path.Waiting = append(t.path.Waiting, e.ID)
	case e.Kind == bpmn.EndEvent && e.Parent.Kind == bpmn.ProcessRoot && !visit.Canceled:
		t.path.End = e.ID
	}
	return nil
}

// repeat counts something that the trial does, and fails once it has done so too often.
func (t *trial) repeat(what string) error {
	if t.repeats[what]++; t.repeats[what] > maxRepeats {
		return fmt.Errorf("the process keeps coming back to %s", what)
	}
	return nil
}
