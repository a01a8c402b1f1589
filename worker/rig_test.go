package worker_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/gomega"
	"go.uber.org/goleak"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/worker"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a fake engine with Camunda's own waking rules, and a wire to it that
// a test can tamper with. It lives in a synctest bubble, as do the handlers.
type rig struct {
	*WithT
	t        *testing.T
	engine   *fake.Engine
	operator *engine.Client // which bypasses the wire
	runs     atomic.Int32

	mu       sync.Mutex
	tamper   tampering
	requests []request
	reports  []worker.Report
	log      bytes.Buffer
}

// A request is one that a worker sent.
type request struct {
	op   string // the last part of its path, such as complete; "get" for a task
	body string
	at   time.Time
	ctx  context.Context
}

func (q request) isLongPoll() bool { return strings.Contains(q.body, "asyncResponseTimeout") }

type (
	answer    func() (*http.Response, error)
	tampering func(q request, pass answer) (*http.Response, error)
)

func bubble(t *testing.T, test func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{WithT: NewWithT(t), t: t, engine: fake.New()}
		t.Cleanup(func() { r.engine.Close() })
		r.operator = clientOn(r.engine)
		_, err := r.operator.Deploy(t.Context(), models())
		r.Expect(err).NotTo(HaveOccurred())
		test(r)
	})
}

func clientOn(transport http.RoundTripper, options ...engine.Option) *engine.Client {
	return engine.NewClient(fake.URL, append(options, engine.HTTPClient(&http.Client{Transport: transport}))...)
}

var models = sync.OnceValue(func() (deployment engine.Deployment) {
	for _, name := range []string{"plain", "caller", "gateway", "mapped", "defined", "routed", "nested"} {
		deployment.Resources = append(deployment.Resources,
			engine.Resource{Name: name + ".bpmn", Content: must(os.ReadFile("testdata/" + name + ".bpmn"))})
	}
	return deployment
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r *rig) RoundTrip(req *http.Request) (*http.Response, error) {
	q := request{op: path.Base(req.URL.Path), at: time.Now(), ctx: req.Context()}
	if req.Method == http.MethodGet && strings.HasSuffix(path.Dir(req.URL.Path), "/external-task") {
		q.op = "get"
	}
	if req.GetBody != nil {
		q.body = string(must(io.ReadAll(must(req.GetBody()))))
	}
	r.mu.Lock()
	r.requests = append(r.requests, q)
	tamper := r.tamper
	r.mu.Unlock()
	if tamper == nil {
		return r.engine.RoundTrip(req)
	}
	return tamper(q, func() (*http.Response, error) { return r.engine.RoundTrip(req) })
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *rig) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

// tamperWith applies to the next n requests of op. An empty op is any, and a negative n is all.
func (r *rig) tamperWith(op string, n int32, tamper tampering) {
	var struck atomic.Int32
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier := r.tamper
	r.tamper = func(q request, pass answer) (*http.Response, error) {
		switch {
		case q.op == cmp.Or(op, q.op) && (n < 0 || struck.Add(1) <= n):
			return tamper(q, pass)
		case earlier != nil:
			return earlier(q, pass)
		}
		return pass()
	}
}

func (r *rig) mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tamper = nil
}

var errReset = errors.New("connection reset")

func loseRequest(request, answer) (*http.Response, error) { return nil, errReset }

func loseResponse(_ request, pass answer) (*http.Response, error) {
	if response, err := pass(); err == nil {
		response.Body.Close()
	}
	return nil, errReset
}

func neverAnswer(q request, _ answer) (*http.Response, error) {
	<-q.ctx.Done()
	return nil, q.ctx.Err()
}

func answerWith(status int, body string) tampering {
	return func(request, answer) (*http.Response, error) { return httpmock.NewStringResponse(status, body), nil }
}

// latency takes half of roundTrip each way.
func latency(roundTrip time.Duration) tampering {
	return func(_ request, pass answer) (*http.Response, error) {
		time.Sleep(roundTrip / 2)
		defer time.Sleep(roundTrip / 2)
		return pass()
	}
}

// slowAnswers delays each answer, unless the caller gives up first.
func slowAnswers(delay time.Duration) tampering {
	return func(q request, pass answer) (*http.Response, error) {
		response, err := pass()
		if gaveUp := taking(delay)(q.ctx, nil); gaveUp != nil {
			return nil, gaveUp
		}
		return response, err
	}
}

