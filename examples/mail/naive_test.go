package mail_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/examples/internal/expose"
	"github.com/taskrig/taskrig/examples/mail"
	"github.com/taskrig/taskrig/scenarios"
)

const naiveID = "naive"

// A reaction is what a naive worker does when sending has failed.
type reaction func(ctx context.Context, client *engine.Client, taskID string) error

func completeAnyway(ctx context.Context, client *engine.Client, taskID string) error {
	return client.Complete(ctx, taskID, engine.Completion{WorkerID: naiveID})
}

func reportNothing(context.Context, *engine.Client, string) error { return nil }

func throwUncaught(ctx context.Context, client *engine.Client, taskID string) error {
	return client.ThrowBPMNError(ctx, taskID, engine.BPMNError{WorkerID: naiveID, Code: "send-failed"})
}

// naiveWorker is the loop that people write on a bare client.
func naiveWorker(client *engine.Client, mailer mail.Mailer, onFailure reaction) func(context.Context) {
	fetch := engine.Fetch{WorkerID: naiveID, MaxTasks: 1, Wait: 30 * minute, Topics: []engine.Topic{{Name: mail.Topic, LockDuration: minute}}}
	return func(ctx context.Context) {
		for ctx.Err() == nil {
			tasks, err := client.FetchAndLock(ctx, fetch)
			for _, task := range tasks {
				var m mail.Mail
				_ = task.Variables["recipient"].Decode(&m.Recipient)
				_ = task.Variables["content"].Decode(&m.Content)
				if _, err = mailer.Send(ctx, m); err != nil {
					err = onFailure(ctx, client, task.ID)
				} else {
					err = client.Complete(ctx, task.ID, engine.Completion{WorkerID: naiveID})
				}
			}
			if err != nil {
				_ = scenarios.Sleep(ctx, 10*time.Second)
			}
		}
	}
}

var _ = Describe("A naive worker", func() {
	var s *scenarios.Scenario
	var box *outbox

	duringAnOutage := func(onFailure reaction) *scenarios.Instance {
		s, box = scenarios.New(GinkgoT(), scenarios.Deploy("mail.bpmn")), &outbox{down: true}
		s.Go(naiveWorker(s.Client(), box, onFailure))
		return writeMail(s, hello)
	}

	It("that completes regardless reports a mail that was never sent", func() {
		p := duringAnOutage(completeAnyway)

		Expect(p).To(scenarios.HavePassed("MailSent"))
		Expect(box.Sent()).To(BeEmpty())
	})

	It("that never reports loops without an incident", func() {
		p := duringAnOutage(reportNothing)
		s.Advance(10 * minute)

		Expect(p).To(scenarios.BeLooping("SendMail")) // unexpected, this would fail the spec
		Expect(p).To(scenarios.HaveBeenDelivered("SendMail", 11))
		Expect(p).NotTo(scenarios.HaveIncident("SendMail"))
	})

	It("that throws what nothing catches makes the instance vanish", func() {
		p := duringAnOutage(throwUncaught)

		Expect(p).To(scenarios.HaveVanished("SendMail")) // unexpected, this would fail the spec
		Expect(p).NotTo(scenarios.HavePassed("MailSent"))
		Expect(box.Sent()).To(BeEmpty())
	})

	DescribeTable("is exposed by a sweep of its happy path", func(onFailure reaction, ending string) {
		endings := expose.Endings(GinkgoT(), func(s *scenarios.Scenario) {
			s.Go(naiveWorker(s.Client(), &outbox{}, onFailure))
			writeMail(s, hello)
		}, scenarios.Deploy("mail.bpmn"), scenarios.On(nil)) // always on the fake: a sweep is dozens of scenarios

		Expect(endings).To(HaveKeyWithValue("SendMail dependency-error:smtp/lasting", ending))
	},
		Entry("if it completes regardless", completeAnyway, "IGNORED"),
		Entry("if it never reports", reportNothing, "LOOP"),
		Entry("if it throws what nothing catches", throwUncaught, "VANISHED"),
	)
})
