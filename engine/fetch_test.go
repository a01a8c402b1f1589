package engine_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
)

func TestALongPollEndsBeforeTheHTTPClientGivesUp(t *testing.T) {
	g := NewWithT(t)
	var last sent
	transport := httpmock.NewMockTransport()
	transport.RegisterNoResponder(recording(&last, 200, "[]"))
	client := engine.NewClient(base, engine.HTTPClient(&http.Client{Transport: transport, Timeout: 8 * time.Second}))
	g.Expect(client.FetchAndLock(t.Context(), engine.Fetch{Wait: time.Minute})).To(BeEmpty())
	g.Expect(last.body).To(ContainSubstring(`"asyncResponseTimeout":6000`))
}

func TestARedirectedReportDoesNotPassForAccepted(t *testing.T) {
	client := answering(base, func(r *http.Request) (*http.Response, error) {
		response := &http.Response{StatusCode: http.StatusOK, Body: http.NoBody, Request: r}
		if r.Method == http.MethodPost {
			response.StatusCode, response.Header = http.StatusFound, http.Header{"Location": {"/login"}}
		}
		return response, nil
	})
	NewWithT(t).Expect(client.Complete(t.Context(), "1", engine.Completion{})).To(MatchError(engine.ErrUnreachable))
}

func TestAProxysPageIsNotQuoted(t *testing.T) {
	err := answering(base, httpmock.NewStringResponder(502, "Authorization: Basic czNjcmV0")).Unlock(t.Context(), "1")
	NewWithT(t).Expect(err).To(MatchError("engine: POST /external-task/1/unlock: unreachable: 502 Bad Gateway"))
}
