package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Camunda cuts messages between the halves of a surrogate pair, and Go strings
// may hold any bytes. Neither may fail a call.
// Looking for duplicate names would only cost time.
var wireOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// maxErrorBody bounds what is read of an answer that is not a success.
const maxErrorBody = 1 << 20

// maxTrustedLength bounds what is allocated on the word of a Content-Length.
const maxTrustedLength = 16 << 20

// maxPooledBuffer keeps one huge answer from staying in memory.
const maxPooledBuffer = 1 << 20

// A request is one call. Its path is escaped and relative to the base URL.
type request struct {
	method, path, query string
	contentType         string
	body                []byte
	buffer              *bytes.Buffer // for the answer, if that is not kept
}

// get decodes the JSON answer to a GET.
func get[T any](ctx context.Context, c *Client, path, query string) (T, error) {
	return decode[T](ctx, c, request{method: http.MethodGet, path: path, query: query})
}

// post sends body as JSON and decodes the JSON answer.
func post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	r, err := jsonRequest(http.MethodPost, path, body)
	if err != nil {
		var zero T
		return zero, err
	}
	return decode[T](ctx, c, r)
}

func decode[T any](ctx context.Context, c *Client, r request) (T, error) {
	return decodeSized(ctx, c, r, func([]byte) (empty T) { return empty })
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// decodeSized decodes into what prepare makes, which may see how much room it needs.
func decodeSized[T any](ctx context.Context, c *Client, r request, prepare func(answer []byte) T) (zero T, err error) {
	r.buffer = buffers.Get().(*bytes.Buffer)
	defer func() {
		if r.buffer.Reset(); r.buffer.Cap() <= maxPooledBuffer {
			buffers.Put(r.buffer)
		}
	}()
	status, answer, err := c.send(ctx, r)
	if err != nil {
		return zero, err
	}
	result := prepare(answer)
	if err := json.Unmarshal(answer, &result, wireOptions); err != nil {
		//nolint:errorlint // err may point into the buffer
		return zero, r.unreachable(status, fmt.Errorf("the answer is not the engine's: %v", err))
	}
	return result, nil
}

// command sends body, if any, as JSON, to an endpoint that answers with no content.
func (c *Client) command(ctx context.Context, method, path string, body any) error {
	r, err := jsonRequest(method, path, body)
	if err != nil {
		return err
	}
	return c.expectNoContent(ctx, r)
}

func (c *Client) expectNoContent(ctx context.Context, r request) error {
	status, answer, err := c.send(ctx, r)
	if err == nil && len(answer) > 0 {
		// Such as a proxy's login page, which must not pass for a completed task.
		return r.unreachable(status, errUnexpectedContent)
	}
	return err
}

func jsonRequest(method, path string, body any) (request, error) {
	r := request{method: method, path: path}
	if body == nil {
		return r, nil
	}
	var err error
	if r.body, err = json.Marshal(body, wireOptions); err != nil {
		return r, r.unsendable(err)
	}
	r.contentType = "application/json"
	return r, nil
}

func (c *Client) send(ctx context.Context, r request) (status int, answer []byte, err error) {
	if c.baseErr != nil {
		return 0, nil, c.baseErr
	}
	response, err := c.exchange(ctx, r)
	if err != nil {
		return 0, nil, r.unreachable(0, err)
	}
	defer response.Body.Close()
	status = response.StatusCode
	if response.Request != nil && response.Request.Method != r.method {
		return status, nil, r.unreachable(0, errRedirected)
	}
	if status < 200 || status > 299 {
		answer, _ = io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status alone still tells
		return status, nil, r.failed(status, answer)
	}
	if status == http.StatusNoContent {
		return status, nil, nil
	}
	if answer, err = r.read(response); err != nil {
		return status, nil, r.unreachable(status, err)
	}
	return status, answer, nil
}

// exchange goes straight to the transport if the client adds nothing to it. That
// spares the copy of each request that a client keeps in case of a redirect.
func (c *Client) exchange(ctx context.Context, r request) (*http.Response, error) {
	if c.http.Transport != nil && c.http.Jar == nil && c.http.Timeout == 0 {
		response, err := c.http.Transport.RoundTrip(c.httpRequest(ctx, r))
		if err != nil {
			return nil, err
		}
		if response.Body == nil { // as a test's transport may leave it
			response.Body = http.NoBody
		}
		if response.StatusCode/100 != 3 {
			return response, nil
		}
		response.Body.Close() // nothing was done, so the client can start over
	}
	return c.http.Do(c.httpRequest(ctx, r))
}

func (r request) read(response *http.Response) ([]byte, error) {
	body := r.buffer
	if body == nil {
		body = new(bytes.Buffer)
	}
	body.Grow(int(min(max(response.ContentLength, 0), maxTrustedLength)) + bytes.MinRead)
	_, err := body.ReadFrom(response.Body)
	return body.Bytes(), err
}

func (c *Client) httpRequest(ctx context.Context, r request) *http.Request {
	target := c.base
	target.Path, target.RawPath, target.RawQuery = c.base.Path+r.path, "", r.query
	if c.base.RawPath != "" || strings.Contains(r.path, "%") {
		unescaped, _ := url.PathUnescape(r.path) // escaped by pathOf, so valid
		target.Path, target.RawPath = c.base.Path+unescaped, c.base.EscapedPath()+r.path
	}
	out := blankRequest.WithContext(ctx)
	out.Method, out.URL, out.Host, out.Header = r.method, &target, target.Host, http.Header{}
	if c.authorization != "" {
		out.Header["Authorization"] = []string{c.authorization}
	}
	if body := r.body; body != nil {
		out.Header["Content-Type"] = []string{r.contentType}
		out.ContentLength = int64(len(body))
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		out.Body, _ = out.GetBody()
	}
	return out
}

// blankRequest is copied, where http.NewRequest would parse the base URL each time.
var blankRequest = &http.Request{Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1}

// pathOf puts an id, escaped, between a resource and what follows it.
func pathOf(resource, id, rest string) string {
	return resource + "/" + url.PathEscape(id) + rest
}

// queryOf encodes name and value pairs, leaving out those with no value.
func queryOf(pairs ...string) string {
	var query strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			continue
		}
		if query.Len() > 0 {
			query.WriteByte('&')
		}
		query.WriteString(pairs[i] + "=" + url.QueryEscape(pairs[i+1]))
	}
	return query.String()
}
