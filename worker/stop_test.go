package worker_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.uber.org/goleak"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/worker"
)

func TestAnIdleWorkerStopsAtOnceAndCanRunAgain(t *testing.T) {
	bubble(t, func(r *rig) {
		w, stop := r.work(succeed)
		r.Expect(stop()).To(BeZero())
		r.Expect(w.Health().Status).To(Equal(worker.Stopped))
		r.start("plain", nil)
		r.Expect(r.locked()).To(BeZero())
		r.run(w)
		r.expectCompletedAfter(1)
	})
}

func TestAStopUnlocksWhatWaitsAndWhatIsOnItsWay(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(200, "work")
		r.tamperWith("", -1, latency(20*time.Millisecond))
		slowFrom := time.Now().Add(200 * time.Millisecond)
		w, stop := r.work(func(ctx context.Context, task *worker.Task) error {
			if time.Now().Before(slowFrom) {
				return taking(10*time.Millisecond)(ctx, task)
			}
			return taking(35*time.Millisecond)(ctx, task)
		}, worker.Concurrency(4))
		r.advance(225 * time.Millisecond)
		r.Expect(w.Health().Waiting).NotTo(BeZero())
		fetches := len(r.sent("fetchAndLock"))
		r.Expect(stop()).To(BeNumerically("<", 50*time.Millisecond))
		r.Expect(r.sent("fetchAndLock")).To(HaveLen(fetches))
		r.Expect(r.locked()).To(BeZero())
		r.Expect(r.tasks()).To(HaveLen(200 - int(r.runs.Load())))
	})
}

func TestHowAStopEndsARunningHandler(t *testing.T) {
	afterCancel := func(err error) worker.Handler {
		return func(ctx context.Context, _ *worker.Task) error {
			<-ctx.Done()
			return err
		}
	}
	for name, c := range map[string]struct {
		handler worker.Handler
		took    time.Duration
		want    worker.Outcome
	}{
		"it finishes in time":       {taking(5 * time.Second), 5 * time.Second, worker.Completed},
		"it finishes when told":     {afterCancel(nil), 20 * time.Second, worker.Completed},
		"it fails on its own":       {afterCancel(errDown), 20 * time.Second, worker.Retried},
		"it is interrupted":         {taking(time.Hour), 20 * time.Second, worker.Released},
		"it ignores the stop (nil)": {nil, 22 * time.Second, worker.Retried},
	} {
		bubble(t, func(r *rig) {
			r.start("plain", nil)
			r.advance(time.Minute) // so that the run is counted
			if c.handler == nil {
				c.handler = r.hangUntilTheTestEnds
			}
			_, stop := r.work(c.handler)
			r.Expect(stop()-c.took).To(And(BeNumerically(">=", 0), BeNumerically("<=", 200*time.Millisecond)), name)
			r.Expect(r.outcomes()).To(ConsistOf(c.want), name)
			if c.want != worker.Completed {
				r.Expect(r.crashCount()).To(BeZero(), name)
				r.Expect(r.locked() == 0 && r.task().Retries == nil).To(Equal(c.want == worker.Released), name)
			}
		})
	}
}

// Camunda would go on locking tasks for a poll that the worker had hung up on.
func TestADrainLeavesNoTaskToAnAbandonedPoll(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("fetchAndLock", -1, r.proxyWithTimeout(time.Hour))
		_, stop := r.work(taking(time.Hour), worker.DrainTimeout(time.Second))
		r.start("plain", nil)
		stop()
		r.Expect(r.locked()).To(BeZero())
		r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
	})
}

func TestReportsAreResentDuringAStopUpToItsLimit(t *testing.T) {
	for losses, want := range map[int32]worker.Outcome{9: worker.Completed, -1: worker.Lost} {
		bubble(t, func(r *rig) {
			r.tamperWith("complete", losses, loseRequest)
			_, stop := r.work(succeed)
			r.start("plain", nil)
			r.Expect(stop()).To(BeNumerically("<=", 25*time.Second))
			r.Expect(r.outcomes()).To(ConsistOf(want))
		})
	}
}

func TestAStopLeavesNoConnectionOpen(t *testing.T) {
	url, stopEngine := startEngine(nil)
	defer stopEngine()
	before := goleak.IgnoreCurrent()
	ctx, stop := context.WithCancel(t.Context())
	w := worker.New(engine.NewClient(url), worker.Concurrency(1), worker.LongPoll(0))
	w.Handle("work", func(context.Context, *worker.Task) error { stop(); return nil })
	NewWithT(t).Expect(w.Run(ctx)).To(Succeed())
	goleak.VerifyNone(t, before)
}

func TestAStopDoesNotWaitForASilentEngine(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("", -1, neverAnswer)
		_, stop := r.work(succeed)
		r.Expect(stop()).To(Equal(time.Second))
	})
}

// This is for -race, which on a virtual clock would see an order that it does not see here.
func TestAStopHandsARunningTaskToItsKeeper(t *testing.T) {
	g, backend := NewWithT(t), fake.New()
	defer backend.Close()
	operator := clientOn(backend)
	must(operator.Deploy(t.Context(), models()))
	must(operator.Start(t.Context(), engine.Start{Key: "plain"}))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	w := worker.New(operator, worker.LockDuration(300*time.Millisecond))
	w.Handle("work", func(context.Context, *worker.Task) error {
		time.Sleep(200 * time.Millisecond) // past a renewal
		return nil
	})
	go func() {
		for w.Health().Running == 0 {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(30 * time.Millisecond)
		stop()
	}()
	g.Expect(w.Run(ctx)).To(Succeed())
	g.Expect(operator.ExternalTasks(t.Context(), engine.Filter{})).To(BeEmpty())
}
