package worker_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

func TestAnIdleWorkerOnlyPolls(t *testing.T) {
	bubble(t, func(r *rig) {
		w := r.newWorker()
		for i := range 200 {
			w.Handle(fmt.Sprint("topic-", i), succeed)
		}
		r.run(w)
		r.advance(time.Minute - time.Second)
		r.Expect(r.requests).To(HaveLen(1 + 3))
		r.Expect(w.Health()).To(Equal(worker.Health{Status: worker.Idle}))
	})
}

func TestATroubledEngineIsAskedSparinglyAndItsRecoveryIsSeenSoon(t *testing.T) {
	for name, c := range map[string]struct {
		trouble   tampering
		status    worker.Status
		perMinute int
		recovery  time.Duration
	}{
		"down":      {loseRequest, worker.Unreachable, 30, 5 * time.Second},
		"401":       {answerWith(401, ""), worker.Unreachable, 30, 5 * time.Second},
		"500":       {engineFault, worker.Unreachable, 30, 5 * time.Second},
		"silent":    {neverAnswer, worker.Unreachable, 4, 20 * time.Second},
		"impatient": {answerWith(200, "[]"), worker.Idle, 125, time.Second},
	} {
		bubble(t, func(r *rig) {
			r.tamperWith("", -1, c.trouble)
			w, _ := r.work(succeed)
			r.advance(time.Minute)
			r.Expect(len(r.sent("fetchAndLock"))).To(BeNumerically("<=", c.perMinute), name)
			r.Expect(w.Health().Status).To(Equal(c.status), name)
			r.Expect(strings.Count(r.logged(), "\n")).To(BeNumerically("<=", 1), name)
			r.mend()
			r.start("plain", nil)
			r.advance(c.recovery)
			r.expectCompletedAfter(1)
			r.Expect(w.Health().Status).To(Equal(worker.Idle), name)
		})
	}
}

func TestLongPollsThatAloneFailDoNotSpin(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("fetchAndLock", -1, func(q request, pass answer) (*http.Response, error) {
			if q.isLongPoll() {
				return nil, errReset
			}
			return pass()
		})
		r.work(succeed)
		r.advance(time.Minute)
		r.Expect(len(r.sent("fetchAndLock"))).To(BeNumerically("<=", 60))
		r.start("plain", nil)
		r.advance(5 * time.Second)
		r.expectCompletedAfter(1)
	})
}

func TestOwnRetriesAreOnTimeDuringALongPoll(t *testing.T) {
	for _, concurrency := range []int{1, 16} {
		bubble(t, func(r *rig) {
			r.work(returning(errDown), worker.Retries(retrycycle.MustParse("PT0S,PT3S,PT7S")), worker.Concurrency(concurrency))
			r.start("plain", nil)
			r.advance(12 * time.Second)
			failures := r.sent("failure")
			r.Expect(failures).To(HaveLen(4))
			for i, wait := range []time.Duration{0, 3 * time.Second, 7 * time.Second} {
				r.Expect(failures[i+1].at.Sub(failures[i].at) - wait).To(BeNumerically("<=", 400*time.Millisecond))
			}
		})
	}
}

func TestAFailedFetchIsRepeatedBesideAParkedPoll(t *testing.T) {
	bubble(t, func(r *rig) {
		w, _ := r.work(returning(errDown), worker.Retries(retrycycle.MustParse("PT3S")))
		r.start("plain", nil)
		r.advance(2 * time.Second)
		r.tamperWith("fetchAndLock", 1, loseRequest)
		r.advance(2 * time.Second)
		r.Expect(r.runs.Load()).To(BeEquivalentTo(2))
		r.Expect(w.Health().Status).To(Equal(worker.Idle))
	})
}

// A gauge finds the most handlers that ran at once.
type gauge struct {
	mu        sync.Mutex
	now, peak int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += n
	g.peak = max(g.peak, g.now)
}

func (g *gauge) most() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.peak
}

