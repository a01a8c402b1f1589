package scenarios_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// swept returns a sweep's cases by name, and the test that it ran in.
func swept(body func(*scenarios.Scenario), options ...scenarios.Option) (map[string]scenarios.Case, *recorder) {
	cases := map[string]scenarios.Case{}
	return cases, record(func(t *recorder) {
		for _, c := range scenarios.Sweep(t, body, options...) {
			cases[c.Task+"/"+c.Fault] = c
		}
	})
}

func ending(word string) OmegaMatcher { return HaveField("Ending", word) }

func TestASoundWorkerPassesTheSweep(t *testing.T) {
	g := NewWithT(t)
	cases, r := swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("send-mail", new(mailer).Handle)
		p := writeMail(s)
		g.Expect(p).NotTo(scenarios.HaveRetried("SendMail"))
		g.Expect(p).To(scenarios.HaveCompleted())
	}, mailModel)
	g.Expect(r.failure()).To(BeEmpty())
	g.Expect(cases).To(HaveLen(34))
}

func TestTheSweepFollowsBranchesAndCalls(t *testing.T) {
	g := NewWithT(t)
	cases, r := swept(func(s *scenarios.Scenario) {
		for _, topic := range []string{"invoice", "pick", "book-carrier"} {
			s.Worker().Handle(topic, returning(nil))
		}
		g.Expect(payOrder(s)).To(scenarios.HaveCompleted())
	}, orderModel, onTheFake, scenarios.Without("hang", "request-lost", "response-lost", "conflict", "outage", "unauthorized"))
	g.Expect(r.failure()).To(BeEmpty())
	g.Expect(cases["BookCarrier/bpmn-error:no-carrier/passing"]).To(ending("BPMN error"))
	g.Expect(cases["Pick/crash-before/lasting"]).To(ending("incident"))
	g.Expect(cases["Invoice/cancelled/passing"]).To(ending("cancelled"))
}

func TestOneIDInTwoProcessesIsSweptInEach(t *testing.T) {
	g := NewWithT(t)
	first := definitions(process("first", external("Work")+`<callActivity id="Call" calledElement="second"/>`, "S>Work>Call"))
	second := definitions(process("second", `<serviceTask id="Work" camunda:type="external" camunda:topic="careless"/>`, "S>Work"))
	t.Setenv("TASKRIG_CASE", "second:Work/dependency-error:smtp/passing")
	cases, _ := swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("work", new(mailer).Handle)
		s.Worker().Handle("careless", func(ctx context.Context, _ *worker.Task) error {
			_ = new(mailer).Send(ctx)
			return nil
		})
		s.Start("first", nil)
	}, first, second)
	g.Expect(cases).To(ConsistOf(ending("IGNORED")))
}

func TestAGeneratedIDIsToldWithItsName(t *testing.T) {
	s := scenarios.New(t, definitions(process("p", `<userTask id="Activity_034u6ma" name="Check&#10;booking"/><userTask id="SignOff" name="Sign off"/>`,
		"S>Activity_034u6ma S>SignOff")))
	s.Start("p", nil)
	mustSay(t, s.Timeline(), `Activity_034u6ma is "Check booking"`)
	NewWithT(t).Expect(s.Timeline()).NotTo(ContainSubstring("Sign off"))
}

func TestStepsWaitOutRetriesOrEndTheRun(t *testing.T) {
	model := definitions(process("p", external("A")+external("Later")+`<userTask id="U"/><userTask id="V"/>`, "S>A>U>V>Later"))
	for name, finishes := range map[string]bool{"A/handler-error/passing": true, "A/outage/lasting": true, "A/handler-error/lasting": false} {
		t.Setenv("TASKRIG_CASE", name)
		var finished []bool
		_, r := swept(func(s *scenarios.Scenario) {
			finished = append(finished, false)
			s.Worker().Handle("a", returning(nil))
			s.Start("p", nil).CompleteUserTask("U", nil)
			finished[len(finished)-1] = true
		}, model)
		NewWithT(t).Expect(r.failure()).To(BeEmpty())
		NewWithT(t).Expect(finished).To(Equal([]bool{true, finishes}), name)
		mustSay(t, r.log(), "FAULT", "Not swept, as the body does not reach them: Later")
	}
}

