package scenarios_test

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// printingT is the examples' stand-in for a *testing.T. It prints whatever it is told.
type printingT struct{}

func (printingT) Name() string                      { return "Example" }
func (printingT) Helper()                           {}
func (printingT) Cleanup(func())                    {}
func (printingT) Failed() bool                      { return false }
func (printingT) Logf(format string, args ...any)   { fmt.Printf(format+"\n", args...) }
func (printingT) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
func (printingT) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func Example() {
	t := printingT{} // in a test, its *testing.T or GinkgoT()
	g := NewWithT(t)

	s := scenarios.New(t, scenarios.Deploy("testdata/mail.bpmn"))
	defer s.Close() // a test does this by itself
	s.Worker().Handle("send-mail", func(context.Context, *worker.Task) error { return errDown })

	p := s.Start("mail", nil)
	p.CompleteUserTask("WriteMail", engine.Vars{"recipient": "ada@example.org"})
	s.Advance(time.Hour)

	g.Expect(p).To(scenarios.HaveRetried("SendMail", 5*time.Minute, 5*time.Minute, 5*time.Minute))
	g.Expect(p).To(scenarios.HaveIncident("SendMail", ContainSubstring("connection refused")))
	fmt.Println(s.Timeline())
	// Output:
	// Timeline, in virtual time from 2030-01-01 00:00 UTC:
	//   +0s             start mail
	//   +0s             complete the user task WriteMail
	//   +0s   SendMail  delivered to worker-1 (delivery 1)
	//   +0s   SendMail  failed, 3 retries left, the next in 5m: connection refused
	//   +0s             advance 1h
	//   +5m   SendMail  delivered to worker-1 (delivery 2)
	//   +5m   SendMail  failed, 2 retries left, the next in 5m: connection refused
	//   +10m  SendMail  delivered to worker-1 (delivery 3)
	//   +10m  SendMail  failed, 1 retry left, the next in 5m: connection refused
	//   +15m  SendMail  delivered to worker-1 (delivery 4)
	//   +15m  SendMail  failed with no retries left, so an incident: connection refused
	// At +1h, mail is waiting at SendMail
	//   path: MailNeeded > WriteMail > SendMail (active)
	//   incident at SendMail: connection refused
}

func ExampleInstance_Called() {
	t := printingT{}
	g, s := NewWithT(t), scenarios.New(t, scenarios.Deploy("testdata/order.bpmn"))
	defer s.Close()

	s.Answer("book-carrier", engine.Vars{"parcel": "P-17"})
	order := s.Start("order", nil, scenarios.Before("Ship"))
	g.Expect(order).To(scenarios.HaveCompleted())

	var parcel string
	order.Called("Ship").Variable("parcel", &parcel)
	fmt.Println(parcel)
	// Output: P-17
}

func ExampleScenario_Stub() {
	t := printingT{}
	s := scenarios.New(t, javaModel, onTheFake)
	defer s.Close()

	s.Stub("Score", func(call *fake.Call) error {
		call.Set("score", 700)
		return nil
	})

	var score int
	s.Start("p", nil).Variable("score", &score)
	fmt.Println(score)
	// Output: 700
}

func ExampleScenario_Go() {
	t := printingT{}
	g, s := NewWithT(t), scenarios.New(t, mailModel)
	defer s.Close()

	fetched := 0
	s.Go(func(ctx context.Context) {
		client := s.Client()
		for ctx.Err() == nil {
			tasks, _ := client.FetchAndLock(ctx, engine.Fetch{
				WorkerID: "naive", MaxTasks: 1, Wait: 30 * time.Minute,
				Topics: []engine.Topic{{Name: "send-mail", LockDuration: 10 * time.Minute}},
			})
			fetched += len(tasks) // and never reports
		}
	})
	p := writeMail(s)
	s.Advance(time.Hour)
	g.Expect(p).To(scenarios.BeLooping("SendMail"))

	fmt.Println(fetched)
	// Output: 7
}

