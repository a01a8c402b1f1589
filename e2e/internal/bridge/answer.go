package bridge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
)

// An answer is a response held in memory, so that it can enter the bubble.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func (s *session) forward(ctx context.Context, request *http.Request, body []byte) (answer, error) {
	target := request.URL.String()
	if !strings.HasPrefix(target, s.url) {
		return answer{}, fmt.Errorf("the scenario's client reaches only its engine, at %s", s.url)
	}
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, target, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	maps.Copy(outgoing.Header, request.Header)
	response, err := s.http.Do(outgoing)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, content}, err
}

func (a answer) response(request *http.Request, err error) (*http.Response, error) {
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: a.status, Status: fmt.Sprint(a.status, " ", http.StatusText(a.status)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: a.header.Clone(), Request: request,
		Body: io.NopCloser(bytes.NewReader(a.body)), ContentLength: int64(len(a.body)),
	}, nil
}
