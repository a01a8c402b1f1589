package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// longestPoll is the engine's limit. A request beyond it goes out as it is, to be refused.
const longestPoll = 30 * time.Minute

// fetch turns a long poll into short ones, made whenever a task may have become due.
func (s *session) fetch(request *http.Request, body []byte) (*http.Response, error) {
	poll := readPoll(body)
	deadline := time.Now().Add(poll.timeout)
	for {
		var a answer
		var changed <-chan struct{}
		var wake time.Time
		err := s.atNow(false, func(ctx context.Context, now time.Time) (err error) {
			a, err = s.forward(ctx, request, poll.short(s.definitions))
			if err == nil && a.status == http.StatusOK && string(bytes.TrimSpace(a.body)) == "[]" && poll.timeout > 0 {
				changed = s.changed
				wake, err = s.nextExpiry(ctx, now, deadline)
			}
			return err
		})
		if err != nil || changed == nil || !time.Now().Before(deadline) {
			return a.response(request, err)
		}
		if err := sleep(request.Context(), wake, changed); err != nil {
			return nil, err
		}
	}
}

// nextExpiry is when the next lock or retry wait ends, or else limit.
func (s *session) nextExpiry(ctx context.Context, now, limit time.Time) (time.Time, error) {
	tasks, err := s.client.ExternalTasks(ctx, engine.Filter{})
	for _, task := range tasks {
		if expiry := task.LockExpirationTime.Time; s.definitions[task.ProcessDefinitionID] && expiry.After(now) && expiry.Before(limit) {
			limit = expiry
		}
	}
	return limit, err
}

// sleep waits in virtual time for a change or, unless it is zero, for wake.
func sleep(ctx context.Context, wake time.Time, changed <-chan struct{}) error {
	var due <-chan time.Time
	if !wake.IsZero() {
		due = time.After(time.Until(wake))
	}
	select {
	case <-due:
	case <-changed:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// A poll is the body of a fetch, read just far enough to rewrite it.
type poll struct {
	body    []byte
	fields  map[string]any // nil if the engine should see the body as it is
	timeout time.Duration
}

func readPoll(body []byte) poll {
	var typed struct {
		Timeout json.Number `json:"asyncResponseTimeout"`
	}
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&fields) != nil || json.Unmarshal(body, &typed) != nil {
		return poll{body: body}
	}
	millis, _ := typed.Timeout.Float64() // 0 if absent
	if millis > float64(longestPoll.Milliseconds()) {
		return poll{body: body}
	}
	delete(fields, "asyncResponseTimeout")
	return poll{body, fields, time.Duration(max(millis, 0)) * time.Millisecond}
}

// short returns a fetch that answers at once, leaves strangers' tasks alone and,
// like the fake, takes the oldest first where the engine's order is undefined.
func (p poll) short(definitions map[string]bool) []byte {
	if p.fields == nil {
		return p.body
	}
	own := append(slices.Sorted(maps.Keys(definitions)), "none") // an empty list would not filter
	fields := maps.Clone(p.fields)
	if sorting, _ := fields["sorting"].([]any); len(sorting) == 0 {
		fields["sorting"] = []any{map[string]any{"sortBy": "createTime", "sortOrder": "asc"}}
	}
	topics, _ := fields["topics"].([]any)
	topics = slices.Clone(topics)
	for i, item := range topics {
		topic, isObject := item.(map[string]any)
		if ids, _ := topic["processDefinitionIdIn"].([]any); isObject && len(ids) == 0 {
			topic = maps.Clone(topic)
			topic["processDefinitionIdIn"] = own
			topics[i], fields["topics"] = topic, topics
		}
	}
	body, _ := json.Marshal(fields) // it came from JSON
	return body
}
