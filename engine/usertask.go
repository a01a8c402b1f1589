package engine

import (
	"context"
	"net/http"
)

// A UserTask is work that waits for a person.
type UserTask struct {
	ID                string `json:"id"`
	Name              string `json:"name"`
	Assignee          string `json:"assignee"`
	ActivityID        string `json:"taskDefinitionKey"`
	ProcessInstanceID string `json:"processInstanceId"`
}

// UserTasks lists open user tasks.
func (c *Client) UserTasks(ctx context.Context, filter Filter) ([]UserTask, error) {
	return get[[]UserTask](ctx, c, "/task", filter.query("taskDefinitionKey"))
}

// CompleteUserTask finishes a user task and moves its process on.
func (c *Client) CompleteUserTask(ctx context.Context, taskID string, vars Vars) error {
	return c.command(ctx, http.MethodPost, pathOf("/task", taskID, "/complete"), &struct {
		Variables Vars `json:"variables,omitzero"`
	}{vars})
}
