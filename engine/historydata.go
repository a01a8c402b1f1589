package engine

import (
	"context"
	"net/http"
)

// HistoricVariableData returns the last content of a File or Bytes variable,
// which [Client.HistoricVariables] leaves out.
func (c *Client) HistoricVariableData(ctx context.Context, variableID string) ([]byte, error) {
	_, data, err := c.send(ctx, request{method: http.MethodGet, path: pathOf("/history/variable-instance", variableID, "/data")})
	return data, err
}
