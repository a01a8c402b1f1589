package scenarios

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/suggest"
)

// This file reads an instance's state from the engine, for steps, matchers and the timeline.

// The engine wraps a multi-instance activity in one of its own, which specs need not know.
const bodySuffix = "#multiInstanceBody"

// visits returns the instance's visits to an element, or with "" to all, in the order they began.
func (p *Instance) visits(ctx context.Context, element string) ([]engine.HistoricActivity, error) {
	visits, err := p.s.engine.HistoricActivities(ctx, p.at(element))
	slices.SortStableFunc(visits, func(a, b engine.HistoricActivity) int { return a.StartTime.Compare(b.StartTime.Time) })
	return slices.DeleteFunc(visits, func(v engine.HistoricActivity) bool { return strings.HasSuffix(v.ActivityID, bodySuffix) }), err
}

// tokens returns the elements that hold a token, and of these the innermost.
func (p *Instance) tokens(ctx context.Context) (active, innermost []string, err error) {
	root, err := p.s.engine.ActivityTree(ctx, p.id)
	if errors.Is(err, engine.ErrNotFound) {
		return nil, nil, nil
	}
	var walk func(engine.ActivityTree)
	walk = func(parent engine.ActivityTree) {
		for _, node := range slices.Concat(parent.Children, parent.Transitions) {
			id := strings.TrimSuffix(node.ActivityID, bodySuffix)
			if active = append(active, id); len(node.Children)+len(node.Transitions) == 0 {
				innermost = append(innermost, id)
			}
			walk(node)
		}
	}
	walk(root)
	slices.Sort(innermost)
	return active, slices.Compact(innermost), err
}

// incidents returns the open incidents. One that stands for an incident in a
// called instance has the type, message and configuration of that.
func (p *Instance) incidents(ctx context.Context) ([]engine.Incident, error) {
	incidents, err := p.s.engine.Incidents(ctx, p.at(""))
	var all []engine.Incident
	for i := range incidents {
		incident := &incidents[i]
		incident.ActivityID = strings.TrimSuffix(incident.ActivityID, bodySuffix)
		if incident.RootCauseIncidentID == incident.ID {
			continue
		}
		if all == nil {
			if all, err = p.s.engine.Incidents(ctx, engine.Filter{}); err != nil {
				return nil, err
			}
		}
		if root := slices.IndexFunc(all, func(other engine.Incident) bool { return other.ID == incident.RootCauseIncidentID }); root >= 0 {
			incident.Type, incident.Message, incident.Configuration = all[root].Type, all[root].Message, all[root].Configuration
		}
	}
	return incidents, err
}

func (p *Instance) incidentsAt(ctx context.Context, element string) ([]engine.Incident, error) {
	if _, err := p.lookUp(element); err != nil {
		return nil, err
	}
	incidents, err := p.incidents(ctx)
	return slices.DeleteFunc(incidents, func(incident engine.Incident) bool { return incident.ActivityID != element }), err
}

// variable returns the last value of a variable in the instance's outermost
// scope. If there is none, missing says so.
func (p *Instance) variable(ctx context.Context, name string) (value engine.Value, missing string, err error) {
	records, err := p.s.engine.HistoricVariables(ctx, p.id)
	var others []string
	for _, record := range records {
		switch {
		case record.State == "DELETED" || record.ActivityInstanceID != p.id:
		case record.Name == name:
			value, err = p.withContent(ctx, record)
			return value, "", err
		default:
			others = append(others, record.Name)
		}
	}
	return value, "it has no such variable" + suggest.Near(name, others), err
}

// withContent fills in a File or Bytes, which the engine lists without their content.
func (p *Instance) withContent(ctx context.Context, record engine.HistoricVariable) (engine.Value, error) {
	if record.Type != engine.TypeFile && record.Type != engine.TypeBytes {
		return record.Value, nil
	}
	data, err := p.s.engine.HistoricVariableData(ctx, record.ID)
	if err != nil {
		return engine.Value{}, err
	}
	if record.Type == engine.TypeBytes {
		return engine.ValueOf(data)
	}
	return engine.ValueOf(engine.File{Name: record.Info.Filename, MimeType: record.Info.MimeType, Encoding: record.Info.Encoding, Data: data})
}
