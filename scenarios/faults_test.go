package scenarios_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// An outcome is where a mail stands 45 minutes after a fault.
type outcome struct {
	state            OmegaMatcher
	deliveries, sent int
}

func TestEachFaultOnOurWorkerAndOnABareOne(t *testing.T) {
	const at = "send-mail"
	done := func(deliveries, sent int) outcome { return outcome{scenarios.HaveCompleted(), deliveries, sent} }
	incident := func(deliveries, sent int, text string) outcome {
		return outcome{scenarios.HaveIncident("SendMail", ContainSubstring(text)), deliveries, sent}
	}
	stuck := outcome{scenarios.BeWaitingAt("SendMail"), 1, 0}
	cancelled := outcome{scenarios.HaveBeenCancelled(), 1, 1}
	caught := scenarios.HaveCaught("SendMail", "unknown-recipient")
	for _, test := range []struct {
		fault      scenarios.Fault
		ours, bare outcome
	}{
		{scenarios.HandlerError(at), done(2, 1), done(2, 1)},
		{scenarios.HandlerError("SendMail").Always(), incident(4, 0, "injected"), incident(3, 0, "injected")},
		{scenarios.HandlerError(at).For(90 * time.Second), done(2, 1), done(3, 1)},
		{scenarios.HandlerPanic(at), done(2, 1), done(2, 1)},
		{scenarios.HandlerPanic(at).Always(), incident(4, 0, "panic"), outcome{scenarios.BeLooping("SendMail"), 46, 0}},
		{scenarios.Hang(at), done(2, 1), stuck},
		{scenarios.Slow(at, 2*time.Minute), done(1, 1), done(1, 1)},
		{scenarios.BPMNError(at, "unknown-recipient"), outcome{caught, 1, 0}, outcome{caught, 1, 1}},
		{scenarios.CrashBefore(at), done(2, 1), done(2, 1)},
		{scenarios.CrashAfter(at), done(2, 2), done(2, 2)},
		{scenarios.CrashAfter(at).Always(), incident(5, 4, "crash budget"), outcome{scenarios.BeLooping("SendMail"), 46, 46}},
		{scenarios.LockStolen(at), done(2, 2), done(2, 2)},
		{scenarios.RequestLost(at), done(1, 1), done(2, 2)},
		{scenarios.RequestLost(at).For(150 * time.Second), done(1, 1), done(4, 4)},
		{scenarios.ResponseLost(at), done(1, 1), done(1, 1)},
		{scenarios.Conflict(at), done(1, 1), done(2, 2)},
		{scenarios.Outage(at, 30*time.Second), done(1, 1), done(2, 2)},
		{scenarios.Unauthorized(at, 30*time.Second), done(1, 1), done(2, 2)},
		{scenarios.SilentPoll(at), done(2, 1), stuck},
		{scenarios.Cancelled(at), cancelled, cancelled},
		{scenarios.Suspended(at, 30*time.Second), done(1, 1), done(2, 2)},
		{scenarios.DependencyError("smtp"), done(2, 1), done(2, 1)},
		{scenarios.DependencyReset("smtp").Always(), incident(4, 0, "connection reset"), incident(3, 0, "connection reset")},
		{scenarios.DependencyTimeout("smtp").Always(), incident(4, 0, "i/o timeout"), incident(3, 0, "i/o timeout")},
	} {
		try := func(kind string, want outcome, wire func(*scenarios.Scenario, *mailer)) {
			t.Run(test.fault.String()+"/"+kind, func(t *testing.T) {
				g, s := NewWithT(t), scenarios.New(t, mailModel)
				var m mailer
				wire(s, &m)
				s.Inject(test.fault)
				p := writeMail(s)
				s.Advance(45 * time.Minute)
				g.Expect(p).To(want.state)
				g.Expect(p).To(scenarios.HaveBeenDelivered("SendMail", want.deliveries))
				g.Expect(m.sent.Load()).To(BeEquivalentTo(want.sent))
			})
		}
		try("ours", test.ours, func(s *scenarios.Scenario, m *mailer) { s.Worker().Handle(at, m.Handle) })
		try("bare", test.bare, func(s *scenarios.Scenario, m *mailer) { bareWorker(s, plainly(m)) })
	}
}

func TestAFaultStrikesOnlyTheNthDeliveryOfItsTarget(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel, orderModel)
	s.Answer("send-mail", nil)
	s.Answer("invoice", nil)
	s.Inject(scenarios.HandlerError("SendMail").Nth(2))
	g.Expect(writeMail(s)).To(scenarios.HaveCompleted())
	g.Expect(payOrder(s)).To(scenarios.HavePassed("Invoice"))
	g.Expect(writeMail(s)).To(scenarios.HaveRetried("SendMail"))
	g.Expect(writeMail(s)).To(scenarios.HaveCompleted())
}

