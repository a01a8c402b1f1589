package fake

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/taskrig/taskrig/engine/fake/internal/rest"
)

// URL is a base URL for clients that reach an [Engine] through RoundTrip, which looks only at the path.
const URL = "http://fake.invalid/engine-rest"

// ServeHTTP answers a request under /engine-rest, or to /taskrig/clock.
func (e *Engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = e.serve(r, func(answer *rest.Answer) { // fails only if the client has gone
		setHeader(w.Header(), answer)
		if len(answer.Body) > 0 {
			w.Header()["Content-Length"] = []string{strconv.Itoa(len(answer.Body))}
		}
		w.WriteHeader(answer.Status)
		_, _ = w.Write(answer.Body)
	})
}

// RoundTrip answers a request in memory, on the caller's goroutine. The method value is also an httpmock responder.
func (e *Engine) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	reply := new(response)
	err := e.serve(r, func(answer *rest.Answer) {
		reply.Response = http.Response{
			StatusCode: answer.Status, Status: statusLine(answer.Status), Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
			Header: http.Header{}, Body: http.NoBody, ContentLength: int64(len(answer.Body)), Request: r,
		}
		setHeader(reply.Header, answer)
		if len(answer.Body) > 0 && r.Method != http.MethodHead {
			reply.body.Reset(bytes.Clone(answer.Body))
			reply.Body = &reply.body
		}
	})
	if err != nil {
		return nil, err
	}
	return &reply.Response, nil
}

// serve passes the request's answer to send, which must not keep it.
func (e *Engine) serve(r *http.Request, send func(*rest.Answer)) error {
	if r.URL.Path == clockPath {
		send(rest.AnswerOf(e.serveClock(r)))
		return nil
	}
	call, err := e.answer(r)
	if err != nil {
		return err
	}
	send(&call.Answer)
	call.Release()
	return nil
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

// response holds a response and its body in one allocation.
type response struct {
	http.Response
	body body
}

type body struct{ bytes.Reader }

func (*body) Close() error { return nil }
