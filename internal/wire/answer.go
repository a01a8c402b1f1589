package wire

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/taskrig/taskrig/engine"
)

// An Answer is a response on its way to the worker.
type Answer struct {
	Response *http.Response
	Tasks    []Task // that a fetch locked
	Refusal  string // the engine's message, when it refused an operation on a task
}

// OK tells whether the engine did as it was asked.
func (a *Answer) OK() bool { return a.Response.StatusCode < http.StatusMultipleChoices }

// A Task is what matters here of an external task that a fetch delivers.
type Task struct {
	ID, Topic, Element, ExecutionID, InstanceID, DefinitionID, Process, WorkerID string

	LockedUntil time.Time
}

// fetched is the body of a fetch's answer. It spares our own client a second decoding.
type fetched struct {
	body
	tasks []engine.ExternalTask
}

// FetchedTasks returns the tasks in the body, which are then the caller's.
func (f *fetched) FetchedTasks() []engine.ExternalTask { return f.tasks }

func (a *Answer) readTasks(content []byte) error {
	f := new(fetched)
	f.Reset(content)
	if err := json.Unmarshal(content, &f.tasks, lenient); err != nil {
		return fmt.Errorf("reading the fetched tasks: %w", err)
	}
	a.Response.Body, a.Tasks = f, make([]Task, len(f.tasks))
	for i := range f.tasks {
		t := &f.tasks[i]
		a.Tasks[i] = Task{
			ID: t.ID, Topic: t.TopicName, Element: t.ActivityID, ExecutionID: t.ExecutionID, InstanceID: t.ProcessInstanceID,
			DefinitionID: t.ProcessDefinitionID, Process: t.ProcessDefinitionKey, WorkerID: t.WorkerID,
			LockedUntil: t.LockExpirationTime.Time,
		}
	}
	return nil
}

// Engine is the last Sender of a chain.
type Engine struct{ http.RoundTripper }

// Send performs the call, and decodes the answer.
func (e Engine) Send(call *Call) (*Answer, error) {
	resp, err := e.RoundTrip(call.Request) //nolint:bodyclose // the worker closes it
	if err != nil {
		return nil, err
	}
	answer := &Answer{Response: resp}
	if call.Op == Other || answer.OK() && call.Op != Fetch {
		return answer, nil
	}
	content, err := drain(resp.Body, resp.ContentLength)
	if err != nil {
		return nil, err
	}
	if answer.OK() {
		if err := answer.readTasks(content); err != nil {
			return nil, err
		}
		return answer, nil
	}
	resp.Body = newBody(content)
	var refusal struct {
		Message string `json:"message"`
	}
	if json.Unmarshal(content, &refusal, lenient) != nil || refusal.Message == "" {
		refusal.Message = strings.TrimSpace(resp.Status + " " + string(content))
	}
	answer.Refusal = refusal.Message
	return answer, nil
}

// Respond makes up a response to req. A body is JSON.
func Respond(req *http.Request, status int, content string) *http.Response {
	header := http.Header{}
	if content != "" {
		header.Set("Content-Type", "application/json")
	}
	return &http.Response{
		Status: strconv.Itoa(status) + " " + http.StatusText(status), StatusCode: status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: header, Body: newBody([]byte(content)), ContentLength: int64(len(content)),
		Request: req,
	}
}

// Answer answers c in the engine's stead.
func (c *Call) Answer(status int, content string) *Answer {
	return &Answer{Response: Respond(c.Request, status, content)} //nolint:bodyclose // the worker closes it
}
