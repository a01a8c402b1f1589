package serve_test

import (
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"golang.org/x/text/encoding/unicode"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/serve"
)

// A rig is a server with loan.bpmn deployed and its clock stopped.
type rig struct {
	*WithT
	t      testing.TB
	server *serve.Server
	client *engine.Client
	log    *gbytes.Buffer
}

func newRig(t testing.TB) *rig {
	t.Helper()
	r := &rig{WithT: NewWithT(t), t: t, log: gbytes.NewBuffer()}
	r.server = serve.New(serve.Config{Manual: true, Hosts: []string{"CI.example.org"}, Log: log.New(r.log, "", 0)})
	files, err := bpmnfile.Find(nil, "testdata/loan.bpmn")
	r.Expect(err).NotTo(HaveOccurred())
	model, err := bpmnfile.Prepare(files[0])
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(r.server.Deploy(t.Context(), []bpmnfile.Prepared{model})).To(Succeed())
	t.Cleanup(r.server.Close)
	r.client = engine.NewClient("http://localhost/engine-rest", engine.HTTPClient(&http.Client{Transport: r}))
	return r
}

// RoundTrip reaches the server in memory.
func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	r.server.ServeHTTP(response, request)
	return response.Result(), nil
}

// listen moves the client to a loopback socket.
func (r *rig) listen() {
	listener, err := new(net.ListenConfig).Listen(r.t.Context(), "tcp", "127.0.0.1:0")
	r.Expect(err).NotTo(HaveOccurred())
	served := make(chan error, 1)
	go func() { served <- r.server.Serve(r.t.Context(), listener) }()
	r.t.Cleanup(func() { r.Expect(<-served).To(Succeed()) })
	r.client = engine.NewClient("http://"+listener.Addr().String()+"/engine-rest", engine.HTTPClient(&http.Client{Transport: new(http.Transport)}))
}

