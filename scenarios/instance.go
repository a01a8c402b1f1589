package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// An Instance is a process instance in a scenario. Its methods are steps, and
// the matchers of this package take it as their actual value.
type Instance struct {
	s            *Scenario
	id           string
	definitionID string
	process      *bpmn.Process
}

// bind says which instance p is. An empty definition id is looked up.
func (p *Instance) bind(ctx context.Context, id, definitionID string) (err error) {
	if p.id, p.definitionID = id, definitionID; definitionID == "" {
		record, err := p.s.engine.HistoricInstance(ctx, id)
		if err != nil {
			return err
		}
		p.definitionID = record.DefinitionID
	}
	p.process, err = p.s.models.Process(ctx, p.definitionID)
	return err
}

// ID returns the engine's id of the instance.
func (p *Instance) ID() string { return p.id }

// String names the instance by its process and its id.
func (p *Instance) String() string { return p.process.ID + " " + p.id }

// GomegaString keeps Gomega from printing the whole scenario.
func (p *Instance) GomegaString() string { return p.String() }

// lookUp returns the element with this id, or an error that says where to find it.
func (p *Instance) lookUp(id string) (*bpmn.Element, error) {
	e, err := catalog.Element(p.process, id)
	if err == nil {
		return e, nil
	}
	var homes []string
	for other := range p.s.models.Processes {
		if other.ID != p.process.ID && other.ID != id && other.Element(id) != nil && !slices.Contains(homes, other.ID) {
			homes = append(homes, other.ID)
		}
	}
	if len(homes) > 0 {
		return nil, fmt.Errorf("%s is in the process %s; if this one calls that, follow it with p.Called(callActivity)", id, strings.Join(homes, " and in "))
	}
	return nil, err
}

// element checks that the id is that of an element of the kind that fits.
func (p *Instance) element(id, kind string, fits func(*bpmn.Element) bool) error {
	e, err := p.lookUp(id)
	if err == nil && !fits(e) {
		return fmt.Errorf("the %v %s is not %s", e.Kind, id, kind)
	}
	return err
}

func (p *Instance) at(element string) engine.Filter {
	return engine.Filter{ProcessInstanceID: p.id, ActivityID: element}
}

// CompleteUserTask completes the user task that waits at an element. Of
// several there, as in a multi-instance activity, it completes the first.
func (p *Instance) CompleteUserTask(element string, vars engine.Vars) {
	p.s.t.Helper()
	p.s.step(p, func(ctx context.Context) error {
		if err := p.element(element, "a user task", func(e *bpmn.Element) bool { return e.Kind == bpmn.UserTask }); err != nil {
			return err
		}
		tasks, err := p.s.engine.UserTasks(ctx, p.at(element))
		if err != nil {
			return err
		}
		if len(tasks) == 0 {
			return errors.New("the instance is not waiting there")
		}
		return p.s.engine.CompleteUserTask(ctx, tasks[0].ID, vars)
	}, "complete the user task %s", element)
}

// Message sends a message to this instance, which must be waiting for it.
func (p *Instance) Message(name string, vars engine.Vars) {
	p.s.t.Helper()
	p.s.step(p, func(ctx context.Context) error {
		_, err := p.s.engine.SendMessage(ctx, engine.Message{Name: name, ProcessInstanceID: p.id, Variables: vars})
		if err != nil {
			return p.s.explainMessage(name, err)
		}
		return nil
	}, "send the message %q", name)
}

// SetVariables writes process variables, as an operator might before a retry.
func (p *Instance) SetVariables(vars engine.Vars) {
	p.s.t.Helper()
	p.s.step(p, func(ctx context.Context) error { return p.s.engine.SetVariables(ctx, p.id, vars) }, "set variables")
}

// Retry is an operator's retry: it gives one more try to each external task or
// job that has an incident at an element.
func (p *Instance) Retry(element string) {
	p.s.t.Helper()
	p.s.step(p, func(ctx context.Context) error {
		incidents, err := p.incidentsAt(ctx, element)
		if err == nil && len(incidents) == 0 {
			return errors.New("there is no incident there")
		}
		for _, incident := range incidents {
			retry := p.s.engine.SetJobRetries
			if incident.Type == engine.FailedExternalTask {
				retry = p.s.engine.SetRetries
			}
			err = errors.Join(err, retry(ctx, incident.Configuration, 1))
		}
		return err
	}, "retry %s as an operator", element)
}

// Cancel deletes the instance, as an operator would. Its history stays.
func (p *Instance) Cancel() {
	p.s.t.Helper()
	p.s.step(p, func(ctx context.Context) error { return p.s.engine.Cancel(ctx, p.id) }, "cancel the instance")
}

// Suspend halts the instance: its tasks are not delivered, and its timers wait.
func (p *Instance) Suspend() {
	p.s.t.Helper()
	p.s.step(p, func(ctx context.Context) error { return p.s.engine.SetSuspended(ctx, p.id, true) }, "suspend the instance")
}

// Resume undoes [Instance.Suspend].
func (p *Instance) Resume() {
	p.s.t.Helper()
	p.s.step(p, func(ctx context.Context) error { return p.s.engine.SetSuspended(ctx, p.id, false) }, "resume the instance")
}

// Called returns the instance that a call activity has started. Of several, it
// returns the first that still runs, or else the last.
func (p *Instance) Called(element string) *Instance {
	p.s.t.Helper()
	p.s.startCrew()
	called := &Instance{s: p.s}
	p.s.check(p, p.follow(context.Background(), element, called), "follow the call activity %s", element)
	return called
}

func (p *Instance) follow(ctx context.Context, element string, called *Instance) error {
	if err := p.element(element, "a call activity", func(e *bpmn.Element) bool { return e.Kind == bpmn.CallActivity }); err != nil {
		return err
	}
	calls, err := p.visits(ctx, element)
	if err != nil {
		return err
	}
	calls = slices.DeleteFunc(calls, func(call engine.HistoricActivity) bool { return call.CalledProcessInstanceID == "" })
	if len(calls) == 0 {
		return errors.New("it has started no instance")
	}
	chosen := slices.IndexFunc(calls, func(call engine.HistoricActivity) bool { return call.EndTime.IsZero() })
	if chosen < 0 {
		chosen = len(calls) - 1
	}
	return called.bind(ctx, calls[chosen].CalledProcessInstanceID, "")
}

// Variable stores a process variable in what into points at, by the rules of
// [engine.Value.Decode]. The instance may have ended.
func (p *Instance) Variable(name string, into any) {
	p.s.t.Helper()
	p.s.startCrew()
	value, missing, err := p.variable(context.Background(), name)
	if err == nil && missing != "" {
		err = errors.New(missing)
	} else if err == nil {
		err = value.Decode(into)
	}
	p.s.check(p, err, "read the variable %q", name)
}
