package fake

import (
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/taskrig/taskrig/engine/fake/internal/rest"
)

// URL is a base URL for clients that reach an [Engine] through RoundTrip, which looks only at the path.
const URL = "http://fake.invalid/engine-rest"

// ServeHTTP answers a request under /engine-rest, or to /taskrig/clock.
func (e *Engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call, err := e.answer(r)
	if err != nil {
		return // the client has gone
	}
	defer call.Release()
	setHeader(w.Header(), &call.Answer)
	if len(call.Body) > 0 {
		w.Header()["Content-Length"] = []string{strconv.Itoa(len(call.Body))}
	}
	w.WriteHeader(call.Status)
	_, _ = w.Write(call.Body)
}

// RoundTrip answers a request in memory, on the caller's goroutine. The method value is also an httpmock responder.
func (e *Engine) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	call, err := e.answer(r)
	if err != nil {
		return nil, err
	}
	response := &http.Response{
		StatusCode: call.Status, Status: statusLine(call.Status), Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: http.Header{}, Body: http.NoBody, ContentLength: int64(len(call.Body)), Request: r,
	}
	setHeader(response.Header, &call.Answer)
	if len(call.Body) == 0 || r.Method == http.MethodHead {
		call.Release()
	} else {
		response.Body = &body{call: call, unread: call.Body}
	}
	return response, nil
}

func setHeader(header http.Header, answer *rest.Answer) {
	if answer.ContentType != "" {
		header["Content-Type"] = []string{answer.ContentType}
	}
	if answer.Disposition != "" {
		header["Content-Disposition"] = []string{answer.Disposition}
	}
}

func statusLine(status int) string {
	switch status { // the common ones cost no allocation
	case http.StatusOK:
		return "200 OK"
	case http.StatusNoContent:
		return "204 No Content"
	}
	return strconv.Itoa(status) + " " + http.StatusText(status)
}

// body lends a call's buffer to the client, until it is closed.
type body struct {
	mu     sync.Mutex // Close may interrupt a reader
	call   *rest.Call
	unread []byte
}

func (b *body) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.call == nil {
		return 0, http.ErrBodyReadAfterClose
	}
	n := copy(p, b.unread)
	if b.unread = b.unread[n:]; len(b.unread) == 0 {
		return n, io.EOF
	}
	return n, nil
}

func (b *body) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.call != nil {
		b.call.Release()
		b.call, b.unread = nil, nil
	}
	return nil
}
