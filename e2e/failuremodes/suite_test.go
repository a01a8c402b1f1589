package failuremodes_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestFailureModes(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Failure modes")
}

var (
	errDown = errors.New("the service is down")
	quiet   = worker.Logger(slog.New(slog.DiscardHandler))
)

// A stage is a scenario on the worker's test models, whose task Work has the topic "work".
type stage struct {
	*scenarios.Scenario
	runs atomic.Int32
}

func newStage(models ...string) *stage {
	for i, name := range models {
		models[i] = "../../worker/testdata/" + name + ".bpmn"
	}
	return &stage{Scenario: scenarios.New(GinkgoT(), scenarios.Deploy(models...))}
}

func (s *stage) counting(handler worker.Handler) worker.Handler {
	return func(ctx context.Context, task *worker.Task) error {
		s.runs.Add(1)
		return handler(ctx, task)
	}
}

func (s *stage) handle(handler worker.Handler) { s.Worker().Handle("work", s.counting(handler)) }

func (s *stage) expectRuns(n int) {
	GinkgoHelper()
	Expect(s.runs.Load()).To(BeEquivalentTo(n), "runs of the handler")
}

// runBehind runs a worker with the production long poll behind a proxy of the
// spec's, for the given time. All of it is on the virtual clock.
func (s *stage) runBehind(proxy func(*http.Request, http.RoundTripper) (*http.Response, error), d time.Duration, handler worker.Handler) *worker.Worker {
	behind := s.HTTPClient().Transport
	transport := roundTripper(func(r *http.Request) (*http.Response, error) { return proxy(r, behind) })
	w := worker.New(engine.NewClient(s.BaseURL(), engine.HTTPClient(&http.Client{Transport: transport})), quiet)
	w.Handle("work", s.counting(handler))
	s.Go(func(ctx context.Context) {
		defer GinkgoRecover()
		ctx, cancel := context.WithTimeout(ctx, d)
		defer cancel()
		Expect(w.Run(ctx)).To(Succeed())
	})
	return w
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func direct(r *http.Request, next http.RoundTripper) (*http.Response, error) {
	return next.RoundTrip(r)
}

func returning(err error) worker.Handler {
	return func(context.Context, *worker.Task) error { return err }
}
