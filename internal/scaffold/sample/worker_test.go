package main

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/scenarios"
)

// With TASKRIG_ENGINE=camunda, the specs run on real Camunda in a container.
func TestMain(m *testing.M) { e2e.Main(m) }

func TestWorker(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Worker")
}

var _ = Describe("Claim", func() {
	models := scenarios.Deploy("../testdata/claim.bpmn")

	happyPath := func(s *scenarios.Scenario) {
		register(s.Worker())
		s.Stub(ElementRate, func(call *fake.Call) error { // DMN decision risk
			call.Set("upload", "example")
			call.Return("example")
			return nil
		})
		s.Stub(ElementSendCheque, func(*fake.Call) error { return nil }) // Java class org.example.Cheque

		p := s.Message(MessageClaimFiled, nil)
		p.Called(ElementReview).CompleteUserTask(ElementApprove, engine.Vars{"objection": false})
		p.Called(ElementReview).Message(MessageSigned, engine.Vars{"coolOff": "PT1M"})
		s.AdvanceToNextTimer()

		Expect(p).To(scenarios.HavePassed(ElementPaid))
		Expect(p).To(scenarios.HaveCompleted())
	}

	It("runs to its end", func() {
		happyPath(scenarios.New(GinkgoT(), models))
	})

	It("ends every failure in a retry, a BPMN error or an incident", func() {
		scenarios.Sweep(GinkgoT(), happyPath, models, scenarios.On(nil)) // too many cases for a real engine
	})
})

var _ = Describe("Review", func() {
	models := scenarios.Deploy("../testdata/claim.bpmn")

	happyPath := func(s *scenarios.Scenario) {
		register(s.Worker())

		p := s.Start(ProcessReview, nil)
		p.CompleteUserTask(ElementApprove, engine.Vars{"objection": false})
		p.Message(MessageSigned, engine.Vars{"coolOff": "PT1M"})
		s.AdvanceToNextTimer()

		Expect(p).To(scenarios.HavePassed(ElementReviewed))
		Expect(p).To(scenarios.HaveCompleted())
	}

	It("runs to its end", func() {
		happyPath(scenarios.New(GinkgoT(), models))
	})
})
