package scenarios_test

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

var (
	runs    = flag.Int("simulation.runs", 20, "how many runs our own worker has to pass")
	seed    = flag.Uint64("simulation.seed", 1, "the first seed")
	span    = flag.Duration("simulation.span", 10*time.Minute, "over which the instances of a run begin")
	replays = flag.Int("simulation.replays", 5, "how many seeds are played twice")
)

// shop is three replicas of our worker, with few slots and handlers that take time.
func shop(t *testing.T) func(*scenarios.Scenario) func(int) {
	return func(s *scenarios.Scenario) func(int) {
		var running sync.Map
		overlapped := false
		s.Invariant("no worker runs a task twice at once", func() bool { return !overlapped })
		for i := range 3 {
			w := s.Worker(worker.ID(fmt.Sprint("replica-", i)), worker.Concurrency(1+2*i))
			for n, topic := range []string{"invoice", "pick", "book-carrier", "send-mail"} {
				w.Handle(topic, func(ctx context.Context, task *worker.Task) error {
					if other, twice := running.Swap(task.WorkerID+task.ID, ctx); twice && other.(context.Context).Err() == nil {
						overlapped = true
					}
					defer running.CompareAndDelete(task.WorkerID+task.ID, ctx)
					if err := scenarios.Sleep(ctx, time.Duration(n%3*n)*7*time.Second); err != nil {
						return err
					}
					return scenarios.FaultPoint(ctx, topic)
				})
			}
		}
		return func(n int) {
			begin := writeMail
			if n%2 == 0 {
				begin = payOrder
			}
			p := begin(s)
			NewWithT(t).Expect(p).To(scenarios.HaveCompleted())
		}
	}
}

func TestOurWorkerSurvivesSimulation(t *testing.T) {
	g := NewWithT(t)
	summary := scenarios.Simulate(t, scenarios.Simulation{Runs: *runs, Seed: *seed, Instances: 4, Faults: 8, Span: *span}, shop(t), mailModel, orderModel, onTheFake)
	g.Expect(summary.Runs).To(Equal(*runs))
	g.Expect(len(summary.Faults)).To(BeNumerically(">", 10), "kinds of fault that struck")
	g.Expect(summary.Endings).To(And(HaveKey("completed"), HaveKey("retried"), HaveKey("incident")))
}

func TestASeedReplays(t *testing.T) {
	play := func(seed uint64) (summary scenarios.Summary) {
		r := record(func(r *recorder) {
			summary = scenarios.Simulate(r, scenarios.Simulation{Runs: 1, Seed: seed, Instances: 4, Faults: 8, Span: *span}, shop(t), mailModel, orderModel, onTheFake)
		})
		NewWithT(t).Expect(r.failure()).To(BeEmpty())
		return summary
	}
	digests := map[uint64]bool{}
	for i := range uint64(*replays) {
		first := play(*seed + i)
		NewWithT(t).Expect(play(*seed+i)).To(Equal(first), "seed %d", *seed+i)
		digests[first.Digest] = true
	}
	NewWithT(t).Expect(digests).To(HaveLen(*replays))
}

func TestAFailingRunShrinksAndReplays(t *testing.T) {
	simulate := func() string {
		return record(func(t *recorder) {
			scenarios.Simulate(t, scenarios.Simulation{Faults: 30}, func(s *scenarios.Scenario) func(int) {
				var m mailer
				for range 2 {
					s.Worker(worker.Concurrency(2)).Handle("send-mail", func(ctx context.Context, task *worker.Task) error {
						if err := m.Send(ctx); err != nil && task.Retries == nil {
							return err
						}
						return nil // gives up silently on a retry
					})
				}
				return func(int) { writeMail(s) }
			}, mailModel, onTheFake)
		}).failure()
	}
	found := simulate()
	mustSay(t, found, "IGNORED: the simulation fails with seed", "Timeline")
	// It takes a dependency that fails on a retry: a lasting fault, or a passing one and another before it.
	NewWithT(t).Expect(found).To(MatchRegexp(`Of its ([3-9]|\d\d) faults, [12] will do:\n\n(\t.*\n)?\tdependency-`))
	t.Setenv("TASKRIG_SEED", regexp.MustCompile(`TASKRIG_SEED=(\d+) go test`).FindStringSubmatch(found)[1])
	NewWithT(t).Expect(simulate()).To(Equal(found))
}
