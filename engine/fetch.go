package engine

import (
	"context"
	"time"
)

// A Fetch asks for external tasks and locks them.
type Fetch struct {
	WorkerID    string  `json:"workerId"`
	MaxTasks    int     `json:"maxTasks"`
	Topics      []Topic `json:"-"`
	UsePriority bool    `json:"usePriority,omitzero"`
	Order       Order   `json:"-"` // after priority

	// Wait makes it a long poll: with no task at hand, the engine holds the
	// request for up to this long, at most 30 minutes.
	Wait time.Duration `json:"-"`
}

// An Order sorts tasks by age, from Camunda 7.21 on. With none, their order is undefined.
type Order string

// The orders of a fetch.
const (
	OldestFirst Order = "asc"
	NewestFirst Order = "desc"
)

// A Topic selects tasks to fetch. Filters with their zero value do not apply.
type Topic struct {
	Name         string        `json:"topicName"`
	LockDuration time.Duration `json:"-"`

	// Variables names those to fetch: nil is all, an empty slice is none.
	Variables                  []string `json:"variables,omitzero"`
	LocalVariables             bool     `json:"localVariables,omitzero"`
	IncludeExtensionProperties bool     `json:"includeExtensionProperties,omitzero"`

	BusinessKey                 string   `json:"businessKey,omitzero"`
	ProcessDefinitionIDIn       []string `json:"processDefinitionIdIn,omitempty"`
	ProcessDefinitionKeyIn      []string `json:"processDefinitionKeyIn,omitempty"`
	ProcessDefinitionVersionTag string   `json:"processDefinitionVersionTag,omitzero"`
	TenantIDIn                  []string `json:"tenantIdIn,omitempty"`
	WithoutTenantID             bool     `json:"withoutTenantId,omitzero"`

	// ProcessVariables keeps the instances in which any one of these has that value.
	ProcessVariables map[string]any `json:"processVariables,omitempty"`
}

// FetchAndLock returns up to MaxTasks tasks, each locked for its topic's duration.
func (c *Client) FetchAndLock(ctx context.Context, fetch Fetch) ([]ExternalTask, error) {
	type wireTopic struct {
		*Topic
		LockDuration int64 `json:"lockDuration"`
	}
	topics := make([]wireTopic, len(fetch.Topics))
	for i := range topics {
		topics[i] = wireTopic{&fetch.Topics[i], millis(fetch.Topics[i].LockDuration)}
	}
	var sorting []map[string]Order
	if fetch.Order != "" {
		sorting = append(sorting, map[string]Order{"sortBy": "createTime", "sortOrder": fetch.Order})
	}
	if limit := c.http.Timeout; limit > 0 { // a poll that its client abandons can still lock tasks
		fetch.Wait = min(fetch.Wait, limit-limit/4)
	}
	return post[[]ExternalTask](ctx, c, "/external-task/fetchAndLock", &struct {
		Fetch
		Wait    int64              `json:"asyncResponseTimeout,omitzero"`
		Topics  []wireTopic        `json:"topics"`
		Sorting []map[string]Order `json:"sorting,omitzero"`
	}{fetch, millis(fetch.Wait), topics, sorting})
}
