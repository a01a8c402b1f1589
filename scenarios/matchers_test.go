package scenarios_test

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// corrected is a mail that was refused once, corrected, and has then failed twice.
func corrected(s *scenarios.Scenario) *scenarios.Instance {
	s.Worker().Handle("send-mail", func(_ context.Context, task *worker.Task) error {
		if _, fixed := task.Variables["fixed"]; !fixed {
			return worker.BPMNError("unknown-recipient", "no such mailbox")
		}
		return errDown
	})
	p := writeMail(s)
	p.CompleteUserTask("CorrectAddress", engine.Vars{"fixed": true})
	s.Advance(7 * time.Minute)
	return p
}

func TestMatchersAndTheirMessages(t *testing.T) {
	p := corrected(scenarios.New(t, mailModel))
	for _, test := range []struct {
		matcher types.GomegaMatcher
		holds   bool
		message string // of the assertion that would fail
	}{
		{scenarios.HaveCompleted(), false, "Expected mail to have completed,\nbut it is waiting at SendMail."},
		{scenarios.BeWaitingAt("SendMail"), true, "Expected mail not to be waiting at SendMail"},
		{scenarios.BeWaitingAt("SendMail", "WriteMail"), false, "to be waiting at SendMail and WriteMail"},
		{scenarios.HavePassed("MailNeeded", "UnknownRecipient", "CorrectAddress"), true, "but it has."},
		{scenarios.HavePassed("CorrectAddress", "WriteMail"), false, "it has not passed WriteMail after CorrectAddress"},
		{scenarios.HavePassed("WriteMail", "WriteMail"), false, "it has not passed WriteMail after WriteMail"},
		{scenarios.HavePassed("SendMail"), false, "SendMail (interrupted) > UnknownRecipient"},
		{scenarios.HaveVariable("fixed"), true, "but it is true"},
		{scenarios.HaveVariable("fixed", "true"), false, `with the value "true",` + "\nbut it is true"},
		{scenarios.HaveVariable("recipient", HavePrefix("bob")), false, "to have prefix"},
		{scenarios.HaveVariable("fixd"), false, `did you mean "fixed"`},
		{scenarios.HaveRetried("SendMail"), true, "it was retried after 5m, 5m"},
		{scenarios.HaveRetried("SendMail", 5*time.Minute), false, "to have retried SendMail after 5m,\nbut it was retried after 5m, 5m."},
		{scenarios.HaveBeenDelivered("SendMail", 3), true, "the count is 3"},
		{scenarios.HaveBeenDelivered("SendMail", BeNumerically("<", 3)), false, "the count is 3"},
		{scenarios.HaveRaised("SendMail", "unknown-recipient"), true, `a worker raised "unknown-recipient"`},
		{scenarios.HaveRaised("SendMail", "spam"), false, `a worker raised "unknown-recipient"`},
		{scenarios.HaveCaught("SendMail", "unknown-recipient"), true, "but it has."},
		{scenarios.HaveCaught("SendMail", "spam"), false, `a worker raised "unknown-recipient"`},
		{scenarios.HaveIncident("SendMail"), false, "SendMail will be retried in 3m"},
		{scenarios.HaveVanished("SendMail"), false, "no BPMN error went uncaught"},
		{scenarios.BeLooping("SendMail"), false, "only 0 of its deliveries"},
	} {
		holds, err := test.matcher.Match(p)
		if err != nil || holds != test.holds {
			t.Fatalf("the matcher for %q gave %v, %v", test.message, holds, err)
		}
		message := test.matcher.FailureMessage
		if holds {
			message = test.matcher.NegatedFailureMessage
		}
		mustSay(t, message(p), test.message)
	}
}

