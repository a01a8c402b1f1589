package catalog

import (
	"context"
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
)

// Catchers are the events that can catch a BPMN error at some element, innermost first.
type Catchers []*bpmn.Element

// Catch tells whether one of them catches the code.
func (cs Catchers) Catch(code string) bool {
	return slices.ContainsFunc(cs, func(c *bpmn.Element) bool { return c.Event.Code == "" || c.Event.Code == code })
}

// Codes returns the distinct codes that they catch, with "" for any.
func (cs Catchers) Codes() []string {
	var codes []string
	for _, c := range cs {
		if !slices.Contains(codes, c.Event.Code) {
			codes = append(codes, c.Event.Code)
		}
	}
	return codes
}

// A Place is an element in a process instance.
type Place struct {
	DefinitionID, InstanceID, Element string
}

// Catchers returns what can catch an error at a place, in its own instance and in those that called it.
func (c *Catalog) Catchers(ctx context.Context, at Place) (Catchers, error) {
	var all Catchers
	for {
		process, err := c.Process(ctx, at.DefinitionID)
		if err != nil {
			return nil, err
		}
		if e := process.Element(at.Element); e != nil {
			all = append(all, e.ErrorCatchers()...)
		}
		var called bool
		if at, called, err = c.caller(ctx, at.InstanceID); !called {
			return all, err
		}
	}
}

// Caught tells whether a BPMN error at a place is caught. It asks the engine only if the process itself does not.
func (c *Catalog) Caught(ctx context.Context, at Place, code string) (bool, error) {
	if process := c.Deployed(at.DefinitionID); process != nil {
		if e := process.Element(at.Element); e != nil && e.ErrorCatcher(code) != nil {
			return true, nil
		}
	}
	catchers, err := c.Catchers(ctx, at)
	return catchers.Catch(code), err
}

// caller returns the call activity that started an instance, if one did.
func (c *Catalog) caller(ctx context.Context, instanceID string) (Place, bool, error) {
	instance, err := c.client.HistoricInstance(ctx, instanceID)
	if err != nil || instance.CallerID == "" {
		return Place{}, false, err
	}
	caller, err := c.client.HistoricInstance(ctx, instance.CallerID)
	if err != nil {
		return Place{}, false, err
	}
	visits, err := c.client.HistoricActivities(ctx, engine.Filter{ProcessInstanceID: caller.ID})
	for _, visit := range visits {
		if visit.CalledProcessInstanceID == instanceID {
			return Place{caller.DefinitionID, caller.ID, visit.ActivityID}, true, nil
		}
	}
	return Place{}, false, err
}

// A Throw is a BPMN error at a place.
type Throw struct {
	Place
	Code string // empty if it is not known
}

// Describe names the error in a sentence.
func (t Throw) Describe() string {
	if t.Code == "" {
		return "a BPMN error"
	}
	return "the BPMN error " + strconv.Quote(t.Code)
}

// UncaughtEnds returns the error end events that ended a called instance or a
// subprocess with nothing to catch them, so that the process went on as if all were well.
func (c *Catalog) UncaughtEnds(ctx context.Context) ([]Throw, error) {
	calls := false
	for e := range c.Elements {
		calls = calls || e.Kind == bpmn.CallActivity
	}
	var throws []Throw
	for _, id := range c.Definitions() {
		for _, e := range c.Deployed(id).Elements {
			if e.Kind != bpmn.EndEvent || e.Trigger() != bpmn.Error || e.ErrorCatcher(e.Event.Code) != nil || !calls && !goesOnAfter(e) {
				continue
			}
			uncaught, err := c.uncaughtAt(ctx, id, e)
			if err != nil {
				return nil, err
			}
			throws = append(throws, uncaught...)
		}
	}
	return throws, nil
}

// goesOnAfter tells whether an end event lies in a subprocess that a flow leads on from.
func goesOnAfter(end *bpmn.Element) bool {
	for scope := end.Parent; scope != nil; scope = scope.Parent {
		if len(scope.Outgoing) > 0 {
			return true
		}
	}
	return false
}

func (c *Catalog) uncaughtAt(ctx context.Context, definitionID string, end *bpmn.Element) ([]Throw, error) {
	visits, err := c.client.HistoricActivities(ctx, engine.Filter{ProcessDefinitionID: definitionID, ActivityID: end.ID})
	if err != nil {
		return nil, err
	}
	var throws []Throw
	for _, visit := range visits {
		call, called, err := c.caller(ctx, visit.ProcessInstanceID)
		if err != nil {
			return nil, err
		}
		harmless := !goesOnAfter(end)
		if called {
			if harmless, err = c.Caught(ctx, call, end.Event.Code); err != nil {
				return nil, err
			}
		}
		if !harmless {
			throws = append(throws, Throw{Place{definitionID, visit.ProcessInstanceID, end.ID}, end.Event.Code})
		}
	}
	return throws, nil
}

// LooseCode returns the code of a camunda:errorEventDefinition at a place that its own process does not catch.
func (c *Catalog) LooseCode(at Place) (code string, found bool) {
	process := c.Deployed(at.DefinitionID)
	if process == nil {
		return "", false
	}
	if e := process.Element(at.Element); e != nil && e.External() != nil {
		for _, definition := range e.External().Errors {
			if e.ErrorCatcher(definition.Code) == nil {
				return definition.Code, true
			}
		}
	}
	return "", false
}

// DeadEnd tells whether a token ended at a place although flows lead on from
// it. That is all that history shows of an uncaught error that no worker reported.
func (c *Catalog) DeadEnd(ctx context.Context, at Place) (bool, error) {
	process, err := c.Process(ctx, at.DefinitionID)
	if err != nil {
		return false, err
	}
	e := process.Element(at.Element)
	if e == nil || len(e.Outgoing) == 0 {
		return false, nil
	}
	instance := engine.Filter{ProcessInstanceID: at.InstanceID}
	visits, err := c.client.HistoricActivities(ctx, instance)
	missing := 0
	for _, visit := range visits {
		if visit.ActivityID == e.ID && !visit.EndTime.IsZero() && !visit.Canceled {
			missing++
		}
		if slices.ContainsFunc(e.Outgoing, func(f *bpmn.Flow) bool { return f.Target.ID == visit.ActivityID }) {
			missing--
		}
	}
	if missing <= 0 {
		return false, err
	}
	jobs, err := c.client.Jobs(ctx, instance) // the token may be waiting in one
	return err == nil && !slices.ContainsFunc(jobs, func(job engine.Job) bool { return job.Suspended || job.ExceptionMessage != "" }), err
}
