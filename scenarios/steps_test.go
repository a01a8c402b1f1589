package scenarios_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

func TestRetriesEndInAnIncidentThatAnOperatorResolves(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel)
	s.Worker().Handle("send-mail", func(_ context.Context, task *worker.Task) error {
		if _, repaired := task.Variables["repaired"]; !repaired {
			return errDown
		}
		task.Set("mailId", 7)
		return nil
	})
	p := writeMail(s)
	s.Advance(15*time.Minute - time.Millisecond)
	g.Expect(p).NotTo(scenarios.HaveIncident("SendMail"))

	s.Advance(time.Millisecond)
	g.Expect(p).To(scenarios.HaveIncident("SendMail", "connection refused"))
	g.Expect(p).To(scenarios.HaveRetried("SendMail", 5*time.Minute, 5*time.Minute, 5*time.Minute))
	g.Expect(p).To(scenarios.HaveBeenDelivered("SendMail", 4))

	p.SetVariables(engine.Vars{"repaired": true})
	p.Retry("SendMail")
	g.Expect(p).To(scenarios.HaveCompleted())
	var id int
	p.Variable("mailId", &id)
	g.Expect(id).To(Equal(7))
	g.Expect(s.Now()).To(Equal(time.Date(2030, 1, 1, 0, 15, 0, 0, time.UTC)))
}

func TestMessagesSignalsAndTimers(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, orderModel)
	late := s.Message("ordered", engine.Vars{"item": "tea"}, scenarios.BusinessKey("A"))
	s.Advance(24 * time.Hour)
	recalled := s.Message("ordered", nil, scenarios.BusinessKey("B"))
	paid := s.Message("ordered", nil, scenarios.BusinessKey("C"))

	g.Expect(s.Message("paid", nil, scenarios.BusinessKey("C")).ID()).To(Equal(paid.ID()))
	g.Expect(paid).To(scenarios.BeWaitingAt("Invoice", "Pick"))

	g.Expect(s.AdvanceToNextTimer()).To(Equal(48 * time.Hour))
	g.Expect(late).To(scenarios.HavePassed("Overdue", "Dropped"))
	g.Expect(recalled).To(scenarios.BeWaitingAt("AwaitPayment"))

	s.Signal("recall", nil)
	g.Expect(recalled).To(scenarios.HavePassed("Recalled", "Dropped"))
	g.Expect(s.Instances("order")).To(HaveLen(3))
	g.Expect(s.Instances("order")[0]).To(scenarios.HaveVariable("item", "tea"))
}

func TestCannedAnswersAndCalledInstances(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, orderModel)
	s.Answer("invoice", engine.Vars{"total": 1})
	s.Answer("invoice", engine.Vars{"total": 2})
	p := payOrder(s)
	s.Answer("pick", nil)
	g.Expect(p).To(scenarios.HaveVariable("total", 2))
	g.Expect(p).To(scenarios.HaveBeenDelivered("Pick", 3))

	shipping := p.Called("Ship")
	g.Expect(shipping).To(scenarios.BeWaitingAt("BookCarrier"))
	s.Worker().Handle("book-carrier", returning(worker.BPMNError("no-carrier", "none today")))
	g.Expect(shipping).To(scenarios.HaveCaught("BookCarrier", "no-carrier"))
	g.Expect(shipping).To(scenarios.HaveBeenCancelled())
	g.Expect(p).To(scenarios.HaveCaught("Ship", "no-carrier"))
	g.Expect(p).To(scenarios.BeWaitingAt("ShipByHand"))
}

func TestACannedAnswerWinsOverAHandler(t *testing.T) {
	s := scenarios.New(t, mailModel)
	s.Worker().Handle("send-mail", returning(errDown))
	s.Answer("send-mail", engine.Vars{"mailId": 1})
	NewWithT(t).Expect(writeMail(s)).To(scenarios.HaveVariable("mailId", 1))
}

