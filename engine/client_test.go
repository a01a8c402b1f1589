package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
)

const base = "http://camunda.test/engine-rest"

// answering returns a client whose every request gets responder's answer.
func answering(url string, responder httpmock.Responder) *engine.Client {
	transport := httpmock.NewMockTransport()
	transport.RegisterNoResponder(responder)
	return engine.NewClient(url, engine.HTTPClient(&http.Client{Transport: transport}))
}

type sent struct {
	*http.Request
	body string
}

func recording(last *sent, status int, answer string) httpmock.Responder {
	return func(r *http.Request) (*http.Response, error) {
		*last = sent{Request: r}
		if r.Body != nil {
			body, _ := io.ReadAll(r.Body)
			last.body = string(body)
		}
		return httpmock.NewStringResponse(status, answer), nil
	}
}

func TestEachFailureHasExactlyOneKind(t *testing.T) {
	kinds := []error{
		engine.ErrNotFound, engine.ErrLockedByAnother, engine.ErrConflict,
		engine.ErrRefused, engine.ErrUnauthorized, engine.ErrUnreachable,
	}
	text := httpmock.NewStringResponder
	cutOff := func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF))}, nil
	}
	for name, c := range map[string]struct {
		answer httpmock.Responder
		want   error
	}{
		"task gone":        {text(404, `{"type":"RestException","message":"External task with id 1 does not exist","code":0}`), engine.ErrNotFound},
		"wrong worker":     {text(400, `{"type":"RestException","message":"External Task 1 cannot be completed by worker 'a'. It is locked by worker 'b'.","code":0}`), engine.ErrLockedByAnother},
		"conflict":         {text(500, `{"type":"OptimisticLockingException","message":"ENGINE-03005 …","code":1}`), engine.ErrConflict},
		"broken gateway":   {text(500, `{"type":"ProcessEngineException","message":"ENGINE-02004 …","code":0}`), engine.ErrRefused},
		"null code":        {text(400, `{"type":"InvalidRequestException","message":"","code":null}`), engine.ErrRefused},
		"plain text 400":   {text(400, `Cannot deserialize value`), engine.ErrRefused},
		"no credentials":   {text(401, ``), engine.ErrUnauthorized},
		"forbidden":        {text(403, `{"type":"AuthorizationException","message":"…"}`), engine.ErrUnauthorized},
		"wrong base path":  {text(404, `{"type":"NotFoundException","message":"HTTP 404 Not Found","code":null}`), engine.ErrUnreachable},
		"a proxy's 404":    {text(404, `<html>default backend</html>`), engine.ErrUnreachable},
		"a proxy's 502":    {text(502, `<html>Bad Gateway</html>`), engine.ErrUnreachable},
		"a gateway's JSON": {text(500, `{"type":"about:blank","title":"oops"}`), engine.ErrUnreachable},
		"a gateway's 503":  {text(503, `{"type":"RestException","message":"no backend"}`), engine.ErrUnreachable},
		"a rate limit":     {text(429, `{"type":"ThrottlingException"}`), engine.ErrUnreachable},
		"a login page":     {text(200, `<html>Sign in</html>`), engine.ErrUnreachable},
		"answer cut off":   {cutOff, engine.ErrUnreachable},
		"connection reset": {httpmock.NewErrorResponder(errors.New("reset")), engine.ErrUnreachable},
	} {
		err := answering(base, c.answer).Complete(t.Context(), "1", engine.Completion{WorkerID: "a"})
		for _, kind := range kinds {
			if errors.Is(err, kind) != errors.Is(c.want, kind) {
				t.Errorf("%s: got %v, want only %v", name, err, c.want)
			}
		}
	}
}

func TestErrorsCarryTheEnginesAccount(t *testing.T) {
	g := NewWithT(t)
	client := answering(base, httpmock.NewStringResponder(500, `{"type":"ProcessEnginePersistenceException","message":"too long \uD83D","code":10002}`))
	failure, ok := errors.AsType[*engine.Error](client.Unlock(t.Context(), "1"))
	g.Expect(ok).To(BeTrue())
	g.Expect([]any{failure.Status, failure.Type, failure.Message, failure.Code}).
		To(Equal([]any{500, "ProcessEnginePersistenceException", "too long \uFFFD", 10002}))
}

func TestCancellationIsVisible(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client := answering(base, func(r *http.Request) (*http.Response, error) {
		cancel()
		return nil, r.Context().Err()
	})
	_, err := client.Version(ctx)
	NewWithT(t).Expect(err).To(MatchError(context.Canceled))
}

func TestPasswordsStayOutOfErrors(t *testing.T) {
	g := NewWithT(t)
	for _, url := range []string{"http://demo:s3cret@camunda.test/engine-rest", "demo:s3cret@camunda.test", "http://demo:s3cret%@x", "http://s3cret:1/2@x"} {
		_, err := answering(url, httpmock.NewErrorResponder(errors.New("down"))).Version(t.Context())
		g.Expect(err).To(MatchError(Not(ContainSubstring("s3cret"))))
	}
	g.Expect(engine.NewClient("http://demo:12#34@camunda.test").Err()).To(MatchError(ContainSubstring("invalid base URL")))
	var last sent
	client := answering("http://demo:s3cret@camunda.test", recording(&last, 204, ""))
	g.Expect(fmt.Sprintf("%+v", client)).To(Equal("http://camunda.test"))
	_ = client.Unlock(t.Context(), "1")
	user, password, _ := last.BasicAuth()
	g.Expect(user + " " + password).To(Equal("demo s3cret"))
}

