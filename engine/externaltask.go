package engine

import (
	"context"
	"net/http"
	"time"
)

// An ExternalTask is work that waits for a worker.
type ExternalTask struct {
	ID                 string `json:"id"`
	TopicName          string `json:"topicName"`
	WorkerID           string `json:"workerId"`
	LockExpirationTime Time   `json:"lockExpirationTime"` // after a failure, the end of the retry wait
	CreateTime         Time   `json:"createTime"`
	Retries            *int   `json:"retries"` // nil before the first failure
	ErrorMessage       string `json:"errorMessage"`
	Priority           int64  `json:"priority"`
	Suspended          bool   `json:"suspended"`

	BusinessKey                 string `json:"businessKey"`
	TenantID                    string `json:"tenantId"`
	ActivityID                  string `json:"activityId"`
	ActivityInstanceID          string `json:"activityInstanceId"`
	ExecutionID                 string `json:"executionId"`
	ProcessInstanceID           string `json:"processInstanceId"`
	ProcessDefinitionID         string `json:"processDefinitionId"`
	ProcessDefinitionKey        string `json:"processDefinitionKey"`
	ProcessDefinitionVersionTag string `json:"processDefinitionVersionTag"`

	// Only [Client.FetchAndLock] fills these.
	ErrorDetails        string            `json:"errorDetails"`
	Variables           Values            `json:"variables"`
	ExtensionProperties map[string]string `json:"extensionProperties"`
}

// A Completion reports that a task is done.
type Completion struct {
	WorkerID       string `json:"workerId"`
	Variables      Vars   `json:"variables,omitzero"`
	LocalVariables Vars   `json:"localVariables,omitzero"`
}

// A Failure reports that a task failed.
type Failure struct {
	WorkerID       string        `json:"workerId"`
	Message        string        `json:"errorMessage,omitzero"` // the engine keeps 666 UTF-16 units
	Details        string        `json:"errorDetails,omitzero"`
	Retries        int           `json:"retries"` // those that remain; 0 raises an incident
	RetryTimeout   time.Duration `json:"-"`
	Variables      Vars          `json:"variables,omitzero"`
	LocalVariables Vars          `json:"localVariables,omitzero"`
}

// A BPMNError reports a business error for the model to catch.
// If nothing catches it, the engine ends the token without an incident.
type BPMNError struct {
	WorkerID  string `json:"workerId"`
	Code      string `json:"errorCode"`
	Message   string `json:"errorMessage,omitzero"`
	Variables Vars   `json:"variables,omitzero"`
}

const externalTasks = "/external-task"

// Complete finishes a task and moves its process on.
func (c *Client) Complete(ctx context.Context, taskID string, completion Completion) error {
	return c.command(ctx, http.MethodPost, pathOf(externalTasks, taskID, "/complete"), &completion)
}

// Fail schedules a retry of a task or, with no retries, raises an incident.
func (c *Client) Fail(ctx context.Context, taskID string, failure Failure) error {
	return c.command(ctx, http.MethodPost, pathOf(externalTasks, taskID, "/failure"), &struct {
		Failure
		RetryTimeout int64 `json:"retryTimeout"`
	}{failure, millis(failure.RetryTimeout)})
}

// ThrowBPMNError ends a task with a business error.
func (c *Client) ThrowBPMNError(ctx context.Context, taskID string, bpmnError BPMNError) error {
	return c.command(ctx, http.MethodPost, pathOf(externalTasks, taskID, "/bpmnError"), &bpmnError)
}

type lockRequest struct {
	WorkerID     string `json:"workerId"`
	NewDuration  int64  `json:"newDuration,omitzero"`
	LockDuration int64  `json:"lockDuration,omitzero"`
}

// ExtendLock makes a lock that has not expired last for d from now.
func (c *Client) ExtendLock(ctx context.Context, taskID, workerID string, d time.Duration) error {
	return c.command(ctx, http.MethodPost, pathOf(externalTasks, taskID, "/extendLock"),
		&lockRequest{WorkerID: workerID, NewDuration: millis(d)})
}

// Lock locks a task for d from now, unless another worker's lock still holds.
func (c *Client) Lock(ctx context.Context, taskID, workerID string, d time.Duration) error {
	return c.command(ctx, http.MethodPost, pathOf(externalTasks, taskID, "/lock"),
		&lockRequest{WorkerID: workerID, LockDuration: millis(d)})
}

// Unlock frees a task, whoever holds it, and ends its retry wait.
func (c *Client) Unlock(ctx context.Context, taskID string) error {
	return c.command(ctx, http.MethodPost, pathOf(externalTasks, taskID, "/unlock"), nil)
}

type retriesRequest struct {
	Retries int `json:"retries"`
}

// SetRetries is an operator's retry: more than zero resolves the task's incident.
func (c *Client) SetRetries(ctx context.Context, taskID string, retries int) error {
	return c.command(ctx, http.MethodPut, pathOf(externalTasks, taskID, "/retries"), &retriesRequest{retries})
}

// ErrorDetails returns the details of a task's last failure.
func (c *Client) ErrorDetails(ctx context.Context, taskID string) (string, error) {
	_, details, err := c.send(ctx, request{method: http.MethodGet, path: pathOf(externalTasks, taskID, "/errorDetails")})
	return string(details), err
}

// ExternalTask returns one open task.
func (c *Client) ExternalTask(ctx context.Context, taskID string) (ExternalTask, error) {
	return get[ExternalTask](ctx, c, pathOf(externalTasks, taskID, ""), "")
}

// ExternalTasks lists open tasks.
func (c *Client) ExternalTasks(ctx context.Context, filter Filter) ([]ExternalTask, error) {
	return get[[]ExternalTask](ctx, c, externalTasks, filter.query("activityId"))
}
