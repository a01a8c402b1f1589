package scenarios

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// This file finds what a trial has left standing.

func (tr *trial) stuckFinding(task engine.ExternalTask) finding {
	f := finding{damage: stuck, Place: catalog.Place{
		DefinitionID: task.ProcessDefinitionID, InstanceID: task.ProcessInstanceID, Element: task.ActivityID,
	}}
	switch {
	case task.LockExpirationTime.After(tr.s.Now()):
		f.what = fmt.Sprintf("%s has been kept locked for days, with no outcome and no incident", task.ActivityID)
		f.remedy = "Give the handler a time limit, and report a failure when it is reached."
	case !tr.served(task.TopicName) && tr.s.log.Task(task.ID).Deliveries == 0:
		f.what = fmt.Sprintf("the process reached %s, which no worker fetches, and waits there with no incident", task.ActivityID)
		f.remedy = fmt.Sprintf("Handle the topic %q. If another service does, stand in for it: s.Answer(%[1]q, nil).", task.TopicName)
	default:
		f.what = fmt.Sprintf("%s has been free to fetch for hours with no incident, and the worker does not come for it", task.ActivityID)
		f.remedy = "The worker has stopped or is blocked. Give each request and each handler a deadline, and keep polling after an error."
	}
	return f
}

// deadlocks finds an instance whose every token waits at a join.
func (tr *trial) deadlocks() ([]finding, error) {
	ctx := context.Background()
	suspects, err := tr.mayBeDeadlocked(ctx)
	if err != nil {
		return nil, err
	}
	for _, suspect := range suspects {
		p := &Instance{s: tr.s}
		if err := p.bind(ctx, suspect.InstanceID, ""); err != nil {
			return nil, err
		}
		joins, err := p.deadlockedAt(ctx)
		if err != nil {
			return nil, err
		}
		if len(joins) == 0 {
			continue
		}
		remedy := "A branch that it waits for is never taken. Join branches with the kind of gateway that split them."
		if suspect.Element != "" {
			remedy = "The way out of " + suspect.Element + " bypasses the join. Lead it back in, or end the whole scope with a terminate or error end event."
		}
		return []finding{{
			stuck, catalog.Place{DefinitionID: p.definitionID, InstanceID: p.id, Element: joins[0]},
			"the instance waits for ever, with no incident, at the join " + strings.Join(joins, " and "), remedy,
		}}, nil
	}
	return nil, nil
}

// mayBeDeadlocked returns the instances to look at, each with the struck element that may be to blame.
func (tr *trial) mayBeDeadlocked(ctx context.Context) (suspects []catalog.Place, err error) {
	if len(tr.faults) == 0 {
		records, err := tr.s.records(ctx, "")
		for _, record := range records {
			if record.State == engine.Active {
				suspects = append(suspects, catalog.Place{InstanceID: record.ID})
			}
		}
		return suspects, err
	}
	if !tr.hasJoin() {
		return nil, nil
	}
	seen := map[string]bool{}
	for _, strike := range tr.s.log.Strikes() {
		// Even a task that was completed in the end may have let a timer turn a token from its way.
		task := tr.s.log.Task(strike.TaskID)
		if task.State == timeline.Incident || seen[task.InstanceID] {
			continue
		}
		seen[task.InstanceID] = true
		for _, id := range slices.Compact([]string{task.InstanceID, tr.root(task.InstanceID)}) {
			suspects = append(suspects, catalog.Place{InstanceID: id, Element: task.Element})
		}
	}
	return suspects, nil
}

// unprovokedIncident finds an incident in the run without faults. Beside it, every case would seem to end well.
func (tr *trial) unprovokedIncident() ([]finding, error) {
	if len(tr.faults) > 0 || len(tr.s.log.Strikes()) > 0 {
		return nil, nil
	}
	ctx := context.Background()
	records, err := tr.s.records(ctx, "")
	for _, record := range records {
		if record.State != engine.Active || record.CallerID != "" { // a caller shows the incidents below it
			continue
		}
		incidents, err := tr.s.recorded(record).incidents(ctx)
		if err != nil {
			return nil, err
		}
		for _, incident := range incidents {
			if !tr.s.expects(expectation{incidentID: incident.RootCauseIncidentID}) {
				return []finding{{
					failed, catalog.Place{DefinitionID: record.DefinitionID, InstanceID: record.ID, Element: incident.ActivityID},
					fmt.Sprintf("%s ends in an incident: %s", incident.ActivityID, timeline.OneLine(incident.Message)),
					fmt.Sprintf("The body must drive a path that works. If it means to end there, expect scenarios.HaveIncident(%q).", incident.ActivityID),
				}}, nil
			}
		}
	}
	return nil, err
}

func (p *Instance) deadlockedAt(ctx context.Context) ([]string, error) {
	_, innermost, err := p.tokens(ctx)
	if len(innermost) == 0 || slices.ContainsFunc(innermost, func(id string) bool {
		e := p.process.Element(id)
		return e == nil || !mayJoin(e)
	}) {
		return nil, err
	}
	if jobs, err := p.s.engine.Jobs(ctx, p.at("")); len(jobs) > 0 || err != nil {
		return nil, err
	}
	return innermost, nil
}

func mayJoin(e *bpmn.Element) bool {
	return e.Kind == bpmn.ParallelGateway || e.Kind == bpmn.InclusiveGateway
}

func (tr *trial) hasJoin() bool {
	for e := range tr.s.models.Elements {
		if mayJoin(e) {
			return true
		}
	}
	return false
}
