package failuremodes_test

import (
	"context"
	"errors"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/workerhook"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

var _ = Describe("A handler that outlasts its lock", func() {
	It("keeps it, so that a second worker never gets the task", func() {
		s := newStage("plain")
		for _, id := range []string{"one", "two"} {
			s.Worker(worker.ID(id))
			s.handle(func(ctx context.Context, _ *worker.Task) error { return scenarios.Sleep(ctx, 3*time.Minute) })
		}
		p := s.Start("plain", nil)
		s.Advance(3 * time.Minute)
		Expect(p).To(And(scenarios.HaveCompleted(), scenarios.HaveBeenDelivered("Work", 1)))
	})

	It("waits the whole retry timeout if it fails just as a renewal is due", func() {
		s := newStage("plain")
		s.handle(func(ctx context.Context, _ *worker.Task) error {
			return errors.Join(scenarios.Sleep(ctx, 80*time.Second), errDown)
		})
		s.Start("plain", nil)
		s.Advance(80*time.Second + 5*time.Minute - time.Second)
		s.expectRuns(1)
		s.Advance(time.Second)
		s.expectRuns(2)
	})
})

var _ = DescribeTable("A task that is taken away ends the handler's context",
	func(fault scenarios.Fault, cause error, ending OmegaMatcher) {
		s := newStage("plain")
		causes := make(chan error, 2)
		s.handle(func(ctx context.Context, _ *worker.Task) error {
			err := scenarios.Sleep(ctx, 30*time.Second)
			causes <- context.Cause(ctx)
			return err
		})
		s.Inject(fault)
		p := s.Start("plain", nil)
		s.Advance(20 * time.Second)
		Expect(causes).To(Receive(MatchError(cause)))
		s.Advance(6 * time.Minute)
		Expect(p).To(ending)
		Expect(p).NotTo(scenarios.HaveRetried("Work"))
	},
	Entry("cancelled", scenarios.Cancelled("work"), worker.ErrTaskCancelled, scenarios.HaveBeenCancelled()),
	Entry("its lock lost", scenarios.LockStolen("work"), worker.ErrLockLost, scenarios.HaveCompleted()),
)

var _ = Describe("A handler that hangs and ignores its context", func() {
	It("fails at the timeout with its stack, while the worker goes on", func() {
		s := newStage("plain")
		s.handle(func(ctx context.Context, task *worker.Task) error {
			if task.BusinessKey == "hangs" {
				return deaf(ctx)
			}
			return nil
		})
		p := s.Start("plain", nil, scenarios.BusinessKey("hangs"))
		s.Advance(10 * time.Minute)
		Expect(p).To(scenarios.HaveRetried("Work", 5*time.Minute))
		Expect(s.errorDetails(p)).To(And(ContainSubstring("timed out after 10m0s"), ContainSubstring("failuremodes_test.deaf")))
		Expect(s.Worker().Health().Abandoned).To(Equal(1))
		Expect(s.Start("plain", nil)).To(scenarios.HaveCompleted())

		s.Advance(16 * time.Minute)
		Expect(p).To(scenarios.HaveIncident("Work", ContainSubstring("still hangs")))
		s.expectRuns(2)
		s.Advance(time.Hour)
		Expect(s.Worker().Health().Abandoned).To(BeZero())
	})
})

func deaf(ctx context.Context) error {
	for range 4 {
		_ = scenarios.Sleep(context.WithoutCancel(ctx), 15*time.Minute)
	}
	return nil
}

func (s *stage) errorDetails(p *scenarios.Instance) string {
	GinkgoHelper()
	tasks, err := s.Client().ExternalTasks(context.Background(), engine.Filter{ProcessInstanceID: p.ID()})
	Expect(tasks, err).To(HaveLen(1))
	details, err := s.Client().ErrorDetails(context.Background(), tasks[0].ID)
	Expect(err).NotTo(HaveOccurred())
	return details
}

var _ = Describe("A handler that kills its process", func() {
	It("ends in an incident across restarts and replicas, and an operator's retry starts afresh", func() {
		s := newStage("plain")
		for _, id := range []string{"one", "two"} {
			s.Worker(worker.ID(id))
			s.handle(returning(nil))
		}
		s.Inject(scenarios.CrashAfter("work").Always())
		p := s.Start("plain", nil)
		s.Advance(4 * time.Minute)
		Expect(p).To(scenarios.HaveIncident("Work", ContainSubstring("crash budget used up")))
		s.expectRuns(4)

		p.Retry("Work")
		s.Advance(4 * time.Minute)
		Expect(p).To(scenarios.HaveIncident("Work", ContainSubstring("crash budget used up")))
		Expect(s.runs.Load()).To(BeNumerically(">=", 7))
	})

	It("spares the healthy tasks that ran beside it", func() {
		s := newStage("plain")
		var healthy []*scenarios.Instance
		for range 7 {
			healthy = append(healthy, s.Start("plain", nil))
		}
		poison := s.Start("plain", nil, scenarios.BusinessKey("poison"))
		s.runMortal(func(ctx context.Context, task *worker.Task, die func()) error {
			if task.BusinessKey != "poison" {
				return scenarios.Sleep(ctx, 2*time.Second)
			}
			defer die()
			return scenarios.Sleep(ctx, time.Second)
		})
		s.Advance(10 * time.Minute)
		Expect(poison).To(scenarios.HaveIncident("Work", ContainSubstring("crash budget used up")))
		Expect(healthy).To(HaveEach(scenarios.HaveCompleted()))
	})
})

// runMortal runs a worker whose handler can kill it, and restarts it each time.
func (s *stage) runMortal(handler func(ctx context.Context, task *worker.Task, die func()) error) {
	w := worker.New(s.Client(), worker.LongPoll(30*time.Minute), quiet)
	w.Handle("work", func(ctx context.Context, task *worker.Task) error { return handler(ctx, task, workerhook.Of(w).Kill) })
	s.Go(func(ctx context.Context) {
		defer GinkgoRecover()
		for ctx.Err() == nil {
			Expect(w.Run(ctx)).To(Succeed())
		}
	})
}

var _ = Describe("A stop", func() {
	It("starts nothing more, reports what finishes, and unlocks what it had to cancel", func() {
		s := newStage("plain")
		causes := make(chan error, 2)
		w := s.runBehind(direct, time.Second, func(ctx context.Context, task *worker.Task) error {
			d, _ := time.ParseDuration(task.BusinessKey)
			defer func() { causes <- context.Cause(ctx) }()
			return scenarios.Sleep(ctx, d)
		})
		short, long := s.Start("plain", nil, scenarios.BusinessKey("5s")), s.Start("plain", nil, scenarios.BusinessKey("1h"))
		s.Advance(2 * time.Second)
		late := s.Start("plain", nil)
		Expect(w.Health().Status).To(Equal(worker.Draining))
		s.Advance(19 * time.Second)
		Expect(w.Health().Status).To(Equal(worker.Stopped))
		Expect(short).To(scenarios.HaveCompleted())
		s.expectRuns(2)
		Expect([]error{<-causes, <-causes}).To(HaveExactElements(Succeed(), MatchError(worker.ErrShutdown)))

		s.handle(returning(nil))
		s.Advance(time.Second)
		Expect([]*scenarios.Instance{long, late}).To(HaveEach(And(scenarios.HaveCompleted(), Not(scenarios.HaveRetried("Work")))))
	})
})

var _ = DescribeTable("A failure is reported whatever its text",
	func(text, kept string) {
		s := newStage("plain")
		s.handle(returning(worker.Incident(errors.New(text))))
		p := s.Start("plain", nil)
		Expect(p).To(scenarios.HaveIncident("Work", HavePrefix(kept)))
		Expect(s.errorDetails(p)).To(ContainSubstring(kept))
	},
	Entry("huge", "x"+strings.Repeat("😀", 1<<20), "x😀😀"),
	Entry("NUL and invalid UTF-8", "a\x00b\xff", "a\uFFFDb\uFFFD"),
)