func TestTheSweepFindsEachKindOfDamage(t *testing.T) {
	mail := func(wire func(*scenarios.Scenario, *mailer)) func(*scenarios.Scenario) {
		return func(s *scenarios.Scenario) {
			wire(s, new(mailer))
			writeMail(s)
		}
	}
	onError := func(react func(context.Context, *engine.Client, engine.ExternalTask)) func(*scenarios.Scenario) {
		return mail(func(s *scenarios.Scenario, m *mailer) {
			bareWorker(s, func(ctx context.Context, client *engine.Client, task engine.ExternalTask) {
				if m.Send(ctx) != nil {
					react(ctx, client, task)
				} else {
					completes(ctx, client, task)
				}
			})
		})
	}
	handleA := func(s *scenarios.Scenario) {
		s.Worker().Handle("a", returning(nil))
		s.Start("p", nil)
	}
	const lastingError = "SendMail/dependency-error:smtp/lasting"
	for _, test := range []struct {
		name, ending, says string
		model              scenarios.Option
		body               func(*scenarios.Scenario)
	}{
		{lastingError, "LOOP", "with no outcome", mailModel, onError(neverReports)},
		{lastingError, "VANISHED", `catches only "unknown-recipient"`, mailModel, onError(throwsUncaught)},
		{lastingError, "IGNORED", `scenarios.Optional("smtp")`, mailModel, onError(completes)},
		{lastingError, "LOOP", "retries never run out", mailModel, onError(func(ctx context.Context, client *engine.Client, task engine.ExternalTask) {
			_ = client.Fail(ctx, task.ID, engine.Failure{WorkerID: "bare", Retries: 3, RetryTimeout: time.Hour})
		})},
		{"SendMail/silent-poll/passing", "STUCK", "Give each request and each handler a deadline", mailModel, onError(completes)},
		{"SendMail/crash-after/passing", "BROKEN", "smtp took effect 2 times", mailModel, mail(func(s *scenarios.Scenario, m *mailer) {
			s.Worker().Handle("send-mail", m.Handle)
			s.Invariant("at most one mail", func() bool { return m.sent.Load() <= 1 })
		})},
		{"A/bpmn-error:any-error/passing", "STUCK", `Handle the topic "undo"`,
			definitions(process("p", external("A")+external("Undo")+catchAll("E", "A"), "S>A E>Undo")), handleA},
		{"A/bpmn-error:any-error/passing", "STUCK", "at the join J",
			definitions(process("p", external("A")+catchAll("E", "A")+`<parallelGateway id="F"/><parallelGateway id="J"/><endEvent id="X"/><endEvent id="Y"/>`,
				"S>F>A>J>Y F>J E>X")), handleA},
		{"A/dependency-error:smtp/lasting", "LOOP", "keeps coming back to A",
			definitions(process("p", external("A")+catchAll("E", "A"), "S>A E>A")), func(s *scenarios.Scenario) {
				s.Worker().Handle("a", func(ctx context.Context, _ *worker.Task) error {
					if err := new(mailer).Send(ctx); err != nil {
						return worker.BPMNError("down", "")
					}
					return nil
				})
				s.Start("p", nil)
			}},
		{"A/handler-error/lasting", "LOOP", "starting it afresh", definitions(process("p", external("A")+
			`<boundaryEvent id="T" attachedToRef="A"><timerEventDefinition><timeDuration>PT7M</timeDuration></timerEventDefinition></boundaryEvent>`,
			"S>A T>A")), handleA},
		{"A/bpmn-error:any-error/passing", "VANISHED", `"boom" from X`, definitions(`<error id="e" errorCode="boom"/>` + process("p",
			`<startEvent id="S"/><endEvent id="Done"/><subProcess id="Sub"><startEvent id="In"/>`+external("A")+catchAll("E", "A")+
				`<endEvent id="X"><errorEventDefinition errorRef="e"/></endEvent>`+
				`<sequenceFlow id="f" sourceRef="In" targetRef="A"/><sequenceFlow id="g" sourceRef="E" targetRef="X"/></subProcess>`, "S>Sub>Done")), handleA},
		{lastingError, "IGNORED", `its dependency "smtp"`, mailModel, mail(func(s *scenarios.Scenario, m *mailer) {
			s.Worker().Handle("send-mail", func(context.Context, *worker.Task) error {
				_ = m.Send(context.Background())
				return nil
			})
		})},
		{"SendMail/crash-after/passing", "FAILED", "index out of range", mailModel, func(s *scenarios.Scenario) {
			var m mailer
			s.Worker().Handle("send-mail", m.Handle)
			writeMail(s)
			_ = make([]int, 2)[m.sent.Load()]
		}},
	} {
		t.Setenv("TASKRIG_CASE", test.name)
		cases, r := swept(test.body, test.model)
		NewWithT(t).Expect(cases[test.name]).To(ending(test.ending), r.failure()+r.log())
		mustSay(t, r.failure(), test.says, "Timeline", "FAULT", "TASKRIG_CASE="+test.name+" go test", `-run '^TestMail$/^a_case$'`)
	}
}