func TestAnIncidentInACalledInstanceShowsAtTheCallActivity(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, orderModel)
	s.Answer("book-carrier", nil)
	s.Inject(scenarios.HandlerError("BookCarrier").For(time.Hour))
	p := s.Start("order", nil, scenarios.Before("Ship"))
	s.Advance(2 * time.Hour)
	g.Expect(p).To(scenarios.HaveIncident("Ship", ContainSubstring("injected")))
	g.Expect(p).NotTo(scenarios.HavePassed("AwaitPayment"))

	p.Retry("Ship")
	g.Expect(p).To(scenarios.HaveCompleted())
}

func TestSuspendResumeAndCancel(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel)
	s.Worker().Handle("send-mail", returning(errDown))
	p := writeMail(s)
	p.Suspend()
	s.Advance(time.Hour)
	g.Expect(p).To(scenarios.HaveBeenDelivered("SendMail", 1))
	p.Resume()
	g.Expect(p).To(scenarios.HaveBeenDelivered("SendMail", 2))
	p.Cancel()
	g.Expect(p).To(scenarios.HaveBeenCancelled())
	g.Expect(p).NotTo(scenarios.HaveCompleted())
	g.Expect(p).NotTo(scenarios.BeWaitingAt("SendMail"))
}

func TestTimerStartsFollowTheScenariosClock(t *testing.T) {
	start := time.Date(2031, 3, 1, 8, 0, 0, 0, time.UTC)
	g, s := NewWithT(t), scenarios.New(t, scenarios.Clock(start), definitions(process("nightly",
		`<startEvent id="S"><timerEventDefinition><timeCycle>R2/PT1H</timeCycle></timerEventDefinition></startEvent><userTask id="U"/>`, "S>U")))
	g.Expect(s.Instances("nightly")).To(BeEmpty())
	s.AdvanceToNextTimer()
	g.Expect(s.Now()).To(Equal(start.Add(time.Hour)))
	s.Advance(24 * time.Hour)
	g.Expect(s.Instances("nightly")).To(HaveExactElements(scenarios.BeWaitingAt("U"), scenarios.BeWaitingAt("U")))
}

func TestEachDeployIsAVersion(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t,
		definitions(process("p", `<userTask id="Old"/>`, "S>Old")), definitions(process("p", `<userTask id="New"/>`, "S>New")))
	g.Expect(s.Start("p", nil)).To(scenarios.BeWaitingAt("New"))
}

func TestAnOperatorRetriesAFailedJob(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, definitions(process("p",
		`<serviceTask id="Add" camunda:asyncBefore="true" camunda:expression="${n + 1}" camunda:resultVariable="sum"/>`, "S>Add")))
	p := s.Start("p", nil)
	g.Expect(p).To(scenarios.HaveIncident("Add", ContainSubstring("Cannot resolve identifier 'n'")))
	g.Expect(p).To(scenarios.BeWaitingAt("Add"))
	p.SetVariables(engine.Vars{"n": 1})
	p.Retry("Add")
	g.Expect(p).To(scenarios.HaveVariable("sum", 2))
}

func TestTheSpecsOwnCallIsAStep(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel)
	s.Worker().Handle("send-mail", returning(nil))
	p := s.Start("mail", nil)
	tasks, err := s.Client().UserTasks(t.Context(), engine.Filter{ProcessInstanceID: p.ID()})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Client().CompleteUserTask(t.Context(), tasks[0].ID, nil)).To(Succeed())
	g.Expect(p).To(scenarios.HaveCompleted())
}

var javaModel = definitions(process("p", `<serviceTask id="Score" camunda:class="org.example.Score"/><userTask id="U"/>`+catchAll("Failed", "Score"), "S>Score Failed>U"))

func TestStubs(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, onTheFake, javaModel)
	s.Stub("Score", func(call *fake.Call) error {
		call.Set("score", 700)
		return nil
	})
	g.Expect(s.Start("p", nil)).To(scenarios.HaveVariable("score", 700))

	s.Stub("Score", func(*fake.Call) error { return fake.BPMNError("unknown", "no such customer") })
	g.Expect(s.Start("p", nil)).To(scenarios.HaveCaught("Score", "unknown"))
}

