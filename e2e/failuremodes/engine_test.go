package failuremodes_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

var _ = DescribeTable("An engine in trouble is asked sparingly, shows in the health, and is soon used again",
	func(trouble httpmock.Responder, status worker.Status, perMinute int, recovery time.Duration) {
		s := newStage("plain")
		var mended atomic.Bool
		var requests atomic.Int32
		w := s.runBehind(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			if mended.Load() {
				return next.RoundTrip(r)
			}
			requests.Add(1)
			return trouble(r)
		}, time.Hour, returning(nil))
		p := s.Start("plain", nil)
		s.Advance(time.Minute)
		Expect(w.Health().Status).To(Equal(status))
		Expect(requests.Load()).To(BeNumerically("<=", perMinute))

		mended.Store(true)
		s.Advance(recovery)
		Expect(p).To(scenarios.HaveCompleted())
		Expect(w.Health().Status).To(Equal(worker.Idle))
	},
	Entry("down", httpmock.NewErrorResponder(errDown), worker.Unreachable, 30, 5*time.Second),
	Entry("401", httpmock.NewStringResponder(401, ""), worker.Unreachable, 30, 5*time.Second),
	Entry("500", httpmock.NewStringResponder(500, `{"type":"NullPointerException"}`), worker.Unreachable, 30, 5*time.Second),
	Entry("never answering", httpmock.Responder(silence), worker.Unreachable, 4, 20*time.Second),
	Entry("returning long polls at once", httpmock.NewStringResponder(200, "[]"), worker.Idle, 125, time.Second),
)

func silence(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

var _ = It("A poll that locks a task and never answers delays it, at no cost in retries", func() {
	s := newStage("plain")
	s.Worker(worker.LongPoll(20 * time.Second)) // as in production
	s.handle(returning(nil))
	s.Inject(scenarios.SilentPoll("work"))
	p := s.Start("plain", nil)
	s.Advance(time.Minute)
	Expect(p).To(And(scenarios.HaveCompleted(), Not(scenarios.HaveRetried("Work"))))
	s.expectRuns(1)
})

var _ = It("A retry that falls due during a long poll is picked up within a second", func() {
	s := newStage("mapped") // whose first wait is 7 seconds
	s.Start("mapped", nil)
	// Scenarios wake a poll when a task falls due. Camunda does not, and nor does this.
	s.runBehind(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		body, _ := r.GetBody()
		if text, _ := io.ReadAll(body); strings.Contains(string(text), "asyncResponseTimeout") {
			return silence(r)
		}
		return next.RoundTrip(r)
	}, time.Hour, returning(errDown))
	s.Advance(7*time.Second - time.Millisecond)
	s.expectRuns(1)
	s.Advance(time.Second)
	s.expectRuns(2)
})

var _ = It("A 5xx from a proxy at a join resends the reports, not the work", func() {
	s := newStage("join")
	var completions atomic.Int32
	s.runBehind(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.HasSuffix(r.URL.Path, "/complete") && completions.Add(1) <= 6 {
			return httpmock.NewStringResponse(http.StatusBadGateway, "Bad Gateway"), nil
		}
		return next.RoundTrip(r)
	}, time.Hour, returning(nil))
	p := s.Start("join", nil)
	s.Advance(5 * time.Second)
	Expect(p).To(scenarios.HaveCompleted())
	s.expectRuns(5)
})
