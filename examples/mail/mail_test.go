package mail_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/examples/internal/edit"
	"github.com/taskrig/taskrig/examples/mail"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

const minute = time.Minute

// withCycle deploys mail.bpmn with another RETRY_CONFIG, or with none.
func withCycle(cycle string) scenarios.Option {
	property := ""
	if cycle != "" {
		property = `<camunda:property name="RETRY_CONFIG" value="` + cycle + `" />`
	}
	return scenarios.DeployFS(edit.Model("mail.bpmn", `<camunda:property name="RETRY_CONFIG" value="R3/PT5M" />`, property), "mail.bpmn")
}

func writeMail(s *scenarios.Scenario, vars engine.Vars) *scenarios.Instance {
	GinkgoHelper()
	p := s.Start("mail", nil)
	p.CompleteUserTask("WriteMail", vars)
	return p
}

var _ = Describe("The mail worker", func() {
	var box *outbox
	BeforeEach(func() { box = &outbox{} })

	start := func(mailer mail.Mailer) *scenarios.Scenario {
		s := scenarios.New(GinkgoT(), scenarios.Deploy("mail.bpmn"))
		s.Worker().Handle(mail.Topic, mail.Handler(mailer))
		return s
	}

	It("sends the mail, and the process ends", func() {
		p := writeMail(start(box), hello)

		Expect(p).To(scenarios.HaveCompleted())
		Expect(p).To(scenarios.HavePassed("WriteMail", "SendMail", "MailSent"))
		Expect(p).To(scenarios.HaveVariable("mailId", "mail-1"))
		Expect(box.Sent()).To(HaveExactElements(mail.Mail{Recipient: "ada@example.org", Content: "Hello"}))
	})

	It("outlasts a passing outage on the model's cycle", func() {
		s := scenarios.New(GinkgoT(), scenarios.Deploy("mail.bpmn"))
		s.Worker(worker.Retries(retrycycle.None{})).Handle(mail.Topic, mail.Handler(box)) // the model wins
		box.SetDown(true)
		p := writeMail(s, hello)
		s.Advance(7 * minute)
		box.SetDown(false)

		s.Advance(3*minute - time.Millisecond)
		Expect(p).To(scenarios.BeWaitingAt("SendMail"))
		s.Advance(time.Millisecond)

		Expect(p).To(scenarios.HaveCompleted())
		Expect(p).To(scenarios.HaveRetried("SendMail", 5*minute, 5*minute))
		Expect(box.Sent()).To(HaveLen(1))
	})

	It("raises an incident when the mail server stays down", func() {
		s := scenarios.New(GinkgoT(), scenarios.Deploy("mail.bpmn"))
		s.Worker().Handle("send-mail", mail.Handler(brokenMailer))

		p := s.Start("mail", nil)
		p.CompleteUserTask("WriteMail", engine.Vars{"recipient": "ada@example.org", "content": "Hello"})
		s.Advance(time.Hour) // virtual time

		Expect(p).To(scenarios.HaveRetried("SendMail", 5*time.Minute, 5*time.Minute, 5*time.Minute))
		Expect(p).To(scenarios.HaveIncident("SendMail", ContainSubstring("connection refused")))
	})

	DescribeTable("waits exactly, raises an incident, and sends after an operator's retry",
		func(cycle string, options []worker.TopicOption, waits ...time.Duration) {
			s := scenarios.New(GinkgoT(), withCycle(cycle))
			s.Worker().Handle(mail.Topic, mail.Handler(box), options...)
			box.SetDown(true)
			p := writeMail(s, hello)

			for i, wait := range waits {
				s.Advance(wait - time.Millisecond)
				Expect(p).To(scenarios.HaveBeenDelivered("SendMail", i+1))
				Expect(p).NotTo(scenarios.HaveIncident("SendMail"))
				s.Advance(time.Millisecond)
			}
			Expect(p).To(scenarios.HaveRetried("SendMail", waits...))
			Expect(p).To(scenarios.HaveIncident("SendMail", "connection refused"))

			box.SetDown(false)
			p.Retry("SendMail")
			Expect(p).To(scenarios.HaveCompleted())
			Expect(box.Sent()).To(HaveLen(1))
		},
		Entry("on a repeat", "R2/PT10M", nil, 10*minute, 10*minute),
		Entry("on a list", "PT5M,PT30M,PT1H", nil, 5*minute, 30*minute, time.Hour),
		Entry("on the default", "", nil, 5*minute, 5*minute, 5*minute),
		Entry("on the linear policy", "", []worker.TopicOption{worker.Retries(retrycycle.Linear{})},
			minute, 2*minute, 3*minute, 4*minute, 5*minute),
	)

	It("ends a panic like an error", func() {
		s := start(mailerFunc(func(context.Context, mail.Mail) (string, error) { panic("no template") }))
		p := writeMail(s, hello)
		s.Advance(time.Hour)

		Expect(p).To(scenarios.HaveRetried("SendMail", 5*minute, 5*minute, 5*minute))
		Expect(p).To(scenarios.HaveIncident("SendMail", ContainSubstring("no template")))
	})

	It("has an unknown recipient corrected, then sends", func() {
		p := writeMail(start(box), engine.Vars{"recipient": "ada@example.net", "content": "Hello"})
		Expect(p).To(scenarios.HaveRaised("SendMail", "unknown-recipient"))
		Expect(p).To(scenarios.HaveCaught("SendMail", "unknown-recipient"))
		Expect(p).To(scenarios.BeWaitingAt("CorrectAddress"))
		Expect(p).To(scenarios.HaveVariable("rejection", ContainSubstring("no such mailbox")))

		p.CompleteUserTask("CorrectAddress", engine.Vars{"recipient": "ada@example.org"})

		Expect(p).To(scenarios.HavePassed("UnknownRecipient", "CorrectAddress", "SendMail", "MailSent"))
		Expect(box.Sent()).To(HaveLen(1))
	})

	DescribeTable("raises an incident at once for unusable input", func(vars engine.Vars, message string) {
		p := writeMail(start(box), vars)

		Expect(p).To(scenarios.HaveIncident("SendMail", ContainSubstring(message)))
		Expect(p).NotTo(scenarios.HaveRetried("SendMail"))
		Expect(box.Sent()).To(BeEmpty())
	},
		Entry("of the wrong type", engine.Vars{"recipient": 42, "content": "Hello"}, `"recipient"`),
		Entry("that is missing", engine.Vars{"content": "Hello"}, "needs a recipient"),
	)

	It("sends twice if it dies between sending and completing", func() {
		s := start(box)
		s.Inject(scenarios.CrashAfter("SendMail"))
		p := writeMail(s, hello)
		Expect(box.Sent()).To(HaveLen(1))
		Expect(p).To(scenarios.BeWaitingAt("SendMail"))

		s.Advance(minute) // the lock expires

		Expect(p).To(scenarios.HaveCompleted())
		Expect(p).To(scenarios.HaveBeenDelivered("SendMail", 2))
		Expect(box.Sent()).To(HaveLen(2))
	})

	It("ends every failure in a retry, a BPMN error or an incident", func() {
		scenarios.Sweep(GinkgoT(), func(s *scenarios.Scenario) {
			s.Worker().Handle(mail.Topic, mail.Handler(&outbox{}))
			s.Start("mail", nil).CompleteUserTask("WriteMail", hello)
		}, scenarios.Deploy("mail.bpmn"), scenarios.On(nil)) // always on the fake: a sweep is dozens of scenarios
	})
})
