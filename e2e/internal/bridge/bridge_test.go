package bridge_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/e2e/internal/bridge"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/internal/bubble"
	"github.com/taskrig/taskrig/internal/engineclock"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// A standIn is a manual fake that obeys the clock process, so that the bridge can be tested without Docker.
type standIn struct {
	*fake.Engine
	before func(*http.Request) // sees every other request
}

func bridged(t *testing.T, before func(*http.Request)) *bridge.Engine {
	e := standIn{fake.New(fake.Manual(time.Unix(0, 0))), before}
	t.Cleanup(e.Close)
	return bridge.New(fake.URL, &http.Client{Transport: e})
}

func (e standIn) RoundTrip(request *http.Request) (*http.Response, error) {
	if !strings.Contains(request.URL.Path, engineclock.Key) {
		e.before(request)
		return e.Engine.RoundTrip(request)
	}
	var start struct {
		Variables struct{ Now struct{ Value engine.Time } }
	}
	err := json.NewDecoder(request.Body).Decode(&start)
	if now := start.Variables.Now.Value; err == nil && !now.IsZero() {
		err = e.SetClock(now.Time)
	}
	answer := httptest.NewRecorder()
	_, _ = io.WriteString(answer, "{}")
	return answer.Result(), err
}

// The timer is due at the instant of the task's second retry.
var deadline = scenarios.DeployFS(fstest.MapFS{"m.bpmn": {Data: []byte(`
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn" targetNamespace="t">
<process id="p" isExecutable="true"><startEvent id="Start"/><sequenceFlow id="f" sourceRef="Start" targetRef="Work"/>
<serviceTask id="Work" c:type="external" c:topic="work" c:asyncBefore="true"/>
<boundaryEvent id="Late" attachedToRef="Work"><timerEventDefinition><timeDuration>PT10M</timeDuration></timerEventDefinition></boundaryEvent>
</process></definitions>`)}}, "m.bpmn")

func TestATimerFiresBeforeARetryOfTheSameInstant(t *testing.T) {
	g := NewWithT(t)
	for range 20 { // which of the two goroutines wakes first is chance
		for _, on := range []scenarios.Option{scenarios.On(nil), scenarios.On(bridged(t, func(*http.Request) {}))} {
			s := scenarios.New(t, on, deadline)
			s.Worker().Handle("work", func(context.Context, *worker.Task) error { return io.EOF })
			p := s.Start("p", nil)
			s.Advance(time.Hour)
			g.Expect(p).To(scenarios.HavePassed("Late"))
			g.Expect(p).To(scenarios.HaveBeenDelivered("Work", 2))
			s.Close()
		}
	}
}

func TestIdleWeeksCostNoRequests(t *testing.T) {
	g := NewWithT(t)
	var requests atomic.Int32
	s := scenarios.New(t, scenarios.On(bridged(t, func(*http.Request) { requests.Add(1) })), deadline)
	s.Answer("work", nil)
	s.Advance(time.Hour)
	before := requests.Load()
	s.Advance(21 * 24 * time.Hour)
	g.Expect(requests.Load()).To(Equal(before))
	g.Expect(s.Start("p", nil)).To(scenarios.HaveCompleted())
}

func TestHandlersMayCallTheEngineSideBySide(t *testing.T) {
	g := NewWithT(t)
	s := scenarios.New(t, scenarios.On(bridged(t, func(*http.Request) {})), deadline)
	s.Worker().Handle("work", func(context.Context, *worker.Task) error {
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() { _, _ = s.Client().Version(context.Background()) })
		}
		calls.Wait()
		return nil
	})
	g.Expect(s.Start("p", nil)).To(scenarios.HaveCompleted())
}

func TestCloseEndsARequestThatTheEngineNeverAnswers(t *testing.T) {
	g := NewWithT(t)
	arrived := make(chan struct{})
	session, err := bridged(t, func(request *http.Request) {
		if strings.HasSuffix(request.URL.Path, "/version") {
			close(arrived)
			<-request.Context().Done()
		}
	}).Open()
	g.Expect(err).NotTo(HaveOccurred())
	b := bubble.Open(bubble.Config{Start: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Patience: time.Minute})
	closed := make(chan error)
	go func() {
		<-arrived
		closed <- session.Close()
	}()

	g.Expect(b.Do(func() {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		if err = session.Start(ctx, b); err == nil {
			_, err = engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: session})).Version(ctx)
		}
	})).To(Succeed())

	g.Expect(err).To(MatchError(context.Canceled))
	g.Expect(<-closed).To(Succeed())
	g.Expect(b.Close()).To(Succeed())
}
