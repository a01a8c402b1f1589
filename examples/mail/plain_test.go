package mail_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/examples/mail"
	"github.com/taskrig/taskrig/scenarios"
)

// Scenarios need no Ginkgo: a *testing.T or a *testing.B will do.
func lastingOutage(t testing.TB) {
	s := scenarios.New(t, scenarios.Deploy("mail.bpmn"))
	defer s.Close()
	s.Worker().Handle(mail.Topic, mail.Handler(brokenMailer))

	p := s.Start("mail", nil)
	p.CompleteUserTask("WriteMail", hello)
	s.Advance(15 * time.Minute)

	g := NewWithT(t)
	g.Expect(p).To(scenarios.HaveRetried("SendMail", 5*time.Minute, 5*time.Minute, 5*time.Minute))
	g.Expect(p).To(scenarios.HaveIncident("SendMail", "connection refused"))
}

func TestLastingOutage(t *testing.T) { lastingOutage(t) }

func BenchmarkLastingOutage(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		lastingOutage(b)
	}
}
