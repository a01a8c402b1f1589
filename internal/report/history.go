package report

import (
	"context"
	"errors"
	"slices"

	"github.com/taskrig/taskrig/engine"
)

// ReadInstance asks an engine for an instance's path, incidents and variables.
func ReadInstance(ctx context.Context, client *engine.Client, historic engine.HistoricInstance) (Instance, error) {
	instance := Instance{
		ID: historic.ID, Process: historic.DefinitionKey, BusinessKey: historic.BusinessKey,
		State: string(historic.State), Variables: map[string]string{},
	}
	own := engine.Filter{ProcessInstanceID: historic.ID}
	activities, activitiesErr := client.HistoricActivities(ctx, own)
	for _, a := range activities {
		instance.Path = append(instance.Path, Visit{Element: a.ActivityID, Ended: !a.EndTime.IsZero(), Canceled: a.Canceled})
	}
	incidents, incidentsErr := client.Incidents(ctx, own)
	for _, incident := range incidents {
		if !slices.ContainsFunc(instance.Incidents, func(known OpenIncident) bool { return known.Element == incident.ActivityID }) {
			instance.Incidents = append(instance.Incidents, OpenIncident{incident.ActivityID, incident.Message})
		}
	}
	variables, variablesErr := client.HistoricVariables(ctx, historic.ID)
	for _, v := range variables {
		if v.ActivityInstanceID == historic.ID {
			instance.Variables[v.Name] = variableText(v.Name, v.Value)
		}
	}
	return instance, errors.Join(activitiesErr, incidentsErr, variablesErr)
}
