package engine

import "context"

// A ProcessDefinition is one version of a deployed process.
type ProcessDefinition struct {
	ID           string `json:"id"`
	Key          string `json:"key"` // the process's id in its model
	Name         string `json:"name"`
	Version      int    `json:"version"`
	Resource     string `json:"resource"`
	DeploymentID string `json:"deploymentId"`
	TenantID     string `json:"tenantId"`
}

// A Start describes a new process instance.
type Start struct {
	// Either DefinitionID, or Key for the latest version that TenantID has.
	DefinitionID string `json:"-"`
	Key          string `json:"-"`
	TenantID     string `json:"-"`

	BusinessKey string `json:"businessKey,omitzero"`
	Variables   Vars   `json:"variables,omitzero"`

	// Before names elements to start at, in place of the start event.
	Before []string `json:"-"`
}

const definitions = "/process-definition"

// Start starts a process instance and runs it to its first wait states.
func (c *Client) Start(ctx context.Context, start Start) (ProcessInstance, error) {
	type instruction struct {
		Type       string `json:"type"`
		ActivityID string `json:"activityId"`
	}
	var instructions []instruction
	for _, element := range start.Before {
		instructions = append(instructions, instruction{"startBeforeActivity", element})
	}
	return post[ProcessInstance](ctx, c, start.path(), &struct {
		Start
		Instructions []instruction `json:"startInstructions,omitzero"`
	}{start, instructions})
}

func (s Start) path() string {
	switch {
	case s.DefinitionID != "":
		return pathOf(definitions, s.DefinitionID, "/start")
	case s.TenantID != "":
		return pathOf(definitions+"/key", s.Key, pathOf("/tenant-id", s.TenantID, "/start"))
	}
	return pathOf(definitions+"/key", s.Key, "/start")
}

// DefinitionXML returns the model that holds a process definition.
func (c *Client) DefinitionXML(ctx context.Context, definitionID string) (string, error) {
	answer, err := get[struct {
		XML string `json:"bpmn20Xml"`
	}](ctx, c, pathOf(definitions, definitionID, "/xml"), "")
	return answer.XML, err
}
