package engine

import (
	"context"
	"net/http"
)

// A State is how a process instance stands or ended.
type State string

// The states of a process instance.
const (
	Active               State = "ACTIVE"
	Suspended            State = "SUSPENDED"
	Completed            State = "COMPLETED"
	ExternallyTerminated State = "EXTERNALLY_TERMINATED"
	InternallyTerminated State = "INTERNALLY_TERMINATED"
)

// A HistoricInstance is the record of a process instance, running or ended.
type HistoricInstance struct {
	ID            string `json:"id"`
	DefinitionID  string `json:"processDefinitionId"`
	DefinitionKey string `json:"processDefinitionKey"`
	BusinessKey   string `json:"businessKey"`
	CallerID      string `json:"superProcessInstanceId"`
	State         State  `json:"state"`
	StartTime     Time   `json:"startTime"`
	EndTime       Time   `json:"endTime"`
}

// A HistoricActivity is the record of a token's visit to an element.
type HistoricActivity struct {
	ID                      string `json:"id"`
	ParentID                string `json:"parentActivityInstanceId"`
	ActivityID              string `json:"activityId"`
	ActivityType            string `json:"activityType"`
	ProcessInstanceID       string `json:"processInstanceId"`
	CalledProcessInstanceID string `json:"calledProcessInstanceId"`
	StartTime               Time   `json:"startTime"`
	EndTime                 Time   `json:"endTime"` // zero while the token is there
	Canceled                bool   `json:"canceled"`
}

// A HistoricVariable is the last value of a variable in one scope.
type HistoricVariable struct {
	Value
	ID                 string `json:"id"`
	Name               string `json:"name"`
	ActivityInstanceID string `json:"activityInstanceId"` // the instance's id in the outermost scope
	State              string `json:"state"`
}

// HistoricInstance returns the record of one instance.
func (c *Client) HistoricInstance(ctx context.Context, instanceID string) (HistoricInstance, error) {
	return get[HistoricInstance](ctx, c, pathOf("/history"+instances, instanceID, ""), "")
}

// HistoricInstances lists the records of a definition's instances.
func (c *Client) HistoricInstances(ctx context.Context, definitionID string) ([]HistoricInstance, error) {
	return get[[]HistoricInstance](ctx, c, "/history"+instances, queryOf("processDefinitionId", definitionID))
}

// HistoricActivities lists visits to elements, those of one token in the order they occurred.
func (c *Client) HistoricActivities(ctx context.Context, filter Filter) ([]HistoricActivity, error) {
	return get[[]HistoricActivity](ctx, c, "/history/activity-instance",
		filter.query("activityId", "sortBy", "occurrence", "sortOrder", "asc"))
}

// HistoricVariables lists an instance's variables in all its scopes.
func (c *Client) HistoricVariables(ctx context.Context, instanceID string) ([]HistoricVariable, error) {
	return get[[]HistoricVariable](ctx, c, "/history/variable-instance",
		queryOf("processInstanceId", instanceID, "deserializeValues", "false"))
}

// HistoricVariableData returns the last content of a File or Bytes variable,
// which [Client.HistoricVariables] leaves out.
func (c *Client) HistoricVariableData(ctx context.Context, variableID string) ([]byte, error) {
	_, data, err := c.send(ctx, request{method: http.MethodGet, path: pathOf("/history/variable-instance", variableID, "/data")})
	return data, err
}