// proxyWithTimeout passes a fetch on. Like Camunda, the engine behind it does not
// notice when the caller has gone.
func (r *rig) proxyWithTimeout(timeout time.Duration) tampering {
	return func(q request, _ answer) (*http.Response, error) {
		answered := make(chan *http.Response, 1)
		go func() {
			request := must(http.NewRequestWithContext(r.t.Context(), http.MethodPost, fake.URL+"/external-task/fetchAndLock", strings.NewReader(q.body)))
			request.Header.Set("Content-Type", "application/json")
			if response, err := r.engine.RoundTrip(request); err == nil { //nolint:bodyclose // the client closes it
				answered <- response
			}
		}()
		select {
		case response := <-answered:
			return response, nil
		case <-time.After(timeout):
			return httpmock.NewStringResponse(http.StatusGatewayTimeout, ""), nil
		case <-q.ctx.Done():
			return nil, q.ctx.Err()
		}
	}
}

func (r *rig) newWorker(options ...worker.Option) *worker.Worker {
	logger := slog.New(slog.NewTextHandler(r, &slog.HandlerOptions{Level: slog.LevelDebug}))
	w := worker.New(clientOn(r, engine.BasicAuth("demo", "s3cret-password")), append([]worker.Option{worker.Logger(logger)}, options...)...)
	w.Observe(func(report worker.Report) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.reports = append(r.reports, report)
	})
	return w
}

// run starts w, and returns what stops it and tells how long that took.
func (r *rig) run(w *worker.Worker) (stop func() time.Duration) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- w.Run(ctx) }()
	stop = sync.OnceValue(func() time.Duration {
		began := time.Now()
		cancel()
		r.Expect(<-ended).To(Succeed())
		return time.Since(began)
	})
	r.t.Cleanup(func() { stop() })
	synctest.Wait()
	return stop
}

// work runs a worker for the topic "work", and counts the handler's runs.
func (r *rig) work(handler worker.Handler, options ...worker.Option) (w *worker.Worker, stop func() time.Duration) {
	w = r.newWorker(options...)
	w.Handle("work", func(ctx context.Context, task *worker.Task) error {
		r.runs.Add(1)
		return handler(ctx, task)
	})
	return w, r.run(w)
}

func succeed(context.Context, *worker.Task) error { return nil }

func returning(err error) worker.Handler {
	return func(context.Context, *worker.Task) error { return err }
}

// taking heeds its context.
func taking(d time.Duration) worker.Handler {
	return func(ctx context.Context, _ *worker.Task) error {
		if d == 0 { // go.dev/issue/78156
			return nil
		}
		select {
		case <-time.After(d):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// hangUntilTheTestEnds ignores its context.
func (r *rig) hangUntilTheTestEnds(context.Context, *worker.Task) error {
	<-r.t.Context().Done()
	return nil
}

var errDown = errors.New("the service is down")

func (r *rig) start(key string, vars engine.Vars) (instanceID string) {
	defer synctest.Wait()
	return must(r.operator.Start(r.t.Context(), engine.Start{Key: key, Variables: vars})).ID
}

func (r *rig) startMany(n int, topic string) {
	for range n {
		must(r.operator.Start(r.t.Context(), engine.Start{Key: "routed", Variables: engine.Vars{"topic": topic, "priority": 0}}))
	}
	synctest.Wait()
}

func (r *rig) advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) tasks() []engine.ExternalTask {
	return must(r.operator.ExternalTasks(r.t.Context(), engine.Filter{}))
}

func (r *rig) task() engine.ExternalTask {
	r.t.Helper()
	tasks := r.tasks()
	r.Expect(tasks).To(HaveLen(1))
	return tasks[0]
}

func (r *rig) locked() int {
	return len(slices.DeleteFunc(r.tasks(), func(task engine.ExternalTask) bool { return !task.LockExpirationTime.After(time.Now()) }))
}

// incident returns the message and the details of the only task's incident.
func (r *rig) incident() (message, details string) {
	r.t.Helper()
	task := r.task()
	r.Expect(task.Retries).To(HaveValue(BeZero()), "retries")
	return task.ErrorMessage, must(r.operator.ErrorDetails(r.t.Context(), task.ID))
}

func (r *rig) variables(instanceID string) map[string]any {
	all := map[string]any{}
	for _, variable := range must(r.operator.HistoricVariables(r.t.Context(), instanceID)) {
		var content any
		r.Expect(variable.Decode(&content)).To(Succeed())
		all[variable.Name] = content
	}
	return all
}

func (r *rig) sent(op string) []request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.requests), func(q request) bool { return q.op != op })
}

func (r *rig) outcomes() (outcomes []worker.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, report := range r.reports {
		outcomes = append(outcomes, report.Outcome)
	}
	return outcomes
}

func (r *rig) expectCompletedAfter(runs int) {
	r.t.Helper()
	r.Expect(r.tasks()).To(BeEmpty())
	r.Expect(r.runs.Load()).To(BeEquivalentTo(runs), "runs of the handler")
}

func bodyOf(pass answer) (string, error) {
	response, err := pass()
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
