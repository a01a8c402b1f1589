package wire

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// An Answer is a response on its way to the worker.
type Answer struct {
	Response *http.Response
	Tasks    []Task // that a fetch locked
	Refusal  string // the engine's message, when it refused an operation on a task
}

// OK tells whether the engine did as it was asked.
func (a *Answer) OK() bool { return a.Response.StatusCode < http.StatusMultipleChoices }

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
	resp.Body = newBody(content)
	if answer.OK() {
		if err := answer.readTasks(call, content); err != nil {
			return nil, fmt.Errorf("reading the fetched tasks: %w", err)
		}
		return answer, nil
	}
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
