package engine

import (
	"context"
	"net/http"
)

// A Message goes to the one execution or start event that waits for it.
// Empty fields do not narrow the search.
type Message struct {
	Name              string `json:"messageName"`
	BusinessKey       string `json:"businessKey,omitzero"`
	ProcessInstanceID string `json:"processInstanceId,omitzero"`
	TenantID          string `json:"tenantId,omitzero"`
	CorrelationKeys   Vars   `json:"correlationKeys,omitzero"`
	Variables         Vars   `json:"processVariables,omitzero"`
	All               bool   `json:"all,omitzero"` // to all that wait, which may be none
}

// SendMessage delivers a message, and returns the ids of the instances that it reached or started.
func (c *Client) SendMessage(ctx context.Context, message Message) ([]string, error) {
	results, err := post[[]struct {
		Started ProcessInstance `json:"processInstance"`
		Reached struct {
			ProcessInstanceID string `json:"processInstanceId"`
		} `json:"execution"`
	}](ctx, c, "/message", &struct {
		Message
		ResultEnabled bool `json:"resultEnabled"`
	}{message, true})
	var ids []string
	for _, result := range results {
		ids = append(ids, result.Started.ID+result.Reached.ProcessInstanceID) // one of the two is set
	}
	return ids, err
}

// SendSignal reaches every execution and start event that waits for the signal, which may be none.
func (c *Client) SendSignal(ctx context.Context, name string, vars Vars) error {
	return c.command(ctx, http.MethodPost, "/signal", &struct {
		Name      string `json:"name"`
		Variables Vars   `json:"variables,omitzero"`
	}{name, vars})
}
