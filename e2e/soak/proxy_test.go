package soak_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

const maxDelay = 2 * time.Second

// A proxy on loopback disturbs requests at random. Of each hundred it drops one,
// drops the answer to one, answers one with 502 and delays five.
type proxy struct {
	url    string
	engine http.Handler

	requests, lostRequests, lostAnswers, badGateways, delayed, conflicts atomic.Int64
}

func startProxy(t *testing.T, engineURL string) *proxy {
	target, err := url.Parse(engineURL)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	p := &proxy{engine: &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport:    &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: 10 * time.Second},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.requests.Add(1)
	switch dice := rand.N(100); {
	case dice == 0:
		p.lostRequests.Add(1)
		panic(http.ErrAbortHandler)
	case dice == 1:
		p.lostAnswers.Add(1)
		p.forward(r)
		panic(http.ErrAbortHandler)
	case dice == 2:
		p.badGateways.Add(1)
		http.Error(w, "Bad Gateway", http.StatusBadGateway)
		return
	case dice < 8:
		p.delayed.Add(1)
		delay(r.Context())
		defer delay(r.Context()) // the answer is buffered until this returns
	}
	answer := p.forward(r)
	w.WriteHeader(answer.Code)
	_, _ = io.Copy(w, answer.Body) // the worker may have been killed
}

func (p *proxy) forward(r *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	p.engine.ServeHTTP(answer, r)
	if bytes.Contains(answer.Body.Bytes(), []byte("OptimisticLockingException")) {
		p.conflicts.Add(1)
	}
	return answer
}

func delay(ctx context.Context) {
	select {
	case <-time.After(rand.N(maxDelay / 2)):
	case <-ctx.Done():
	}
}

func (p *proxy) String() string {
	return fmt.Sprintf("%d requests: %d lost, %d answers lost, %d answered 502, %d delayed; %d conflicts in the engine",
		p.requests.Load(), p.lostRequests.Load(), p.lostAnswers.Load(), p.badGateways.Load(), p.delayed.Load(), p.conflicts.Load())
}
