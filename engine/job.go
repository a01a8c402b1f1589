package engine

import (
	"context"
	"net/http"
)

// A Job is a timer or an asynchronous continuation.
type Job struct {
	ID                  string `json:"id"`
	DueDate             Time   `json:"dueDate"` // zero if due at once
	CreateTime          Time   `json:"createTime"`
	Retries             int    `json:"retries"`
	Priority            int64  `json:"priority"`
	Suspended           bool   `json:"suspended"`
	ExceptionMessage    string `json:"exceptionMessage"`
	JobDefinitionID     string `json:"jobDefinitionId"`
	ExecutionID         string `json:"executionId"`
	ProcessInstanceID   string `json:"processInstanceId"`
	ProcessDefinitionID string `json:"processDefinitionId"`
}

// Jobs lists jobs that have yet to succeed.
func (c *Client) Jobs(ctx context.Context, filter Filter) ([]Job, error) {
	return get[[]Job](ctx, c, "/job", filter.query("activityId"))
}

// ExecuteJob runs a job now, due or not. The engine answers a job that fails
// like one that does not exist, with [ErrNotFound].
func (c *Client) ExecuteJob(ctx context.Context, jobID string) error {
	return c.command(ctx, http.MethodPost, pathOf("/job", jobID, "/execute"), nil)
}

// SetJobRetries is an operator's retry: more than zero resolves the job's incident.
func (c *Client) SetJobRetries(ctx context.Context, jobID string, retries int) error {
	return c.command(ctx, http.MethodPut, pathOf("/job", jobID, "/retries"), &retriesRequest{retries})
}

// DeleteJob removes a job without running it.
func (c *Client) DeleteJob(ctx context.Context, jobID string) error {
	return c.command(ctx, http.MethodDelete, pathOf("/job", jobID, ""), nil)
}