func TestATimerThatKeepsMakingTasksIsNoLoop(t *testing.T) {
	t.Setenv("TASKRIG_CASE", "A/handler-error/lasting")
	cases, r := swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("a", returning(nil))
		s.AdvanceToNextTimer()
	}, onTheFake, definitions(process("p",
		`<startEvent id="S"><timerEventDefinition><timeCycle>R/PT1M</timeCycle></timerEventDefinition></startEvent>`+external("A"), "S>A")))
	NewWithT(t).Expect(cases).To(ConsistOf(ending("incident")), r.failure())
	NewWithT(t).Expect(r.log()).NotTo(ContainSubstring("p#2"))
}

func TestALongRetryCycleIsNoLoop(t *testing.T) {
	t.Setenv("TASKRIG_CASE", "A/handler-error/lasting")
	cases, r := swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("a", returning(nil), worker.Retries(retrycycle.MustParse("R100000/PT1H")))
		s.Start("p", nil)
	}, onTheFake, definitions(process("p", external("A"), "S>A")))
	NewWithT(t).Expect(cases).To(ConsistOf(ending("retrying")), r.failure())
}

func completes(ctx context.Context, client *engine.Client, task engine.ExternalTask) {
	_ = client.Complete(ctx, task.ID, engine.Completion{WorkerID: "bare"})
}

func TestADependencyMayBeOptionalOrTriedAgain(t *testing.T) {
	g := NewWithT(t)
	body := func(s *scenarios.Scenario) {
		var m mailer
		s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
			_ = scenarios.FaultPoint(ctx, "metrics")
			if m.Send(ctx) == nil {
				return nil
			}
			return m.Send(ctx)
		})
		writeMail(s)
	}
	cases, r := swept(body, mailModel, onTheFake, scenarios.Optional("metrics"))
	g.Expect(r.failure()).To(BeEmpty())
	g.Expect(cases["SendMail/dependency-error:smtp/passing"]).To(ending("completed"))

	cases, _ = swept(body, mailModel, onTheFake, scenarios.Without("hang", "crash-after/lasting"))
	g.Expect(cases["SendMail/dependency-error:metrics/passing"]).To(ending("IGNORED"))
	g.Expect(cases).To(And(HaveKey("SendMail/crash-after/passing"), Not(HaveKey("SendMail/crash-after/lasting")), Not(HaveKey("SendMail/hang/passing"))))
}

