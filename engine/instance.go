package engine

import (
	"context"
	"net/http"
)

// A ProcessInstance is one run of a process.
type ProcessInstance struct {
	ID           string `json:"id"`
	DefinitionID string `json:"definitionId"`
	BusinessKey  string `json:"businessKey"`
	TenantID     string `json:"tenantId"`
	Ended        bool   `json:"ended"`
	Suspended    bool   `json:"suspended"`
}

// An InstanceFilter narrows a list of process instances. Empty fields do not apply.
type InstanceFilter struct {
	DefinitionID string
	CallerOf     string // the id of an instance that they called
}

// An ActivityTree is an element that holds a token, with those inside it.
type ActivityTree struct {
	ID           string         `json:"id"`
	ActivityID   string         `json:"activityId"`
	ActivityType string         `json:"activityType"`
	Children     []ActivityTree `json:"childActivityInstances"`
	Transitions  []ActivityTree `json:"childTransitionInstances"` // tokens that wait for an async job
}

const instances = "/process-instance"

// ProcessInstances lists the instances that have not ended.
func (c *Client) ProcessInstances(ctx context.Context, filter InstanceFilter) ([]ProcessInstance, error) {
	return get[[]ProcessInstance](ctx, c, instances,
		queryOf("processDefinitionId", filter.DefinitionID, "subProcessInstance", filter.CallerOf))
}

// ActivityTree returns where an instance waits. Its root is the process.
func (c *Client) ActivityTree(ctx context.Context, instanceID string) (ActivityTree, error) {
	return get[ActivityTree](ctx, c, pathOf(instances, instanceID, "/activity-instances"), "")
}

// Cancel ends an instance, without running its output mappings. Its history stays.
func (c *Client) Cancel(ctx context.Context, instanceID string) error {
	return c.expectNoContent(ctx, request{
		method: http.MethodDelete, path: pathOf(instances, instanceID, ""), query: "skipIoMappings=true",
	})
}

// SetSuspended suspends or resumes an instance.
func (c *Client) SetSuspended(ctx context.Context, instanceID string, suspended bool) error {
	return c.command(ctx, http.MethodPut, pathOf(instances, instanceID, "/suspended"), map[string]bool{"suspended": suspended})
}