func (g *gauge) around(next worker.Handler) worker.Handler {
	return func(ctx context.Context, task *worker.Task) error {
		g.add(1)
		defer g.add(-1)
		return next(ctx, task)
	}
}

// watchLocks gauges tasks from their locking to their completion, as the engine sees them.
func watchLocks(held *gauge, roundTrip time.Duration) tampering {
	return func(q request, pass answer) (*http.Response, error) {
		return latency(roundTrip)(q, func() (*http.Response, error) {
			if q.op == "complete" {
				defer held.add(-1)
			}
			if q.op != "fetchAndLock" {
				return pass()
			}
			body, err := bodyOf(pass)
			if err != nil {
				return nil, err
			}
			held.add(strings.Count(body, `"topicName"`))
			return answerWith(http.StatusOK, body)(q, nil)
		})
	}
}

// Time is virtual here, so these rates follow from the pipeline alone.
func TestFetchingHandlingAndReportingOverlap(t *testing.T) {
	const concurrency, roundTrip = 8, 20 * time.Millisecond
	for _, c := range []struct {
		handler   time.Duration
		perSecond float64
		maxHeld   int
	}{
		{0, 0.95 * 4 * concurrency / (2 * roundTrip).Seconds(), 4 * concurrency},
		{20 * time.Millisecond, 0.95 * concurrency / 0.02, 4 * concurrency},
		{200 * time.Millisecond, 0.8 * concurrency / 0.2, 2 * concurrency},
	} {
		bubble(t, func(r *rig) {
			var running, held gauge
			r.startMany(int(1.3*c.perSecond)+40, "work")
			r.tamperWith("", -1, watchLocks(&held, roundTrip))
			r.work(running.around(taking(c.handler)), worker.Concurrency(concurrency))
			r.advance(100 * time.Millisecond)
			before := r.runs.Load()
			r.advance(time.Second)
			r.Expect(r.runs.Load()-before).To(BeNumerically(">=", c.perSecond), "handlers of %v", c.handler)
			r.Expect(running.most()).To(BeNumerically("<=", concurrency))
			r.Expect(held.most()).To(BeNumerically("<=", c.maxHeld))
		})
	}
}

func TestNothingWaitsForASlowHandler(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(30, "work")
		r.tamperWith("", -1, latency(200*time.Millisecond))
		w, _ := r.work(taking(time.Second), worker.Concurrency(4))
		for range 100 {
			r.advance(50 * time.Millisecond)
			r.Expect(w.Health().Waiting).To(BeZero())
		}
	})
}

func TestStuckReportsStopTheFetching(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(50, "work")
		r.tamperWith("complete", -1, loseRequest)
		r.work(succeed, worker.Concurrency(2))
		r.advance(time.Second)
		r.Expect(r.locked()).To(Equal(8))
	})
}

func TestTasksThatWaitKeepTheirLocks(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(20, "work")
		r.tamperWith("", -1, latency(20*time.Millisecond))
		w, _ := r.work(func(ctx context.Context, task *worker.Task) error {
			if run := r.runs.Load(); run == 5 || run == 6 {
				return taking(5*time.Minute)(ctx, task)
			}
			return nil
		}, worker.Concurrency(2))
		r.advance(4 * time.Minute)
		r.Expect(w.Health().Waiting).NotTo(BeZero())
		r.Expect(r.locked()).To(Equal(2 + w.Health().Waiting))
		r.advance(2 * time.Minute)
		r.expectCompletedAfter(20)
	})
}

func TestABusyTopicDoesNotStarveAnother(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(200, "work")
		w, _ := r.work(taking(10*time.Second), worker.Concurrency(3))
		w.Handle("rare", taking(time.Second))
		r.advance(time.Second)
		r.startMany(10, "rare")
		r.advance(20 * time.Second)
		r.Expect(r.tasks()).To(HaveEach(HaveField("TopicName", "work")))
	})
}

