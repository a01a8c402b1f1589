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

func decode[T any](ctx context.Context, c *Client, r request) (zero T, err error) {
	response, err := c.open(ctx, r)
	if err != nil {
		return zero, err
	}
	defer response.Body.Close()
	return decodeSized(r, response, func([]byte) (empty T) { return empty })
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// decodeSized decodes into what prepare makes, which may see how much room it needs.
func decodeSized[T any](r request, response *http.Response, prepare func(answer []byte) T) (zero T, err error) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Reset(); buffer.Cap() <= maxPooledBuffer {
			buffers.Put(buffer)
		}
	}()
	if err := r.read(response, buffer); err != nil {
		return zero, err
	}
	result := prepare(buffer.Bytes())
	if err := json.Unmarshal(buffer.Bytes(), &result, wireOptions); err != nil {
		//nolint:errorlint // err may point into the buffer
		return zero, r.unreachable(response.StatusCode, fmt.Errorf("the answer is not the engine's: %v", err))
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

// send returns the whole body of a success.
func (c *Client) send(ctx context.Context, r request) (status int, answer []byte, err error) {
	response, err := c.open(ctx, r)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	var body bytes.Buffer
	if err := r.read(response, &body); err != nil {
		return 0, nil, err
	}
	return response.StatusCode, body.Bytes(), nil
}

// open returns a success, whose body the caller closes.
func (c *Client) open(ctx context.Context, r request) (*http.Response, error) {
	if c.baseErr != nil {
		return nil, c.baseErr
	}
	response, err := c.exchange(ctx, r)
	if err != nil {
		return nil, r.unreachable(0, err)
	}
	redirected := response.Request != nil && response.Request.Method != r.method
	if !redirected && response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	if redirected {
		return nil, r.unreachable(0, errRedirected)
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status alone still tells
	return nil, r.failed(response.StatusCode, answer)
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

func (r request) read(response *http.Response, into *bytes.Buffer) error {
	if response.StatusCode == http.StatusNoContent {
		return nil
	}
	into.Grow(int(min(max(response.ContentLength, 0), maxTrustedLength)) + bytes.MinRead)
	if _, err := into.ReadFrom(response.Body); err != nil {
		return r.unreachable(response.StatusCode, err)
	}
	return nil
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
