package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// Stub stands in for what the fake cannot run: a Java delegate or listener, a
// Groovy script, a connector, a DMN decision, or a called process that is not
// deployed. The name is the element's id or name, or that of the class, bean,
// decision or process. The function may set variables, and may return
// [fake.BPMNError] or any other error. It runs within one of the engine's
// commands, so it cannot take steps or call the engine.
//
// A real engine runs the real thing, and does not call stubs.
func (s *Scenario) Stub(name string, run func(*fake.Call) error) {
	session, onTheFake := s.session.(*fakeSession)
	if !onTheFake {
		return
	}
	session.Stub(name, func(call *fake.Call) error {
		s.tick()
		err := s.runUserCode(context.Background(), "the stub", name, func(context.Context) error { return run(call) })
		if err != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.failedStubs = append(s.failedStubs, catalog.Place{InstanceID: call.ProcessInstanceID, Element: call.ElementID})
		}
		return err
	})
}

// failedStubPlaces returns where stubs have returned an error, which may have been a BPMN error.
func (s *Scenario) failedStubPlaces(ctx context.Context) ([]catalog.Throw, error) {
	s.mu.Lock()
	places := slices.Clip(s.failedStubs)
	s.mu.Unlock()
	var throws []catalog.Throw
	for _, place := range places {
		record, err := s.engine.HistoricInstance(ctx, place.InstanceID)
		if errors.Is(err, engine.ErrNotFound) || place.InstanceID == "" { // its start was rolled back
			continue
		} else if err != nil {
			return nil, err
		}
		place.DefinitionID = record.DefinitionID
		throws = append(throws, catalog.Throw{Place: place})
	}
	return throws, nil
}

// unsupported notes something that the fake cannot do as Camunda would.
func (s *Scenario) unsupported(err error) {
	if missing, ok := errors.AsType[*fake.MissingStubError](err); ok {
		err = fmt.Errorf("the element %s needs %s, which the fake cannot run. Stand in for it:\n\n"+
			"\ts.Stub(%q, func(call *fake.Call) error { return nil })", missing.ElementID, missing.Needs, missing.ElementID)
	}
	s.trouble.add(err)
}
