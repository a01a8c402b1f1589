// Package wire reads the traffic between a worker and an engine, so that the
// timeline and the faults serve any worker and any engine, and decode it once.
package wire

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An Op is what a request asks for.
type Op uint8

const (
	Other Op = iota
	Fetch
	Complete
	Failure
	BPMNError
	ExtendLock
	Unlock
	SetRetries
)

var ops = map[string]Op{
	"complete": Complete, "failure": Failure, "bpmnError": BPMNError,
	"extendLock": ExtendLock, "unlock": Unlock, "retries": SetRetries,
}

// Reports tells whether the request gives a delivery's outcome.
func (op Op) Reports() bool { return op == Complete || op == Failure || op == BPMNError }

// A Call is a request on its way to the engine.
type Call struct {
	Request *http.Request
	Op      Op
	TaskID  string
	Fields
	Hook Hook // nil for a foreign worker, which is known only by its traffic
}

// A Hook is a worker whose handlers run through faults.Injector.Handle.
type Hook interface {
	// Kill ends the worker as the death of its process would, and starts it again.
	Kill()
}

// Fields are the parts of a request's body that matter here.
type Fields struct {
	WorkerID     string `json:"workerId"`
	ErrorCode    string `json:"errorCode"`
	ErrorMessage string `json:"errorMessage"`
	Retries      int    `json:"retries"`
	RetryMillis  int64  `json:"retryTimeout"`
	ExtendMillis int64  `json:"newDuration"`
}

// A Sender passes a call on towards the engine.
type Sender interface {
	Send(*Call) (*Answer, error)
}

const resource = "/external-task/"

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Read classifies a request of a worker, whose hook may be nil.
func Read(req *http.Request, hook Hook) (*Call, error) {
	call := &Call{Request: req, Hook: hook}
	_, rest, _ := strings.Cut(req.URL.Path, resource)
	if rest == "fetchAndLock" {
		call.Op = Fetch
	} else if id, verb, ok := strings.Cut(rest, "/"); ok {
		call.TaskID, call.Op = id, ops[verb]
	}
	// A fetch lists every topic, and tells nothing of a hooked worker that its answer does not.
	if call.Op == Other || req.Body == nil || call.Op == Fetch && hook != nil {
		return call, nil
	}
	body, err := drain(req.Body, req.ContentLength)
	if err != nil {
		return nil, fmt.Errorf("reading the request to %s: %w", req.URL.Path, err)
	}
	call.Request = req.WithContext(req.Context()) // a RoundTripper may not change its request
	call.Request.Body = newBody(body)
	_ = json.Unmarshal(body, &call.Fields, lenient) // judging a bad body is the engine's job
	return call, nil
}

// Beside makes a request to the engine that c is addressed to, with c's credentials.
// The path is relative to /engine-rest, and a body is sent as JSON.
func (c *Call) Beside(method, path string, body any) (*http.Request, error) {
	var content []byte
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	base, _, _ := strings.Cut(c.Request.URL.String(), resource)
	req, err := http.NewRequest(method, base+path, bytes.NewReader(content)) //nolint:noctx // callers give it theirs
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if credentials := c.Request.Header.Get("Authorization"); credentials != "" {
		req.Header.Set("Authorization", credentials)
	}
	return req, nil
}

type body struct{ bytes.Reader }

func (*body) Close() error { return nil }

func newBody(content []byte) *body {
	b := new(body)
	b.Reset(content)
	return b
}

func drain(r io.ReadCloser, length int64) ([]byte, error) {
	defer r.Close()
	const trusted = 16 << 20 // a longer Content-Length is not allocated on its word
	if length <= 0 || length > trusted {
		return io.ReadAll(r)
	}
	content := make([]byte, length)
	_, err := io.ReadFull(r, content)
	return content, err
}
