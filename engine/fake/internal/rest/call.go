// Package rest answers Camunda's REST API from a [core.Engine].
//
// A request becomes a [Call] in three steps, of which only the second touches
// the engine: [Read] it, [Call.Run] it, and send its [Answer]. The package
// keeps no state of an engine, takes no locks on one and never waits.
package rest

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

// maxBody is the size of the largest request body that is read.
const maxBody = 64 << 20

// maxReused is the size past which a call's buffers are left to the collector.
const maxReused = 1 << 20

const (
	jsonType      = "application/json"
	textType      = "text/plain"
	binaryType    = "application/octet-stream"
	multipartType = "multipart/form-data"
)

// Answer is a response. Its Body is valid until the call is released.
type Answer struct {
	Status      int
	ContentType string
	Disposition string
	Body        []byte
}

// Call is one request and its answer.
type Call struct {
	Answer
	// Unsupported is set when the answer is the fake's own refusal, or a stub was missing.
	Unsupported error

	request *http.Request
	route   *route // nil once the call has failed
	path    pathValues
	query   []parameter
	limited io.LimitedReader
	content bytes.Buffer
	body    jackson.Node
	parsed  jackson.Document

	engine *core.Engine
	now    core.Time

	fault error // the first in the body, other than its shape
	fetch *fetchRequest
	waits bool
}

var calls = sync.Pool{New: func() any { return new(Call) }}

// Read routes a request and reads its body. A request that fails here is already answered.
func Read(request *http.Request) *Call {
	c := calls.Get().(*Call)
	c.request, c.Status = request, http.StatusNoContent
	if err := c.read(); err != nil {
		c.fail(err)
	}
	return c
}

// Run answers the call from engine, unless it is a long poll that has to wait: see [Call.Waits].
func (c *Call) Run(engine *core.Engine, now core.Time) {
	if c.route == nil {
		return
	}
	c.engine, c.now = engine, now
	if err := c.route.handle(c); err != nil {
		c.fail(err)
	}
}

// Release ends the use of the call and its answer.
func (c *Call) Release() {
	if c.content.Cap() > maxReused || cap(c.Body) > maxReused {
		return
	}
	c.Answer = Answer{Body: c.Body[:0]}
	c.Unsupported, c.request, c.route, c.engine, c.fault = nil, nil, nil, nil, nil
	c.path, c.query, c.body, c.fetch, c.waits = pathValues{}, c.query[:0], jackson.Node{}, nil, false
	c.limited.R = nil
	c.content.Reset()
	calls.Put(c)
}

func (c *Call) read() (err error) {
	if c.route, err = findRoute(c.request, &c.path); err != nil {
		return err
	}
	if err := c.negotiate(); err != nil {
		return err
	}
	if err := c.readQuery(); err != nil {
		return err
	}
	if c.route.consumes == "" {
		return nil
	}
	if err := c.readContent(); err != nil || c.route.consumes != jsonType {
		return err
	}
	if c.route.parse != nil {
		return c.route.parse(c)
	}
	return c.parseContent()
}

func (c *Call) header(canonicalName string) string {
	if values := c.request.Header[canonicalName]; len(values) > 0 {
		return values[0]
	}
	return ""
}

func (c *Call) negotiate() error {
	sent := c.header("Content-Type")
	if c.route.consumes != "" && sent != "" && bareType(sent) != c.route.consumes {
		return errUnsupportedMediaType
	}
	accepted := c.header("Accept")
	if c.route.produces == "" || accepted == "" {
		return nil
	}
	for mediaRange := range strings.SplitSeq(accepted, ",") {
		if covers(mediaRange, c.route.produces) {
			return nil
		}
	}
	return errNotAcceptable
}

// covers reports whether a header's media range, such as "application/*; q=1", includes mediaType.
func covers(mediaRange, mediaType string) bool {
	mediaRange = bareType(mediaRange)
	family, wild := strings.CutSuffix(mediaRange, "*")
	return mediaRange == mediaType || wild && (family == "*/" || strings.HasPrefix(mediaType, family))
}

// bareType returns a media type or range without its parameters, in lower case.
func bareType(mediaType string) string {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func (c *Call) readContent() error {
	if c.request.ContentLength > maxBody {
		return errTooLarge
	}
	if c.request.Body == nil {
		return nil
	}
	c.content.Grow(int(max(c.request.ContentLength, 0)) + bytes.MinRead)
	c.limited = io.LimitedReader{R: c.request.Body, N: maxBody + 1}
	if _, err := c.content.ReadFrom(&c.limited); err != nil {
		return errMalformed
	}
	if c.content.Len() > maxBody {
		return errTooLarge
	}
	return nil
}

func (c *Call) parseContent() error {
	typed := c.header("Content-Type") != ""
	switch {
	case c.content.Len() == 0 && typed:
		c.content.WriteString("{}")
	case c.content.Len() > 0 && !typed:
		return errUnsupportedMediaType
	case len(bytes.TrimLeft(c.content.Bytes(), " \t\r\n")) == 0:
		return nullBody(c.route)
	}
	if err := c.parsed.Parse(bytes.TrimPrefix(c.content.Bytes(), []byte("\uFEFF"))); errors.Is(err, jackson.ErrTooDeep) {
		return thrown(serverError, "StreamConstraintsException", "%v", err)
	} else if err != nil {
		return errMalformed
	}
	c.body = c.parsed.Root()
	if c.body.IsNull() {
		return nullBody(c.route)
	}
	return nil
}

func (c *Call) noteFault(err error) {
	if c.fault == nil {
		c.fault = err
	}
}

// badInput returns the first fault in what has been read from the body so far.
// Camunda binds the whole body before it converts a variable.
func (c *Call) badInput() error {
	if c.body.Exists() && c.parsed.Err() != nil { // without a body, the document is an earlier call's
		return errMalformed
	}
	return c.fault
}

// text returns a string of the body, or nil for null.
func (c *Call) text(name string) *string { return optionalText(c.body.Get(name)) }

func optionalText(node jackson.Node) *string {
	if node.IsNull() {
		return nil
	}
	return new(node.Text())
}

// long returns a Java long of the body, which is 0 for null.
func (c *Call) long(name string) int64 {
	n, _ := c.body.Get(name).Int(64)
	return n
}

// flag returns a boolean of the body.
func (c *Call) flag(name string) bool { return c.body.Get(name).Bool() }

// answerJSON answers 200 with a body that was appended to c.Body.
func (c *Call) answerJSON(body []byte) error {
	c.Status, c.ContentType, c.Body = http.StatusOK, jsonType, body
	return nil
}

// answerText answers with plain text, or 204 for none.
func (c *Call) answerText(text *string) error {
	if text != nil {
		c.Status, c.ContentType, c.Body = http.StatusOK, textType, append(c.Body, *text...)
	}
	return nil
}

// baseURL returns the API's address as the client wrote it.
func (c *Call) baseURL() string {
	scheme, host := "http://", c.request.Host
	if c.request.TLS != nil || c.request.URL.Scheme == "https" {
		scheme = "https://"
	}
	if host == "" {
		host = c.request.URL.Host
	}
	return scheme + host + c.path.root
}

// appendSelfLink opens an object with the link that Camunda gives to what it has just made.
func (c *Call) appendSelfLink(dst []byte, resource string, id core.ID) []byte {
	dst = append(dst, `{"links":[{"method":"GET","href":`...)
	dst = jackson.AppendString(dst, c.baseURL()+resource+id.String())
	return append(dst, `,"rel":"self"}],`...)
}