func TestTheLastSlotIsKeptForATopicThatHasNone(t *testing.T) {
	bubble(t, func(r *rig) {
		var running gauge
		w := r.newWorker(worker.Concurrency(4))
		w.Use(running.around)
		w.Handle("slow", taking(5*time.Minute))
		w.Handle("quick", taking(time.Second))
		r.startMany(9, "slow")
		r.run(w)
		for range 3 {
			r.advance(time.Minute)
			r.Expect(w.Health().Running).To(Equal(3))
			r.startMany(2, "quick")
			r.advance(2 * time.Second)
			r.Expect(r.tasks()).To(HaveLen(9))
		}
		r.advance(13 * time.Minute)
		r.Expect(r.tasks()).To(BeEmpty())
		r.Expect(running.most()).To(Equal(4))
		r.startMany(1, "slow")
		r.Expect(w.Health().Running).To(Equal(1))
	})
}

func TestATopicWithItsOwnConcurrencyHasItsOwnSlots(t *testing.T) {
	bubble(t, func(r *rig) {
		var shared, own gauge
		w := r.newWorker(worker.Concurrency(3))
		w.Handle("a", shared.around(taking(time.Second)))
		w.Handle("b", shared.around(taking(time.Second)))
		w.Handle("c", own.around(taking(time.Second)), worker.Concurrency(2))
		for _, topic := range []string{"a", "b", "c"} {
			r.startMany(6, topic)
		}
		r.run(w)
		r.advance(4 * time.Second)
		r.Expect(r.tasks()).To(BeEmpty())
		r.Expect([]int{shared.most(), own.most()}).To(Equal([]int{3, 2}))
	})
}

func TestHigherPrioritiesRunFirst(t *testing.T) {
	bubble(t, func(r *rig) {
		for _, priority := range []int{1, 9, 5} {
			r.start("routed", engine.Vars{"topic": "work", "priority": priority})
		}
		var order []int64
		r.work(func(_ context.Context, task *worker.Task) error {
			order = append(order, task.Priority)
			return nil
		}, worker.Concurrency(1))
		r.Expect(order).To(Equal([]int64{9, 5, 1}))
	})
}

func TestWorkersHaveUniqueIDs(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(2, "work")
		r.work(taking(time.Second), worker.Concurrency(1))
		r.work(taking(time.Second), worker.Concurrency(1))
		tasks := r.tasks()
		r.Expect(tasks[0].WorkerID).NotTo(Or(BeEmpty(), Equal(tasks[1].WorkerID)))
	})
}

func TestPollsStayBelowAProxysTimeout(t *testing.T) {
	for _, timeout := range []time.Duration{time.Second, 5 * time.Second, 15 * time.Second} {
		bubble(t, func(r *rig) {
			r.tamperWith("fetchAndLock", -1, r.proxyWithTimeout(timeout))
			w, _ := r.work(succeed)
			r.advance(time.Minute)
			for started := 1; started <= 10; started++ {
				r.start("plain", nil)
				r.advance(time.Second)
				r.expectCompletedAfter(started)
				r.advance(7 * time.Second)
				r.Expect(w.Health().Status).To(Equal(worker.Idle))
			}
		})
	}
}

func TestATopicsFilterKeepsToTheWorkersTenants(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(succeed, worker.Filter{Tenants: []string{"ours"}, BusinessKey: "any"},
			worker.ForTopic("work", worker.Filter{ProcessKeys: []string{"plain"}, BusinessKey: "this"}))
		r.Expect(r.sent("fetchAndLock")[0].body).To(ContainSubstring(
			`"businessKey":"this","processDefinitionKeyIn":["plain"],"tenantIdIn":["ours"]`))
	})
}

func TestAShortLockMeansAQuickTakeover(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("plain", nil)
		r.Expect(r.operator.Lock(r.t.Context(), r.task().ID, "dead", 3*time.Second)).To(Succeed())
		r.work(succeed, worker.LockDuration(3*time.Second))
		r.advance(6 * time.Second)
		r.expectCompletedAfter(1)
	})
}
