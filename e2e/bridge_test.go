package e2e_test

import (
	"context"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/examples/mail"
	"github.com/taskrig/taskrig/scenarios"
)

const reminders = "testdata/reminders.bpmn"

// keepsTime is a spec of timers and job retries, which each engine must pass.
func keepsTime(t *testing.T, on scenarios.Option) {
	g := NewWithT(t)
	s := scenarios.New(t, on, scenarios.Deploy(reminders))
	s.Answer("remind", nil)
	p := s.Start("reminders", nil)

	for hour := range 3 {
		s.Advance(time.Hour - time.Millisecond)
		g.Expect(p).To(scenarios.HaveBeenDelivered("Remind", hour))
		s.Advance(time.Millisecond)
		g.Expect(p).To(scenarios.HaveBeenDelivered("Remind", hour+1))
	}
	s.Advance(2 * time.Hour)
	g.Expect(p).To(scenarios.HaveBeenDelivered("Remind", 3))

	p.CompleteUserTask("Pay", nil)
	s.Advance(20*time.Minute - time.Millisecond)
	g.Expect(p).NotTo(scenarios.HaveIncident("Broken"))
	s.Advance(time.Millisecond)
	g.Expect(p).To(scenarios.HaveIncident("Broken", ContainSubstring("missing")))
}

func TestTheFakeKeepsTime(t *testing.T) { keepsTime(t, scenarios.On(nil)) }

func TestARealEngine(t *testing.T) {
	url := startEngine(t)
	client, taken := engine.NewClient(url), e2e.TakeOver(url, nil)

	t.Run("keeps time", func(t *testing.T) { keepsTime(t, scenarios.On(taken)) })

	t.Run("is left as it was found", func(t *testing.T) {
		g, ctx := NewWithT(t), t.Context()
		model, err := os.ReadFile(reminders)
		g.Expect(err).NotTo(HaveOccurred())
		deployed, err := client.Deploy(ctx, engine.Deployment{Resources: []engine.Resource{{Name: "stranger.bpmn", Content: model}}})
		g.Expect(err).NotTo(HaveOccurred())
		defer func() { g.Expect(client.DeleteDeployment(ctx, deployed.ID)).To(Succeed()) }()
		stranger, err := client.Start(ctx, engine.Start{Key: "reminders", Before: []string{"Pay", "Remind"}})
		g.Expect(err).NotTo(HaveOccurred())

		t.Run("by a scenario", func(t *testing.T) { keepsTime(t, scenarios.On(taken)) })

		g.Expect(client.ProcessInstances(ctx, engine.InstanceFilter{})).To(ConsistOf(HaveField("ID", stranger.ID)))
		g.Expect(client.ExternalTasks(ctx, engine.Filter{})).To(ConsistOf(HaveField("WorkerID", "")))
		later, err := client.Start(ctx, engine.Start{Key: "reminders"})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(client.HistoricInstance(ctx, later.ID)).To(HaveField("StartTime.Time", BeTemporally("~", time.Now(), time.Hour)))
	})

	t.Run("ends each case of a sweep as the fake does", func(t *testing.T) {
		sweep := func(on scenarios.Option) []scenarios.Case {
			return scenarios.Sweep(t, func(s *scenarios.Scenario) {
				s.Worker().Handle(mail.Topic, mail.Handler(markedMailer{}))
				s.Start("mail", nil).CompleteUserTask("WriteMail", engine.Vars{"recipient": "ada@example.org", "content": "Hello"})
			}, on, scenarios.Deploy("../examples/mail/mail.bpmn"))
		}
		NewWithT(t).Expect(sweep(scenarios.On(taken))).To(BeComparableTo(sweep(scenarios.On(nil))))
	})
}

type markedMailer struct{}

func (markedMailer) Send(ctx context.Context, _ mail.Mail) (string, error) {
	return "id", scenarios.FaultPoint(ctx, "smtp")
}

func startEngine(t *testing.T) (url string) {
	g := NewWithT(t)
	img, err := e2e.ChosenImage()
	g.Expect(err).NotTo(HaveOccurred())
	if img == "" {
		t.Skip("TASKRIG_ENGINE names no real engine")
	}
	container, err := e2e.Run(t.Context(), img, e2e.WithoutJobExecutor())
	testcontainers.CleanupContainer(t, container, testcontainers.StopTimeout(0))
	g.Expect(err).NotTo(HaveOccurred())
	url, err = container.URL(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	return url
}
