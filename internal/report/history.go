package report

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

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
		instance.Incidents = withItem(instance.Incidents, incident.ActivityID)
	}
	variables, variablesErr := client.HistoricVariables(ctx, historic.ID)
	for _, v := range variables {
		if v.ActivityInstanceID == historic.ID {
			instance.Variables[v.Name] = asText(v.Value)
		}
	}
	return instance, errors.Join(activitiesErr, incidentsErr, variablesErr)
}

// asText shows a value as JSON, and by its type where that would say nothing.
func asText(value engine.Value) string {
	var content json.RawMessage
	if value.Type == engine.TypeBytes || value.Type == engine.TypeFile || value.Decode(&content) != nil {
		return "(" + strings.TrimSpace(string(value.Type)+" "+value.Info.Filename+value.Info.ObjectTypeName) + ")"
	}
	return string(content)
}