func TestAMisspeltIDFailsAlsoUnderNotTo(t *testing.T) {
	g, p := NewWithT(t), writeMail(scenarios.New(t, mailModel))
	const typo = "SendMial"
	for _, matcher := range []types.GomegaMatcher{
		scenarios.BeWaitingAt(typo), scenarios.HavePassed("WriteMail", typo), scenarios.HaveIncident(typo),
		scenarios.HaveRetried(typo), scenarios.HaveBeenDelivered(typo, 0), scenarios.HaveRaised(typo, "x"),
		scenarios.HaveCaught(typo, "x"), scenarios.HaveVanished(typo), scenarios.BeLooping(typo),
	} {
		g.Expect(Not(matcher).Match(p)).Error().To(MatchError(ContainSubstring(`did you mean "SendMail"?`)))
	}
	g.Expect(scenarios.HaveRetried("WriteMail").Match(p)).Error().To(MatchError(ContainSubstring("is not an external task")))
	g.Expect(scenarios.HavePassed("toSend").Match(p)).Error().To(MatchError(ContainSubstring("is a sequence flow")))
	g.Expect(scenarios.HavePassed().Match(p)).Error().To(MatchError(ContainSubstring("at least one")))
	g.Expect(scenarios.HaveCompleted().Match("mail")).Error().To(MatchError(ContainSubstring("this is a string")))
}

func TestVariablesCompareAsTheyWereSet(t *testing.T) {
	type line struct {
		Item  string `json:"item"`
		Count int    `json:"count"`
	}
	when := time.Date(2030, 5, 6, 7, 8, 9, 0, time.FixedZone("", 3600))
	vars := engine.Vars{
		"int": 3, "long": int64(1<<53 + 1), "double": 2.5, "text": "3", "none": nil, "when": when, "bytes": []byte{1},
		"file": engine.File{Name: "a.txt", Data: []byte("a")}, "another file": engine.File{Name: "a.txt", Data: []byte("b")},
	}
	g, s := NewWithT(t), scenarios.New(t, mailModel)
	p := s.Start("mail", vars)
	p.Cancel()
	for name := range vars {
		for other, value := range vars {
			g.Expect(scenarios.HaveVariable(name, value).Match(p)).To(Equal(name == other), "%s against %s", name, other)
		}
	}
	g.Expect(p).NotTo(scenarios.HaveVariable("long", int64(1<<53)))

	p = scenarios.New(t, mailModel, onTheFake).Start("mail", engine.Vars{"lines": []line{{"tea", 2}}})
	g.Expect(p).To(scenarios.HaveVariable("lines", []map[string]any{{"item": "tea", "count": 2}}))
	g.Expect(p).To(scenarios.HaveVariable("lines", ContainElement(HaveKeyWithValue("item", "tea"))))
	g.Expect(p).NotTo(scenarios.HaveVariable("lines", []line{{"tea", 3}}))
}

func TestAFailurePrintsTheTimeline(t *testing.T) {
	got := failureOf(func(s *scenarios.Scenario, g Gomega) {
		s.Worker().Handle("send-mail", returning(errDown))
		s.Inject(scenarios.CrashBefore("send-mail").Nth(2))
		p := writeMail(s)
		s.Advance(time.Hour)
		g.Expect(p).To(scenarios.HaveCompleted())
	}, mailModel)
	NewWithT(t).Expect(strings.TrimSpace(got)).To(Equal(`Expected mail to have completed,
but it is waiting at SendMail.

Timeline, in virtual time from 2030-01-01 00:00 UTC:
  +0s             inject crash-before at send-mail, delivery 2
  +0s             start mail
  +0s             complete the user task WriteMail
  +0s   SendMail  delivered to worker-1 (delivery 1)
  +0s   SendMail  failed, 3 retries left, the next in 5m: connection refused
  +0s             advance 1h
  +5m   SendMail  delivered to worker-1 (delivery 2)
  +5m   SendMail  FAULT crash-before
  +6m   SendMail  lock expired with no outcome
  +6m   SendMail  delivered to worker-1 (delivery 3)
  +6m   SendMail  failed, 2 retries left, the next in 5m: connection refused
  +11m  SendMail  delivered to worker-1 (delivery 4)
  +11m  SendMail  failed, 1 retry left, the next in 5m: connection refused
  +16m  SendMail  delivered to worker-1 (delivery 5)
  +16m  SendMail  failed with no retries left, so an incident: connection refused
At +1h, mail is waiting at SendMail
  path: MailNeeded > WriteMail > SendMail (active)
  incident at SendMail: connection refused`))
}

func TestAnyOtherFailureLogsTheTimeline(t *testing.T) {
	r := record(func(t *recorder) {
		corrected(scenarios.New(t, mailModel))
		t.Fatalf("the mailer has no mail")
	})
	mustSay(t, r.log(), `raised the BPMN error "unknown-recipient": no such mailbox`)
}