func ExampleSleep() {
	t := printingT{}
	s := scenarios.New(t, mailModel)
	defer s.Close()

	s.Worker(worker.Timeout(time.Minute)).Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
		err := scenarios.Sleep(ctx, time.Hour)
		fmt.Println(s.Now().Format(time.TimeOnly), err)
		return err
	})
	writeMail(s)
	s.Advance(2 * time.Minute)
	// Output: 00:01:00 the handler timed out
}

func ExampleScenario_Inject() {
	t := printingT{}
	g, s := NewWithT(t), scenarios.New(t, mailModel)
	defer s.Close()

	var m mailer
	s.Worker().Handle("send-mail", m.Handle)
	s.Inject(scenarios.DependencyError("smtp"), scenarios.CrashAfter("send-mail").Nth(2))
	p := writeMail(s)
	s.Advance(time.Hour)
	g.Expect(p).To(scenarios.HaveCompleted())

	fmt.Println(m.sent.Load(), "mails")
	// Output: 2 mails
}

func ExampleFaultTransport() {
	t := printingT{}
	s := scenarios.New(t, mailModel)
	defer s.Close()

	mock := httpmock.NewMockTransport()
	mock.RegisterResponder(http.MethodGet, "https://mail.example/send", httpmock.NewStringResponder(http.StatusOK, ""))
	client := &http.Client{Transport: scenarios.FaultTransport("mail-api", mock)}
	s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
		err := get(ctx, client, "https://mail.example/send")
		fmt.Println(err)
		return err
	})
	s.Inject(scenarios.DependencyError("mail-api"))
	writeMail(s)
	s.Advance(time.Hour)
	// Output:
	// 503 Service Unavailable
	// <nil>
}

func ExampleSweep() {
	t := printingT{}
	g := NewWithT(t)

	scenarios.Sweep(t, func(s *scenarios.Scenario) {
		var m mailer
		s.Worker().Handle("send-mail", m.Handle)

		p := s.Start("mail", nil)
		p.CompleteUserTask("WriteMail", engine.Vars{"recipient": "ada@example.org"})
		g.Expect(p).To(scenarios.HaveCompleted())
	}, scenarios.Deploy("testdata/mail.bpmn"))
	// Output:
	// All 34 cases of the sweep end well.
	//
	//                               SendMail
	//                               passing       lasting
	// handler-error                 retried       incident
	// panic                         retried       incident
	// hang                          retried       incident
	// slow                          completed     completed
	// crash-before                  completed     incident
	// crash-after                   completed +1  incident +3
	// lock-stolen                   completed +1  incident +3
	// silent-poll                   completed     completed
	// request-lost                  completed     completed
	// response-lost                 completed     completed
	// conflict                      completed     completed
	// outage                        completed     completed
	// unauthorized                  completed     completed
	// suspended                     completed     completed
	// cancelled                     cancelled
	// dependency-error:smtp         retried       incident
	// dependency-timeout:smtp       retried       incident
	// bpmn-error:unknown-recipient  BPMN error
	//
	// +n: a side effect happened n more times than it should, so it needs to be idempotent:
	//   SendMail: smtp, under crash-after, lock-stolen
}

func ExampleSimulate() {
	t := new(recorder)

	summary := scenarios.Simulate(t, scenarios.Simulation{Runs: 10, Instances: 20}, func(s *scenarios.Scenario) func(int) {
		var m mailer
		for range 3 {
			s.Worker(worker.Concurrency(2)).Handle("send-mail", m.Handle)
		}
		return func(int) {
			p := s.Start("mail", nil)
			p.CompleteUserTask("WriteMail", engine.Vars{"recipient": "ada@example.org"})
		}
	}, scenarios.Deploy("testdata/mail.bpmn"), scenarios.On(nil))

	fmt.Println(summary.Runs, "runs; failed:", t.Failed())
	// Output: 10 runs; failed: false
}
