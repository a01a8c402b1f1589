package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/internal/suggest"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
	"github.com/taskrig/taskrig/worker"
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
	s.mu.Lock()
	s.stubs = append(s.stubs, name)
	s.mu.Unlock()
	session.Stub(name, func(call *fake.Call) error {
		s.tick()
		err := s.runUserCode(context.Background(), "the stub", name, func(context.Context) error { return run(call) })
		if code, thrown := worker.BPMNErrorCode(err); thrown {
			s.trouble.add(fmt.Errorf("the stub of %q returned worker.BPMNError, which is for handlers; write fake.BPMNError(%q, message)", name, code))
		}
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
		err = s.explainMissing(missing)
	}
	s.trouble.add(err)
}

func (s *Scenario) explainMissing(missing *fake.MissingStubError) error {
	remedy := "The fake cannot run that. Stand in for it:"
	switch needs := strings.ToLower(missing.Needs); {
	case strings.HasPrefix(needs, "javascript"):
		remedy = "Add to one of the suite's files:\n\n\timport _ \"github.com/taskrig/taskrig/engine/fake/javascript\"\n\nOr stand in for it:"
	case strings.Contains(needs, "process"):
		remedy = "Deploy its model too, or stand in for it:"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var others string
	if len(s.stubs) > 0 {
		others = "\n\nThere are stubs only for " + suggest.Quoted(s.stubs, ", ") + "."
	}
	return fmt.Errorf("the element %s needs the %s. %s\n\n\ts.Stub(%[1]q, func(call *fake.Call) error { return nil })%[4]s",
		missing.ElementID, missing.Needs, remedy, others)
}
