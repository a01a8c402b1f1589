package scenarios_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
)

// sweptWith sweeps the mail process with a body that ends in closing.
func sweptWith(closing func(t *recorder, s *scenarios.Scenario, p *scenarios.Instance, m *mailer)) *recorder {
	return record(func(t *recorder) {
		scenarios.Sweep(t, func(s *scenarios.Scenario) {
			var m mailer
			s.Worker().Handle("send-mail", m.Handle)
			closing(t, s, writeMail(s), &m)
		}, mailModel, onTheFake)
	})
}

func TestClosingAssertionsAreSparedARunThatLeftTheHappyPath(t *testing.T) {
	r := sweptWith(func(t *recorder, _ *scenarios.Scenario, p *scenarios.Instance, m *mailer) {
		if m.sent.Load() == 0 {
			t.Fatalf("no mail")
		}
		NewWithT(t).Expect(p).To(scenarios.HaveBeenDelivered("SendMail", 1))
		NewWithT(t).Expect(m.sent.Load()).To(BeEquivalentTo(1))
	})
	NewWithT(t).Expect(r.failure()).To(BeEmpty())
}

func TestAClosingAssertionThatARepeatFailsSaysWhatToDo(t *testing.T) {
	for _, fail := range []func(*recorder, string, ...any){(*recorder).Fatalf, (*recorder).Errorf} {
		r := sweptWith(func(t *recorder, _ *scenarios.Scenario, _ *scenarios.Instance, m *mailer) {
			if m.sent.Load() != 1 {
				fail(t, "not one mail")
			}
		})
		NewWithT(t).Expect(strings.Count(r.failure(), "not one mail")).To(Equal(1))
		mustSay(t, r.log(), "script_test.go:", "smtp took effect 2 times", `HaveBeenDelivered("SendMail", 1)`, "s.Invariant",
			"Timeline", "TASKRIG_CASE=SendMail/crash-after/passing")
	}
}

func TestAnInvariantAfterAMatcherIsCheckedInEveryRun(t *testing.T) {
	r := sweptWith(func(t *recorder, s *scenarios.Scenario, p *scenarios.Instance, m *mailer) {
		NewWithT(t).Expect(p).To(scenarios.HaveCompleted())
		NewWithT(t).Expect(p).NotTo(scenarios.HaveRetried("SendMail"))
		s.Invariant("at most two mails", func() bool { return m.sent.Load() <= 2 })
		NewWithT(t).Expect(m.sent.Load()).NotTo(BeZero())
	})
	mustSay(t, r.failure(), "BROKEN: SendMail under crash-after/lasting")
	NewWithT(t).Expect(r.failure()).NotTo(Or(ContainSubstring("FAILED"), ContainSubstring("Expected")))
}

func TestAnInvariantThatAFaultPutsOutOfReachFailsTheSweep(t *testing.T) {
	t.Setenv("TASKRIG_CASE", "A/handler-error/lasting")
	_, r := swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("a", returning(nil))
		s.Start("p", nil).CompleteUserTask("U", nil)
		s.Invariant("late", func() bool { return true })
	}, definitions(process("p", external("A")+`<userTask id="U"/>`, "S>A>U")))
	mustSay(t, r.failure(), `the invariant "late"`, "Move s.Invariant up")
}

func TestAnInvariantThatCannotBeJudgedIsAFinding(t *testing.T) {
	t.Setenv("TASKRIG_CASE", "SendMail/handler-error/lasting")
	r := sweptWith(func(_ *recorder, s *scenarios.Scenario, p *scenarios.Instance, m *mailer) {
		s.Invariant("a reason is given", func() bool {
			if m.sent.Load() == 0 {
				p.Variable("reason", new(string))
			}
			return true
		})
	})
	mustSay(t, r.failure(), "FAILED", `cannot read the variable "reason"`)

	r = sweptWith(func(_ *recorder, s *scenarios.Scenario, _ *scenarios.Instance, m *mailer) {
		s.Invariant("the first mail is whole", func() bool { return make([]int, m.sent.Load())[0] == 0 })
	})
	mustSay(t, r.failure(), "FAILED", "index out of range", "script_test.go:")
}

func TestABodyThatBranchesGoesOnPastTheHappyPathsLastStep(t *testing.T) {
	t.Setenv("TASKRIG_CASE", "SendMail/bpmn-error:unknown-recipient/passing")
	r := sweptWith(func(_ *recorder, s *scenarios.Scenario, p *scenarios.Instance, m *mailer) {
		s.Invariant("a mail", func() bool { return m.sent.Load() == 1 })
		if wrong, _ := scenarios.BeWaitingAt("CorrectAddress").Match(p); wrong {
			p.CompleteUserTask("CorrectAddress", nil)
		}
	})
	NewWithT(t).Expect(r.failure()).To(BeEmpty())
}
