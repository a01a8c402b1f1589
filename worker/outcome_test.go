package worker_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

func TestAFreshTaskCostsOneReportAndNothingElse(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(succeed)
		r.start("plain", engine.Vars{"untouched": 1})
		r.expectCompletedAfter(1)
		r.Expect(r.sent("complete")[0].body).NotTo(ContainSubstring("ariables"))
		r.Expect(r.requests).To(HaveLen(len(r.sent("fetchAndLock")) + 1))
	})
}

func TestTheCycleComesFromTheModelThenTheTopicThenTheWorker(t *testing.T) {
	ofWorker, ofTopic := worker.Retries(retrycycle.MustParse("R8/PT8S")), worker.Retries(retrycycle.Linear{})
	for name, c := range map[string]struct {
		process string
		options []worker.Option
		want    string
	}{
		"default": {"plain", nil, `"retries":3,"retryTimeout":300000`},
		"worker":  {"plain", []worker.Option{ofWorker}, `"retries":8,"retryTimeout":8000`},
		"topic":   {"plain", []worker.Option{worker.ForTopic("work", ofTopic), ofWorker}, `"retries":5,"retryTimeout":60000`},
		"model":   {"mapped", []worker.Option{worker.ForTopic("work", ofTopic)}, `"retries":2,"retryTimeout":7000`},
		"invalid": {"mapped", []worker.Option{worker.RetryProperty("BROKEN"), ofWorker}, `"retries":8,"retryTimeout":8000`},
	} {
		bubble(t, func(r *rig) {
			r.work(returning(errDown), c.options...)
			r.start(c.process, nil)
			r.Expect(r.sent("failure")[0].body).To(ContainSubstring(c.want), name)
			r.Expect(strings.Contains(r.logged(), "BROKEN of Work: invalid retry cycle")).To(Equal(name == "invalid"))
		})
	}
}

type brokenError struct{ text *string }

func (e brokenError) Error() string { return *e.text }

func TestEveryKindOfErrorIsReported(t *testing.T) {
	for name, c := range map[string]struct {
		handler          worker.Handler
		message, details string
	}{
		"chain": {
			returning(fmt.Errorf("send:\n\t%w", errors.Join(errDown, &fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist}))),
			"send: the service is down open x: file does not exist", "caused by *fs.PathError: open x",
		},
		"panic":     {func(context.Context, *worker.Task) error { panic("boom") }, "panic: boom", "outcome_test.go:"},
		"goexit":    {func(context.Context, *worker.Task) error { runtime.Goexit(); return nil }, "runtime.Goexit", ""},
		"broken":    {returning(brokenError{}), "a worker_test.brokenError, cannot be read", "brokenError.Error"},
		"blank":     {returning(errors.New(" \n")), "*errors.errorString with no message", ""},
		"huge":      {returning(errors.New(strings.Repeat("😀", 2<<20))), "😀…", "😀…"},
		"binary":    {returning(errors.New("a\x00b\xffc\x1b[0m")), "a\uFFFDb\uFFFDc\uFFFD[0m", "a\uFFFDb"},
		"no reason": {returning(worker.Incident(nil)), "no reason", ""},
		"no code":   {returning(worker.BPMNError(" ", "")), "needs a code", ""},
		"unsendable": {func(_ context.Context, task *worker.Task) error {
			task.Set("pipe", make(chan int))
			return nil
		}, `cannot send variable "pipe"`, ""},
	} {
		bubble(t, func(r *rig) {
			r.work(c.handler, worker.Retries(retrycycle.None{}))
			r.start("plain", nil)
			message, details := r.incident()
			r.Expect(message).To(And(ContainSubstring(c.message), Not(ContainSubstring("\n"))), name)
			r.Expect(details).To(ContainSubstring(c.details), name)
			if name == "panic" {
				r.Expect(details).NotTo(ContainSubstring("crew"))
			}
			r.Expect(len(message) <= 666 && len(details) <= 64<<10 && utf8.ValidString(details)).To(BeTrue(), name)
		})
	}
}

func TestTheOutermostVerdictCounts(t *testing.T) {
	known := worker.BPMNError("known", " ")
	for _, c := range []struct {
		err  error
		want worker.Outcome
	}{
		{fmt.Errorf("wrapped: %w", known), worker.ThrewBPMNError},
		{errors.Join(errDown, known), worker.ThrewBPMNError},
		{fmt.Errorf("wrapped: %w", worker.Incident(errDown)), worker.RaisedIncident},
		{worker.Incident(known), worker.RaisedIncident},
		{worker.Retry(worker.Incident(errDown), 1, time.Hour), worker.Retried},
		{worker.Retry(errDown, -1, -time.Hour), worker.RaisedIncident},
	} {
		bubble(t, func(r *rig) {
			r.work(returning(c.err))
			r.start("plain", nil)
			r.Expect(r.outcomes()).To(ConsistOf(c.want), "%v", c.err)
		})
	}
}

func TestAPolicyThatPanicsRaisesAnIncident(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(returning(errDown), worker.Retries(retrycycle.Func(func(retries *int) (int, time.Duration) { return *retries - 1, 0 })))
		r.start("plain", nil)
		message, _ := r.incident()
		r.Expect(message).To(HavePrefix("the service is down; then the retry policy failed"))
	})
}

func TestAFailureKeepsLocalsAndDropsResults(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(func(_ context.Context, task *worker.Task) error {
			task.Set("half", "done")
			task.SetLocal("checkpoint", 3)
			return errDown
		})
		r.Expect(r.variables(r.start("plain", nil))).To(Equal(map[string]any{"checkpoint": int64(3)}))
	})
}

func TestInvalidSettingsAreNamed(t *testing.T) {
	client := engine.NewClient("http://camunda.test")
	for want, option := range map[string]worker.Option{
		"Concurrency is 0; it must be from 1":                 worker.Concurrency(0),
		"Timeout is 0s":                                       worker.Timeout(0),
		"LongPoll is 1h0m0s; it must be from 0s to 30m0s":     worker.LongPoll(time.Hour),
		"the length of ID is 256":                             worker.ID(strings.Repeat("x", 256)),
		"use retrycycle.None{}":                               worker.Retries(nil),
		"Tenants or WithoutTenant":                            worker.Filter{Tenants: []string{"a"}, WithoutTenant: true},
		`topic "work": LockDuration is 60ns; it must be from`: worker.ForTopic("work", worker.LockDuration(60)),
	} {
		w := worker.New(client, option)
		w.Handle("work", succeed)
		NewWithT(t).Expect(w.Run(t.Context())).To(MatchError(ContainSubstring(want)))
	}
}

func TestALateMistakeEndsRun(t *testing.T) {
	bubble(t, func(r *rig) {
		w := r.newWorker()
		w.Handle("work", succeed)
		time.AfterFunc(time.Second, func() {
			r.Expect(w.Run(r.t.Context())).To(MatchError(ContainSubstring("going already")))
			w.Handle("work", succeed)
		})
		r.Expect(w.Run(r.t.Context())).To(MatchError(`worker: topic "work": it has a handler already`))
	})
}

func TestAnInvalidBaseURLEndsRun(t *testing.T) {
	err := worker.New(engine.NewClient("localhost:8080/engine-rest")).Run(t.Context())
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("invalid base URL")))
}
