package engine

import (
	"context"
	"net/http"
)

// Deserializing would strip a Json value of its content.
const keepSerialized = "deserializeValues=false"

type modifications struct {
	Modifications Vars `json:"modifications"`
}

// Variables returns the variables of a running instance.
func (c *Client) Variables(ctx context.Context, instanceID string) (Values, error) {
	return get[Values](ctx, c, pathOf(instances, instanceID, "/variables"), keepSerialized)
}

// SetVariables writes variables of a running instance.
func (c *Client) SetVariables(ctx context.Context, instanceID string, vars Vars) error {
	return c.command(ctx, http.MethodPost, pathOf(instances, instanceID, "/variables"), &modifications{vars})
}

// LocalVariables returns the variables of one execution.
func (c *Client) LocalVariables(ctx context.Context, executionID string) (Values, error) {
	return get[Values](ctx, c, pathOf("/execution", executionID, "/localVariables"), keepSerialized)
}

// SetLocalVariables writes variables of one execution.
func (c *Client) SetLocalVariables(ctx context.Context, executionID string, vars Vars) error {
	return c.command(ctx, http.MethodPost, pathOf("/execution", executionID, "/localVariables"), &modifications{vars})
}

// VariableData returns the content of a File or Bytes variable as an execution
// sees it. A process instance's id is an execution's id too.
func (c *Client) VariableData(ctx context.Context, executionID, name string) ([]byte, error) {
	_, data, err := c.send(ctx, request{
		method: http.MethodGet, path: pathOf(instances, executionID, pathOf("/variables", name, "/data")),
	})
	return data, err
}
