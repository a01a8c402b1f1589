// This suite holds a coverage floor under Ginkgo. Run it with ginkgo -p too.
package suite_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

func TestOrder(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Order")
}

var floor = scenarios.NewCoverageFloor(scenarios.Coverage{Elements: 100, Flows: 100, FailureModes: 75})

var _ = ReportAfterSuite("coverage", func(report Report) {
	if report.PreRunStats.SpecsThatWillRun == report.PreRunStats.TotalSpecs { // not in a focused run
		Expect(floor.Check()).To(Succeed())
	}
})

func happyPath(s *scenarios.Scenario) {
	for _, topic := range []string{"charge", "pack"} {
		s.Worker().Handle(topic, func(context.Context, *worker.Task) error { return nil })
	}
	Expect(s.Start("order", nil)).To(scenarios.HaveCompleted())
}

var _ = Describe("An order", func() {
	model := scenarios.Deploy("../../testdata/order.bpmn")
	It("is shipped", func() { happyPath(scenarios.New(GinkgoT(), model)) })
	It("survives every fault", func() { scenarios.Sweep(GinkgoT(), happyPath, model) })
})
