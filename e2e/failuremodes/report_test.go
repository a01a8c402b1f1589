package failuremodes_test

import (
	"context"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

var _ = Describe("A BPMN error", func() {
	It("that nothing catches raises an incident with the codes that are caught", func() {
		s := newStage("plain", "caller")
		s.handle(returning(worker.BPMNError("knwon", "")))
		Expect(s.Start("plain", nil)).To(scenarios.HaveIncident("Work", `nothing catches BPMN error "knwon" at Work; caught there: "known"`))
		Expect(s.Start("caller", nil).Called("Call")).To(scenarios.HaveIncident("Work", HaveSuffix(`caught there: "known", "outer"`)))
	})

	It("that only a caller catches is sent if there is that caller", func() {
		s := newStage("plain", "caller")
		s.handle(returning(worker.BPMNError("outer", strings.Repeat("long ", 1000))))
		Expect(s.Start("caller", nil)).To(scenarios.BeWaitingAt("Escalate"))
		Expect(s.Start("plain", nil)).To(scenarios.HaveIncident("Work", ContainSubstring("nothing catches")))
	})

	It("that an event subprocess two callers up catches is sent", func() {
		s := newStage("plain", "caller", "nested")
		s.handle(returning(worker.BPMNError("top", "")))
		Expect(s.Start("nested", nil)).To(scenarios.BeWaitingAt("CleanUp"))
	})

	It("that only one of two calls of its process catches is sent for that one alone", func() {
		s := newStage("plain", "caller", "nested")
		p := s.Start("nested", nil)
		bare := p.Called("Bare").Called("Call")
		s.Worker().Handle("work", func(ctx context.Context, task *worker.Task) error {
			if task.ProcessInstanceID != bare.ID() {
				_ = scenarios.Sleep(ctx, time.Second) // so that both calls are active for the bare one
			}
			return worker.BPMNError("guard", "")
		})
		s.Advance(time.Minute)
		Expect(p).To(scenarios.BeWaitingAt("Review"))
		Expect(bare).To(scenarios.HaveIncident("Work", HaveSuffix(`caught there: "known", "outer", "top"`)))
	})
})

var _ = DescribeTableSubtree("A report that does not get through is resent, not the work",
	func(fault scenarios.Fault) {
		DescribeTable("for",
			func(result error, ending OmegaMatcher) {
				s := newStage("plain")
				s.handle(returning(result))
				s.Inject(fault)
				p := s.Start("plain", nil)
				s.Advance(100 * time.Second)
				Expect(p).To(ending)
				s.expectRuns(1)
			},
			Entry("a completion", nil, scenarios.HaveCompleted()),
			Entry("a BPMN error", worker.BPMNError("known", ""), scenarios.HaveCaught("Work", "known")),
			Entry("a failure", errDown, scenarios.HaveRetried("Work", 5*time.Minute)),
		)
	},
	Entry("conflicts that outlast the lock", scenarios.Conflict("work").For(70*time.Second)),
	Entry("a lost request", scenarios.RequestLost("work")),
	Entry("a lost response", scenarios.ResponseLost("work")),
	Entry("an outage that outlasts the lock", scenarios.Outage("work", 70*time.Second)),
	Entry("401", scenarios.Unauthorized("work", 10*time.Second)),
	Entry("a suspended instance", scenarios.Suspended("work", 70*time.Second)),
)

var _ = DescribeTable("A report that the engine refuses for good raises an incident at once",
	func(process string, results engine.Vars, result error, message OmegaMatcher) {
		s := newStage(process)
		s.handle(func(_ context.Context, task *worker.Task) error {
			for name, value := range results {
				task.Set(name, value)
			}
			return result
		})
		Expect(s.Start(process, nil)).To(scenarios.HaveIncident("Work", message))
		s.expectRuns(1)
	},
	Entry("a gateway with no way out", "gateway", engine.Vars{"amount": 100}, nil, ContainSubstring("ENGINE-02004")),
	Entry("a condition that quotes a value", "gateway", engine.Vars{"amount": "s3cret"}, nil, ContainSubstring("Cannot coerce '***' to")),
	Entry("an output mapping", "mapped", nil, nil, ContainSubstring("Cannot resolve identifier 'result'")),
	Entry("an output mapping on a BPMN error", "mapped", nil, worker.BPMNError("known", ""), ContainSubstring("ENGINE-13033")),
	Entry("a 4,001-character string", "plain", engine.Vars{"text": strings.Repeat("x", 4001)}, nil, ContainSubstring("too long")),
)

var _ = It("A failure that the engine refuses too still becomes an incident", func() {
	s := newStage("defined") // its error definition fires on every report, into a broken gateway
	s.handle(returning(errDown))
	p := s.Start("defined", nil)
	s.Advance(10 * time.Second)
	Expect(p).To(scenarios.HaveIncident("Work"))
	s.expectRuns(1)
})