func TestASweepThatCannotBeginSaysWhy(t *testing.T) {
	sound := func(s *scenarios.Scenario) {
		s.Worker().Handle("send-mail", returning(nil))
		writeMail(s)
	}
	_, r := swept(func(s *scenarios.Scenario) { s.Start("mail", nil) }, mailModel)
	mustSay(t, r.failure(), "no external task was delivered")
	_, r = swept(func(s *scenarios.Scenario) { bareWorker(s, throwsUncaught); writeMail(s) }, mailModel)
	mustSay(t, r.failure(), "even with no fault, nothing caught")
	_, r = swept(sound, mailModel, scenarios.Without("crash"))
	mustSay(t, r.failure(), `did you mean "crash-after" or "crash-before"?`)
	t.Setenv("TASKRIG_CASE", "SendMail/hung/passing")
	_, r = swept(sound, mailModel)
	mustSay(t, r.failure(), `did you mean "SendMail/hang/passing"`)
}

func TestAHappyPathThatIsNotHappyFailsTheSweep(t *testing.T) {
	model := definitions(process("p", external("A")+external("B"), "S>A>B"))
	body := func(b worker.Handler) func(*scenarios.Scenario) {
		return func(s *scenarios.Scenario) {
			s.Worker().Handle("a", returning(nil))
			if b != nil {
				s.Worker().Handle("b", b)
			}
			s.Start("p", nil)
		}
	}
	_, r := swept(body(nil), model)
	mustSay(t, r.failure(), "even with no fault", `Handle the topic "b"`)
	_, r = swept(body(returning(errDown)), model)
	mustSay(t, r.failure(), "even with no fault, B ends in an incident: connection refused")
	_, r = swept(body(nil), definitions(process("p", external("A")+`<userTask id="Never"/><parallelGateway id="J"/><endEvent id="E"/>`, "S>A>J>E Never>J")))
	mustSay(t, r.failure(), "even with no fault", "at the join J")
}

func TestASweepStopsAtAStall(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	_, r := swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
			err := scenarios.FaultPoint(ctx, "smtp")
			if err != nil {
				<-release
			}
			return err
		})
		writeMail(s)
	}, mailModel, onTheFake, scenarios.Watchdog(time.Second))
	mustSay(t, r.failure(), "FAILED: SendMail under dependency-error:smtp/passing", "4 cases were not tried")
}

func TestManyTasksAtOnceAreALoopOnlyIfTheWorkerLoops(t *testing.T) {
	many := func(n string) scenarios.Option {
		return definitions(process("p", `<serviceTask id="A" camunda:type="external" camunda:topic="send-mail">`+
			`<multiInstanceLoopCharacteristics><loopCardinality>`+n+`</loopCardinality></multiInstanceLoopCharacteristics></serviceTask>`, "S>A"))
	}
	t.Setenv("TASKRIG_CASE", "A/crash-before/lasting")
	cases, r := swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("send-mail", returning(nil))
		s.Start("p", nil)
	}, onTheFake, many("20"))
	NewWithT(t).Expect(cases).To(ConsistOf(ending("incident")), r.failure())

	cases, r = swept(func(s *scenarios.Scenario) {
		bareWorker(s, completes)
		s.Start("p", nil)
	}, onTheFake, many("60"))
	NewWithT(t).Expect(cases).To(ConsistOf(ending("LOOP")), r.log())

	t.Setenv("TASKRIG_CASE", "A/lock-stolen/lasting")
	cases, r = swept(func(s *scenarios.Scenario) {
		s.Worker().Handle("send-mail", returning(nil))
		s.Start("p", nil)
	}, onTheFake, many("100"))
	NewWithT(t).Expect(cases).To(ConsistOf(ending("incident")), r.failure())
}

func TestAHandlerMayTakeAStepInASweep(t *testing.T) {
	t.Setenv("TASKRIG_CASE", "SendMail/handler-error/passing")
	cases, r := swept(func(s *scenarios.Scenario) {
		p := s.Start("mail", nil)
		s.Worker().Handle("send-mail", func(context.Context, *worker.Task) error {
			p.SetVariables(engine.Vars{"seen": true})
			return nil
		})
		p.CompleteUserTask("WriteMail", nil)
	}, mailModel, onTheFake)
	NewWithT(t).Expect(cases).To(ConsistOf(ending("retried")), r.failure())
}