func TestAStubThatPanicsFails(t *testing.T) {
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		s.Stub("Score", func(*fake.Call) error { panic("no score") })
		s.Start("p", nil)
	}, onTheFake, javaModel), `the stub of "Score" did not return: panic: no score`)
}

func TestAMissingStubGivesTheLineToWrite(t *testing.T) {
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) { s.Start("p", nil) }, onTheFake, javaModel),
		"org.example.Score", `s.Stub("Score", func(call *fake.Call) error { return nil })`)
}

func TestMissingJavaScriptGivesTheImport(t *testing.T) {
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		s.Stub("Skript", func(*fake.Call) error { return nil })
		s.Start("p", nil)
	}, onTheFake, definitions(process("p", `<scriptTask id="Script" scriptFormat="javascript"><script>1</script></scriptTask>`, "S>Script"))),
		`engine/fake/javascript"`, `stubs only for "Skript"`)
}

func TestImpossibleStepsSayWhy(t *testing.T) {
	for want, spec := range map[string]func(*scenarios.Scenario){
		`no process "mial" is deployed; did you mean "mail"?`: func(s *scenarios.Scenario) { s.Start("mial", nil) },
		`has no element "SendMial"; did you mean "SendMail"?`: func(s *scenarios.Scenario) { s.Start("mail", nil, scenarios.Before("SendMial")) },
		`"Write mail" is an element's name; write its id`:     func(s *scenarios.Scenario) { s.Start("mail", nil).CompleteUserTask("Write mail", nil) },
		"the service task SendMail is not a user task":        func(s *scenarios.Scenario) { s.Start("mail", nil).CompleteUserTask("SendMail", nil) },
		`no worker handles the topic "send-mail"`:             func(s *scenarios.Scenario) { writeMail(s).CompleteUserTask("CorrectAddress", nil) },
		"there is no incident there":                          func(s *scenarios.Scenario) { writeMail(s).Retry("SendMail") },
		`did you mean "ordered"?`:                             func(s *scenarios.Scenario) { s.Message("orderd", nil) },
		"No process definition or execution matches":          func(s *scenarios.Scenario) { s.Message("paid", nil) },
		`did you mean "recall"?`:                              func(s *scenarios.Scenario) { s.Signal("recal", nil) },
		`did you mean "invoice"?`:                             func(s *scenarios.Scenario) { s.Answer("invoices", nil) },
		"BookCarrier is in the process shipping":              func(s *scenarios.Scenario) { s.Message("ordered", nil).Retry("BookCarrier") },
		"no timer is waiting":                                 func(s *scenarios.Scenario) { s.AdvanceToNextTimer() },
		"only forwards":                                       func(s *scenarios.Scenario) { s.Advance(-time.Second) },
		"it has started no instance":                          func(s *scenarios.Scenario) { s.Message("ordered", nil).Called("Ship") },
		`did you mean "recipient"?`:                           func(s *scenarios.Scenario) { writeMail(s).Variable("recipent", new(string)) },
		"has a handler already": func(s *scenarios.Scenario) {
			s.Worker().Handle("pick", returning(nil))
			s.Advance(time.Second)
			s.Worker().Handle("pick", returning(nil))
			s.Advance(time.Second)
		},
	} {
		mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) { spec(s) }, mailModel, orderModel), want)
	}
}

func TestBadOptionsSayWhy(t *testing.T) {
	for want, option := range map[string]scenarios.Option{
		"testdata/none.bpmn":        scenarios.Deploy("testdata/none.bpmn"),
		"name at least one":         scenarios.Deploy(),
		"must specify a 'topic'":    definitions(process("p", `<serviceTask id="A" camunda:type="external"/>`, "S>A")),
		"between the years":         scenarios.Clock(time.Time{}),
		"Watchdog: 0s is not above": scenarios.Watchdog(0),
	} {
		mustSay(t, failureOf(func(*scenarios.Scenario, Gomega) {}, option), want)
	}
}
