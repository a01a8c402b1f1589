package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/report"
)

// The live view shows this many of the latest instances, and as many with an incident.
const maxShown = 200

func (s *Server) showLive(w http.ResponseWriter, r *http.Request) error {
	page, err := (&snapshot{Server: s, sources: map[string]report.Source{}}).page(r.Context())
	if err != nil {
		http.Error(w, "taskrig: "+err.Error(), http.StatusInternalServerError)
		return nil
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Frame-Options", "SAMEORIGIN")
	_, _ = w.Write(page) // a browser that has gone needs no answer
	return nil
}

// A snapshot reads the engine's state for one page, through the REST API.
type snapshot struct {
	*Server
	sources map[string]report.Source // by definition
}

func (s *snapshot) page(ctx context.Context) ([]byte, error) {
	definitions, err := query[[]engine.ProcessDefinition](ctx, s.Server, "/process-definition?latestVersion=true")
	if err != nil {
		return nil, err
	}
	models := make([]report.Source, len(definitions))
	for i, definition := range definitions {
		if models[i], err = s.source(ctx, definition.ID); err != nil {
			return nil, err
		}
	}
	instances, err := s.instances(ctx)
	if err != nil {
		return nil, err
	}
	started := map[string]time.Time{}
	for _, instance := range instances {
		started[instance.ID] = instance.StartTime.Time
	}
	timelines := s.journal.timelines(started)
	scenarios := make([]report.Scenario, len(instances))
	for i, instance := range instances {
		if scenarios[i], err = s.scenario(ctx, instance, timelines[instance.ID]); err != nil {
			return nil, err
		}
	}
	return report.Live(models, scenarios)
}

func (s *snapshot) instances(ctx context.Context) ([]engine.HistoricInstance, error) {
	instances, err := latest[engine.HistoricInstance](ctx, s.Server, "/history/process-instance")
	if err != nil {
		return nil, err
	}
	incidents, err := latest[engine.Incident](ctx, s.Server, "/incident")
	if err != nil {
		return nil, err
	}
	shown := map[string]bool{"": true} // a failed timer start has no instance
	for _, instance := range instances {
		shown[instance.ID] = true
	}
	for _, incident := range incidents {
		if !shown[incident.ProcessInstanceID] {
			instance, err := s.client.HistoricInstance(ctx, incident.ProcessInstanceID)
			if err != nil {
				return nil, err
			}
			instances, shown[instance.ID] = append(instances, instance), true
		}
	}
	return instances, nil
}

// latest returns the last rows of a list, newest first. Sorting by time would
// not do: under a stopped clock they all have the same.
func latest[T any](ctx context.Context, s *Server, list string) ([]T, error) {
	all, err := query[map[string]int](ctx, s, list+"/count")
	if err != nil {
		return nil, err
	}
	rows, err := query[[]T](ctx, s, fmt.Sprintf("%s?firstResult=%d&maxResults=%d", list, max(all["count"]-maxShown, 0), maxShown))
	slices.Reverse(rows)
	return rows, err
}

func (s *snapshot) source(ctx context.Context, definitionID string) (report.Source, error) {
	if source, ok := s.sources[definitionID]; ok {
		return source, nil
	}
	definition, err := query[engine.ProcessDefinition](ctx, s.Server, "/process-definition/"+url.PathEscape(definitionID))
	if err != nil {
		return report.Source{}, err
	}
	file, err := s.modelOf(ctx, definition)
	s.sources[definitionID] = report.Source{Name: file.Path, XML: file.Data}
	return s.sources[definitionID], err
}

func (s *snapshot) scenario(ctx context.Context, historic engine.HistoricInstance, timeline []report.Event) (report.Scenario, error) {
	source, sourceErr := s.source(ctx, historic.DefinitionID)
	instance, instanceErr := report.ReadInstance(ctx, s.client, historic)
	name := historic.DefinitionKey + " " + cmp.Or(historic.BusinessKey, historic.ID)
	start := report.Event{Kind: report.Step, Text: "started at " + historic.StartTime.Format(time.RFC3339)}
	return report.Scenario{
		Name: name, Models: []report.Source{source}, Instances: []report.Instance{instance},
		Timeline: append([]report.Event{start}, timeline...),
	}, errors.Join(sourceErr, instanceErr)
}