func TestIdsStayInTheirPlaceInTheURL(t *testing.T) {
	g := NewWithT(t)
	var last sent
	client := answering(base+"/", recording(&last, 200, "[]"))
	_, _ = client.VariableData(t.Context(), "a/../b", "x?y #%")
	g.Expect(last.URL.String()).To(Equal(base + "/process-instance/a%2F..%2Fb/variables/x%3Fy%20%23%25/data"))
	_, _ = client.Incidents(t.Context(), engine.Filter{ActivityID: "a&b=c"})
	g.Expect(last.URL.String()).To(Equal(base + "/incident?activityId=a%26b%3Dc"))
}

// To the engine, "" is a real filter and a refused message, and [] fetches no variables.
func TestZeroValuesAreSentOnlyWhereTheyMeanSomething(t *testing.T) {
	g := NewWithT(t)
	var last sent
	client := answering(base, recording(&last, 200, "[]"))
	_, _ = client.FetchAndLock(t.Context(), engine.Fetch{WorkerID: "w", MaxTasks: 1, Wait: time.Second, Topics: []engine.Topic{
		{Name: "all", LockDuration: time.Microsecond},
		{Name: "none", LockDuration: time.Minute, Variables: []string{}, TenantIDIn: []string{}},
	}})
	g.Expect(last.body).To(MatchJSON(`{"workerId":"w","maxTasks":1,"asyncResponseTimeout":1000,"topics":[
		{"topicName":"all","lockDuration":1},{"topicName":"none","lockDuration":60000,"variables":[]}]}`))
	_ = client.ThrowBPMNError(t.Context(), "1", engine.BPMNError{WorkerID: "w", Code: "x"})
	g.Expect(last.body).To(MatchJSON(`{"workerId":"w","errorCode":"x"}`))
	_ = client.Fail(t.Context(), "1", engine.Failure{WorkerID: "w", Message: "bad \xff\x00"})
	g.Expect(last.body).To(MatchJSON(`{"workerId":"w","errorMessage":"bad \ufffd\u0000","retries":0,"retryTimeout":0}`))
}

func TestFetchReadsNullsAndLeavesBadVariablesUndecoded(t *testing.T) {
	g := NewWithT(t)
	client := answering(base, httpmock.NewStringResponder(200, `[{"id":"1","retries":null,"businessKey":null,"newField":1,
		"lockExpirationTime":"2030-01-01T01:00:00.250+0100","createTime":null,
		"variables":{"bad":{"type":"Json","value":"{","valueInfo":{}}}}]`))
	tasks, err := client.FetchAndLock(t.Context(), engine.Fetch{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(tasks[0].Retries).To(BeNil())
	g.Expect(tasks[0].CreateTime.IsZero()).To(BeTrue())
	g.Expect(tasks[0].LockExpirationTime.Time).To(BeTemporally("==", time.Date(2030, 1, 1, 0, 0, 0, 250e6, time.UTC)))
	g.Expect(tasks[0].Variables["bad"].Decode(new(any))).To(MatchError(ContainSubstring("not valid JSON")))
}

func TestAVariableThatCannotBeSentIsNamed(t *testing.T) {
	g := NewWithT(t)
	var last sent
	err := answering(base, recording(&last, 204, "")).Complete(t.Context(), "1", engine.Completion{Variables: engine.Vars{"pipe": make(chan int)}})
	g.Expect(err).To(MatchError(engine.ErrRefused))
	g.Expect(err).To(MatchError(ContainSubstring(`variable "pipe"`)))
	g.Expect(last.Request).To(BeNil())
}

func TestAHugeErrorPageIsCut(t *testing.T) {
	_, err := answering(base, httpmock.NewStringResponder(503, strings.Repeat("down\n", 1<<20))).Version(t.Context())
	NewWithT(t).Expect(len(err.Error())).To(BeNumerically("<", 500))
}

func TestTheDefaultClientSeesAMockedDefaultTransport(t *testing.T) {
	httpmock.Activate(t)
	httpmock.RegisterResponder(http.MethodGet, base+"/version", httpmock.NewStringResponder(200, `{"version":"7.24.0"}`))
	NewWithT(t).Expect(engine.NewClient(base).Version(t.Context())).To(Equal("7.24.0"))
}

func TestDatesAreReadInAnyFormatThatNamesTheZone(t *testing.T) {
	g := NewWithT(t)
	var date engine.Time
	for _, text := range []string{`"2030-01-01T01:00:00.000+0100"`, `"2030-01-01T00:00:00Z"`, `"2030-01-01T01:00:00.000+01:00"`} {
		g.Expect(date.UnmarshalJSON([]byte(text))).To(Succeed())
		g.Expect(date.Time).To(BeTemporally("==", time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)))
	}
	g.Expect(date.UnmarshalJSON([]byte(`"2030-01-01T00:00:00"`))).To(MatchError(ContainSubstring("default format")))
}
