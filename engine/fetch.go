package engine

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
)

// A Fetch asks for external tasks and locks them.
type Fetch struct {
	WorkerID    string
	MaxTasks    int
	Topics      []Topic
	UsePriority bool
	Order       Order // after priority

	// Wait makes it a long poll: with no task at hand, the engine holds the
	// request for up to this long, at most 30 minutes.
	Wait time.Duration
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
	Name         string
	LockDuration time.Duration

	// Variables names those to fetch: nil is all, an empty slice is none.
	Variables                  []string
	LocalVariables             bool
	IncludeExtensionProperties bool

	BusinessKey                 string
	ProcessDefinitionIDIn       []string
	ProcessDefinitionKeyIn      []string
	ProcessDefinitionVersionTag string
	TenantIDIn                  []string
	WithoutTenantID             bool

	// ProcessVariables keeps the instances in which any one of these has that value.
	ProcessVariables map[string]any
}

// FetchAndLock returns up to MaxTasks tasks, each locked for its topic's duration.
func (c *Client) FetchAndLock(ctx context.Context, fetch Fetch) ([]ExternalTask, error) {
	if limit := c.http.Timeout; limit > 0 { // a poll that its client abandons can still lock tasks
		fetch.Wait = min(fetch.Wait, limit-limit/4)
	}
	r := request{method: http.MethodPost, path: externalTasks + "/fetchAndLock", contentType: formatJSON}
	var err error
	if r.body, err = fetch.encode(); err != nil {
		return nil, r.unsendable(err)
	}
	response, err := c.open(ctx, r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if decoded, ok := response.Body.(interface{ FetchedTasks() []ExternalTask }); ok { // on its way, in a scenario
		return decoded.FetchedTasks(), nil
	}
	return decodeSized(r, response, func(answer []byte) []ExternalTask {
		return make([]ExternalTask, 0, min(bytes.Count(answer, []byte(`"topicName"`)), max(fetch.MaxTasks, 0)))
	})
}

// encode does without reflection, as a worker sends all its topics in every poll.
func (f *Fetch) encode() ([]byte, error) {
	out := append(make([]byte, 0, 192+96*len(f.Topics)), `{"workerId":`...)
	out = appendQuoted(out, f.WorkerID)
	out = strconv.AppendInt(append(out, `,"maxTasks":`...), int64(f.MaxTasks), 10)
	out = appendIf(out, f.UsePriority, `,"usePriority":true`)
	if f.Wait != 0 {
		out = strconv.AppendInt(append(out, `,"asyncResponseTimeout":`...), millis(f.Wait), 10)
	}
	if f.Order != "" {
		out = append(appendText(out, `,"sorting":[{"sortBy":"createTime","sortOrder":`, string(f.Order)), "}]"...)
	}
	out = append(out, `,"topics":[`...)
	for i := range f.Topics {
		var err error
		if out, err = f.Topics[i].appendTo(appendIf(out, i > 0, ",")); err != nil {
			return nil, err
		}
	}
	return append(out, "]}"...), nil
}

func (t *Topic) appendTo(out []byte) ([]byte, error) {
	out = appendQuoted(append(out, `{"topicName":`...), t.Name)
	out = strconv.AppendInt(append(out, `,"lockDuration":`...), millis(t.LockDuration), 10)
	out = appendIf(out, t.Variables != nil && len(t.Variables) == 0, `,"variables":[]`)
	out = appendList(out, `,"variables":`, t.Variables)
	out = appendIf(out, t.LocalVariables, `,"localVariables":true`)
	out = appendIf(out, t.IncludeExtensionProperties, `,"includeExtensionProperties":true`)
	out = appendText(out, `,"businessKey":`, t.BusinessKey)
	out = appendList(out, `,"processDefinitionIdIn":`, t.ProcessDefinitionIDIn)
	out = appendList(out, `,"processDefinitionKeyIn":`, t.ProcessDefinitionKeyIn)
	out = appendText(out, `,"processDefinitionVersionTag":`, t.ProcessDefinitionVersionTag)
	out = appendList(out, `,"tenantIdIn":`, t.TenantIDIn)
	out = appendIf(out, t.WithoutTenantID, `,"withoutTenantId":true`)
	if len(t.ProcessVariables) > 0 {
		values, err := json.Marshal(t.ProcessVariables, wireOptions)
		if err != nil {
			return nil, err
		}
		out = append(append(out, `,"processVariables":`...), values...)
	}
	return append(out, '}'), nil
}

func appendIf(out []byte, condition bool, text string) []byte {
	if condition {
		return append(out, text...)
	}
	return out
}

func appendText(out []byte, key, text string) []byte {
	if text == "" {
		return out
	}
	return appendQuoted(append(out, key...), text)
}

func appendList(out []byte, key string, items []string) []byte {
	if len(items) == 0 {
		return out
	}
	out = append(append(out, key...), '[')
	for i, item := range items {
		out = appendQuoted(appendIf(out, i > 0, ","), item)
	}
	return append(out, ']')
}