func TestACrashTakesDownTheTasksBesideIt(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel)
	s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error { return scenarios.Sleep(ctx, 10*time.Second) })
	s.Inject(scenarios.CrashBefore("send-mail").Nth(2))
	bystander := writeMail(s)
	writeMail(s)
	s.Advance(5 * time.Minute)
	g.Expect(bystander).To(And(scenarios.HaveCompleted(), scenarios.HaveBeenDelivered("SendMail", 2)))
}

func TestAnOutageCutsOffParkedPolls(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel, orderModel)
	s.Answer("invoice", nil)
	s.Worker().Handle("send-mail", returning(nil))
	s.Inject(scenarios.Outage("send-mail", time.Minute))
	writeMail(s)
	order := payOrder(s)
	s.Advance(59 * time.Second)
	g.Expect(order).To(scenarios.HaveBeenDelivered("Invoice", 0))
	s.Advance(10 * time.Second)
	g.Expect(order).To(scenarios.HavePassed("Invoice"))
}

func TestHTTPDependencies(t *testing.T) {
	mock := httpmock.NewMockTransport()
	ok := httpmock.NewStringResponder(http.StatusOK, "")
	mock.RegisterResponder(http.MethodGet, "https://mail.example/plain", ok)
	mock.RegisterResponder(http.MethodGet, "https://mail.example/marked", scenarios.FaultResponder("api", ok)) //nolint:bodyclose // no request is made here
	for url, client := range map[string]*http.Client{
		"https://mail.example/plain":  {Transport: scenarios.FaultTransport("api", mock)},
		"https://mail.example/marked": {Transport: mock},
	} {
		g, s := NewWithT(t), scenarios.New(t, mailModel)
		var errs []error
		s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
			errs = append(errs, get(ctx, client, url))
			return errs[len(errs)-1]
		})
		s.Inject(scenarios.DependencyError("api"), scenarios.DependencyTimeout("api").Nth(2), scenarios.DependencyReset("api").Nth(3))
		p := writeMail(s)
		s.Advance(15*time.Minute + 30*time.Second)
		g.Expect(p).To(scenarios.HaveCompleted())
		g.Expect(errs[0]).To(MatchError("503 Service Unavailable"))
		timeout, _ := errors.AsType[net.Error](errs[1])
		g.Expect(timeout.Timeout()).To(BeTrue())
		g.Expect(errs[2]).To(MatchError(syscall.ECONNRESET))
		g.Expect(get(t.Context(), client, url)).To(Succeed(), "outside a scenario")
		s.Close()
	}
}

func TestAFaultThatCannotStrikeFails(t *testing.T) {
	for want, fault := range map[string]scenarios.Fault{
		`did you mean "send-mail"`:    scenarios.HandlerPanic("send-mial"),
		`did you mean "smtp"?`:        scenarios.DependencyError("smpt"),
		"no such delivery got that":   scenarios.Conflict("SendMail").Nth(2),
		"deliveries count from 1":     scenarios.Conflict("SendMail").Nth(0),
		"needs a duration above zero": scenarios.Outage("SendMail", 0),
	} {
		mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
			s.Worker().Handle("send-mail", new(mailer).Handle)
			s.Inject(fault)
			writeMail(s)
		}, mailModel), want)
	}
}

func TestATaskLostInAnothersSilentPollIsNotLooping(t *testing.T) {
	s := scenarios.New(t, onTheFake, definitions(process("p", external("A")+external("B"), "S>A S>B")))
	s.Inject(scenarios.SilentPoll("A").For(4 * time.Hour))
	p := s.Start("p", nil)
	s.Go(func(ctx context.Context) {
		topics := []engine.Topic{{Name: "a", LockDuration: time.Minute}, {Name: "b", LockDuration: time.Minute}}
		for ctx.Err() == nil {
			poll, cancel := context.WithTimeout(ctx, 2*time.Minute)
			_, _ = s.Client().FetchAndLock(poll, engine.Fetch{WorkerID: "bare", MaxTasks: 2, Topics: topics})
			cancel()
		}
	})
	s.Advance(time.Hour)
	NewWithT(t).Expect(p).To(scenarios.HaveBeenDelivered("B", BeNumerically(">", 5)))
	NewWithT(t).Expect(p).NotTo(scenarios.BeLooping("B"))
}