// call makes a request in memory. Headers come in pairs.
func (r *rig) call(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(r.t.Context(), method, "http://localhost"+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response := httptest.NewRecorder()
	r.server.ServeHTTP(response, request)
	return response
}

func (r *rig) start(stub string) engine.ProcessInstance {
	r.t.Helper()
	r.Expect(r.call("PUT", "/taskrig/stubs/rate", stub)).To(HaveHTTPStatus(204))
	instance, err := r.client.Start(r.t.Context(), engine.Start{Key: "loan", BusinessKey: "loan <1>"})
	r.Expect(err).NotTo(HaveOccurred())
	return instance
}

func (r *rig) fetch() engine.ExternalTask {
	r.t.Helper()
	tasks, err := r.client.FetchAndLock(r.t.Context(), engine.Fetch{
		WorkerID: "w", MaxTasks: 1, Topics: []engine.Topic{{Name: "pay-out", LockDuration: time.Minute}},
	})
	r.Expect(tasks, err).To(HaveLen(1))
	return tasks[0]
}

func (r *rig) complete(task engine.ExternalTask) error {
	return r.client.Complete(r.t.Context(), task.ID, engine.Completion{WorkerID: "w"})
}

func TestAMissingStubIsExplainedWithoutGo(t *testing.T) {
	r := newRig(t)
	_, err := r.client.Start(t.Context(), engine.Start{Key: "loan"})
	r.Expect(err).To(HaveOccurred())
	r.Expect(r.log).To(gbytes.Say(`rate needs a stub for its bean "rater".*PUT /taskrig/stubs/rate`))
}

func TestStubsSetVariablesThrowAndFail(t *testing.T) {
	r := newRig(t)
	instance := r.start(`{"result":"A","variables":{"id":9007199254740993,"small":{"type":"Long","value":1},"risk":{"level":"low"}}}`)
	values, err := r.client.Variables(t.Context(), instance.ID)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(string(values["id"].Raw)).To(Equal("9007199254740993"))
	r.Expect(string(values["grade"].Raw)).To(Equal(`"A"`))
	r.Expect(values["small"].Type).To(Equal(engine.TypeLong))
	r.Expect(string(values["risk"].Raw)).To(Equal(`"{\"level\":\"low\"}"`))

	r.Expect(r.start(`{"bpmnError":"declined"}`).Ended).To(BeTrue())

	r.Expect(r.server.InstallStubs([]byte("\ufeff" + `{"rate":{"error":"no rating today"}}`))).To(Succeed())
	_, err = r.client.Start(t.Context(), engine.Start{Key: "loan"})
	r.Expect(err).To(MatchError(ContainSubstring("no rating today")))
}

func TestBadControlsSayWhatIsWrong(t *testing.T) {
	r := newRig(t)
	for _, c := range [][4]string{
		{"PUT", "/taskrig/stubs/rate", `{"variable":{}}`, "variable"},
		{"PUT", "/taskrig/stubs/rate", `{"variables":{"n":99999999999999999999}}`, "does not fit"},
		{"PUT", "/taskrig/stubs/", `{}`, "needs a name"},
		{"POST", "/taskrig/faults", `{"fault":"outtage","target":"pay-out"}`, "outage"},
		{"POST", "/taskrig/faults", `{"fault":"outage","target":"pay-out"}`, "needs a duration"},
		{"POST", "/taskrig/faults", `{"fault":"slow","target":"pay-out","duration":"soon"}`, "soon"},
		{"POST", "/taskrig/faults", `{"fault":"panic","target":"pay-uot"}`, `did you mean \"pay-out\"`},
		{"POST", "/taskrig/faults", `{"fault":"panic","target":"rate"}`, "no external task has the topic or id"},
		{"POST", "/taskrig/faults", `{"fault":"panic"}`, "needs a topic"},
		{"POST", "/taskrig/faults", `{"fault":"panic","target":"pay","duration":"1m"}`, "keeps it striking"},
		{"POST", "/taskrig/faults", `{"fault":"conflict","target":"pay","code":"declined"}`, "takes no"},
		{"POST", "/taskrig/faults", ``, "send JSON such as"},
	} {
		r.Expect(r.call(c[0], c[1], c[2])).To(And(HaveHTTPStatus(400), HaveHTTPBody(ContainSubstring(c[3]))), c[2])
	}
	r.Expect(r.call("GET", "/taskrig/faults", "")).To(HaveHTTPBody("[]"))
	r.Expect(r.call("POST", "/external-task/fetchAndLock", "{}")).To(And(HaveHTTPStatus(404), HaveHTTPBody(ContainSubstring("under /engine-rest"))))
	r.Expect(r.call("GET", "/taskrig", "")).To(HaveHTTPHeaderWithValue("Location", "/taskrig/"))
}

func TestAModelDeployedOverRESTIsReadInItsEncoding(t *testing.T) {
	r := newRig(t)
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>
		<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn" targetNamespace="t">
		<process id="audit" name="Prüfung" isExecutable="true" c:historyTimeToLive="1"><startEvent id="start"/>
		<serviceTask id="Audit" c:type="external" c:topic="prüfen"/></process></definitions>`)
	r.Expect(err).NotTo(HaveOccurred())
	const fault = `{"fault":"panic","target":"prüfen"}`
	r.Expect(r.call("POST", "/taskrig/faults", fault)).To(HaveHTTPStatus(400))
	r.Expect(r.client.Deploy(t.Context(), engine.Deployment{Resources: []engine.Resource{{Name: "audit.bpmn", Content: []byte(saved)}}})).NotTo(BeZero())
	r.Expect(r.call("POST", "/taskrig/faults", fault)).To(HaveHTTPStatus(204))
	r.Expect(r.call("GET", "/taskrig/", "")).To(HaveHTTPBody(ContainSubstring(`"title":"Prüfung"`)))
}

func TestFaultsReachAWorkerThatNamesTheEngine(t *testing.T) {
	r := newRig(t)
	r.client = engine.NewClient("http://localhost/engine-rest/engine/default", engine.HTTPClient(&http.Client{Transport: r}))
	r.Expect(r.call("POST", "/taskrig/faults", `{"fault":"conflict","target":"pay"}`)).To(HaveHTTPStatus(204))
	r.start("{}")
	r.Expect(r.complete(r.fetch())).To(MatchError(engine.ErrConflict))
}

func TestFaultsReachAWorkerOnASocket(t *testing.T) {
	r := newRig(t)
	r.listen()
	const fault = `{"fault":"response-lost","target":"pay-out","every":true}`
	r.Expect(r.call("POST", "/taskrig/faults", fault)).To(HaveHTTPStatus(204))
	r.Expect(r.call("GET", "/taskrig/faults", "")).To(HaveHTTPBody(MatchJSON("[" + fault + "]")))

	instance := r.start("{}")
	r.Expect(r.complete(r.fetch())).To(MatchError(engine.ErrUnreachable))
	r.Expect(r.client.HistoricInstance(t.Context(), instance.ID)).To(HaveField("State", engine.Completed))
	r.Expect(r.log).To(gbytes.Say("response-lost at pay-out"))

	r.Expect(r.call("DELETE", "/taskrig/faults", "")).To(HaveHTTPStatus(204))
	r.start("{}")
	r.Expect(r.complete(r.fetch())).To(Succeed())
}

func TestTheLiveViewTellsAnInstancesStory(t *testing.T) {
	r := newRig(t)
	r.start(`{"variables":{"note":"</script>"}}`)
	r.fetch()
	r.Expect(r.call("PUT", "/taskrig/clock", `{"time":"2100-01-01T00:00:00Z"}`)).To(HaveHTTPStatus(204))
	r.Expect(r.client.Fail(t.Context(), r.fetch().ID, engine.Failure{WorkerID: "w", Message: "no funds"})).To(Succeed())

	r.Expect(r.call("GET", "/taskrig/", "")).To(And(HaveHTTPStatus(200), HaveHTTPBody(And(
		ContainSubstring(`"name":"loan loan \u003c1\u003e"`),
		MatchRegexp(`"delivered".*"lock-expired".*"delivered".*"incident".*"no funds"`),
		ContainSubstring(`"incidents":[{"element":"pay","message":"no funds"}],"variables":{"grade":"null","note":"\"\u003c/script\u003e\""}`),
		ContainSubstring(`"elements":["start","rate","pay"],"waiting":["pay"],"flows":["toRate","toPay"]`),
	))))
}

func TestWebPagesAreKeptOut(t *testing.T) {
	r := newRig(t)
	for _, path := range []string{"/engine-rest/deployment/create", "/engine-rest/external-task/fetchAndLock", "/taskrig/faults"} {
		r.Expect(r.call("POST", path, "{}", "Origin", "https://example.org")).To(HaveHTTPStatus(403))
		r.Expect(r.call("POST", path, "{}", "Sec-Fetch-Site", "same-site")).To(HaveHTTPStatus(403))
	}
	for host, status := range map[string]int{
		"localhost:8080": 200, "[::1]:8080": 200, "camunda:8080": 200, "host.docker.internal": 200, "ci.example.org:8080": 200,
		"camunda.default": 200, "camunda.ci.svc:8080": 200, "camunda.ci.svc.cluster.local": 200, "taskrig.shop_default": 200, "laptop.lan": 200,
		"host.testcontainers.internal": 200, "app.localhost": 200, "172.17.0.1:8080": 200,
		"someone.github.io": 403, "x.amazonaws.com": 403, "example.co.za": 403, "example.ck": 403, "EXAMPLE.DEV": 403,
		"example.org:8080": 403, "localhost.example.org": 403, "127.0.0.1.example.org.": 403,
	} {
		r.Expect(r.call("GET", "/engine-rest/version", "", "Host", host)).To(HaveHTTPStatus(status), host)
	}
	r.Expect(r.log).To(gbytes.Say("--allow-host"))
	r.Expect(r.call("GET", "/engine-rest/version", "")).To(HaveHTTPHeaderWithValue("Content-Security-Policy", "sandbox"))
}

func TestAParkedPollMeetsALaterFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		answer := r.park()
		r.Expect(r.call("POST", "/taskrig/faults", `{"fault":"crash-before","target":"pay"}`)).To(HaveHTTPStatus(204))
		r.start("{}")
		r.Expect(<-answer).To(HaveHTTPBody("[]"))
		r.Expect(r.log).To(gbytes.Say("crash-before at pay"))
	})
}

func TestClosingAnswersAParkedPoll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		answer := r.park()
		r.server.Close()
		r.Expect(<-answer).To(And(HaveHTTPStatus(500), HaveHTTPBody(ContainSubstring("shutdown")))) // as Camunda answers
	})
}

func (r *rig) park() <-chan *httptest.ResponseRecorder {
	answer := make(chan *httptest.ResponseRecorder)
	go func() {
		answer <- r.call("POST", "/engine-rest/external-task/fetchAndLock",
			`{"workerId":"w","maxTasks":1,"asyncResponseTimeout":600000,"topics":[{"topicName":"pay-out","lockDuration":1000}]}`)
	}()
	synctest.Wait()
	return answer
}

func TestTheLiveViewKeepsTheLatestInstancesOfOneInstant(t *testing.T) {
	r := newRig(t)
	first := r.start("{}")
	for range 199 {
		r.start("{}")
	}
	last := r.start("{}")
	page := r.call("GET", "/taskrig/", "").Body.String()
	r.Expect([]bool{strings.Contains(page, first.ID), strings.Contains(page, last.ID)}).To(Equal([]bool{false, true}))
}
