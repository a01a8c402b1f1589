package scenarios_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/scenarios"
)

func neverReports(context.Context, *engine.Client, engine.ExternalTask) {}

func throwsUncaught(ctx context.Context, client *engine.Client, task engine.ExternalTask) {
	_ = client.ThrowBPMNError(ctx, task.ID, engine.BPMNError{WorkerID: "bare", Code: "unknown_recipient"})
}

func TestSilentDamageFailsUnlessExpected(t *testing.T) {
	for name, test := range map[string]struct {
		handle  func(context.Context, *engine.Client, engine.ExternalTask)
		matcher OmegaMatcher
		says    []string
	}{
		"a loop": {neverReports, scenarios.BeLooping("SendMail"), []string{
			"SendMail has been delivered 11 times with no outcome", "lock expired", `scenarios.BeLooping("SendMail")`, "helpers_test.go",
		}},
		"an uncaught error": {throwsUncaught, scenarios.HaveVanished("SendMail"), []string{
			`nothing caught the BPMN error "unknown_recipient" from SendMail`, `catches only "unknown-recipient"`, `scenarios.HaveVanished("SendMail")`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			damage := func(s *scenarios.Scenario) *scenarios.Instance {
				bareWorker(s, test.handle)
				p := writeMail(s)
				s.Advance(10 * time.Minute)
				return p
			}
			mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) { damage(s) }, mailModel), test.says...)
			NewWithT(t).Expect(damage(scenarios.New(t, mailModel))).To(test.matcher)
		})
	}
}

func TestAnErrorEndEventThatTheCallerIgnoresIsDamage(t *testing.T) {
	models := definitions(`<error id="E" errorCode="gave-up"/>` +
		process("caller", `<callActivity id="Call" calledElement="callee"/>`, "S1>Call") +
		process("callee", `<endEvent id="GiveUp"><errorEventDefinition errorRef="E"/></endEvent>`, "S2>GiveUp"))
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) { s.Start("caller", nil) }, models),
		`nothing caught the BPMN error "gave-up" from GiveUp`)

	g, s := NewWithT(t), scenarios.New(t, models)
	g.Expect(s.Start("callee", nil)).To(scenarios.HavePassed("GiveUp"), "with no caller, it is the process's own end")
	g.Expect(s.Start("caller", nil).Called("Call")).To(scenarios.HaveVanished("GiveUp"))
}

func TestAnUncaughtErrorThatNoWorkerReportedIsDamage(t *testing.T) {
	model := definitions(`<error id="E" errorCode="declined"/>` + process("p", `<serviceTask id="A" camunda:type="external" camunda:topic="a"><extensionElements>
		<camunda:errorEventDefinition id="D" errorRef="E" expression="${declined}"/></extensionElements></serviceTask><userTask id="U"/>`, "S>A>U"))
	for _, result := range []error{nil, errDown} {
		for _, declined := range []bool{false, true} {
			failure := failureOf(func(s *scenarios.Scenario, _ Gomega) {
				s.Worker().Handle("a", returning(result))
				s.Start("p", engine.Vars{"declined": declined})
			}, model)
			if declined {
				mustSay(t, failure, `nothing caught the BPMN error "declined" from A`)
			} else {
				NewWithT(t).Expect(failure).To(BeEmpty())
			}
		}
	}
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		s.Stub("A", func(*fake.Call) error { return fake.BPMNError("declined", "no") })
		s.Start("p", nil)
	}, onTheFake, definitions(process("p", `<serviceTask id="A" camunda:class="A"/><userTask id="U"/>`, "S>A>U"))), "nothing caught a BPMN error from A")
}

func TestALoopInWhichNoTimePassesIsHalted(t *testing.T) {
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		bareWorker(s, func(ctx context.Context, client *engine.Client, task engine.ExternalTask) {
			_ = client.Fail(ctx, task.ID, engine.Failure{WorkerID: "bare", Retries: 3})
		})
		writeMail(s)
	}, mailModel, onTheFake), "its retries never run out", "more events")
}

func TestAWorkerThatNeverPausesLetsTimePass(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel, onTheFake)
	s.Go(func(context.Context) {
		for client := s.Client(); ; { // and ignores its context
			tasks, _ := client.FetchAndLock(context.Background(), engine.Fetch{
				WorkerID: "eager", MaxTasks: 1, Topics: []engine.Topic{{Name: "send-mail", LockDuration: time.Minute}},
			})
			for _, task := range tasks {
				_ = client.Complete(context.Background(), task.ID, engine.Completion{WorkerID: "eager"})
			}
		}
	})
	p := writeMail(s)
	s.Advance(time.Second)
	g.Expect(p).To(scenarios.HaveCompleted())
	g.Expect(s.Timeline()).To(ContainSubstring("eager asks again without a pause"))
}

func TestAnInvalidRetryCycleFails(t *testing.T) {
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		s.Worker().Handle("a", returning(nil))
		s.Start("p", nil)
	}, definitions(process("p", `<serviceTask id="A" camunda:type="external" camunda:topic="a"><extensionElements><camunda:properties>
		<camunda:property name="RETRY_CONFIG" value="R3/PT3D"/></camunda:properties></extensionElements></serviceTask>`, "S>A"))),
		"RETRY_CONFIG of A", "PT3D")
}

func TestABrokenInvariantFails(t *testing.T) {
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		var m mailer
		s.Worker().Handle("send-mail", m.Handle)
		s.Invariant("at most one mail", func() bool { return m.sent.Load() <= 1 })
		s.Inject(scenarios.CrashAfter("SendMail"))
		writeMail(s)
		s.Advance(time.Hour)
	}, mailModel), `the invariant "at most one mail" is broken`, "At SendMail, smtp took effect 2 times", "IdempotencyKey")
}
