package scenarios_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

func get(ctx context.Context, client *http.Client, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	return nil
}

// A stubDatabase does nothing, but database/sql pools it with goroutines and channels of its own.
type stubDatabase struct{ driver.Conn }

func (d stubDatabase) Connect(context.Context) (driver.Conn, error) { return d, nil }
func (stubDatabase) Driver() driver.Driver                          { return nil }
func (stubDatabase) Close() error                                   { return nil }

func TestHandlersUseTheRealWorld(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, orderModel)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	db := sql.OpenDB(stubDatabase{})
	db.SetMaxOpenConns(1)
	defer db.Close()
	var together sync.WaitGroup
	together.Add(3)
	s.Worker().Handle("pick", func(ctx context.Context, _ *worker.Task) error {
		together.Done()
		together.Wait()
		return errors.Join(get(ctx, server.Client(), server.URL), db.PingContext(ctx), t.Context().Err())
	})
	g.Expect(payOrder(s)).To(scenarios.HavePassed("Pick", "Pick", "Pick"))
}

func TestAHandlerReachesTheEngineAndTakesSteps(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel, orderModel)
	order := s.Message("ordered", nil)
	s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
		order.SetVariables(engine.Vars{"mailed": true})
		return s.Client().SendSignal(ctx, "recall", nil)
	})
	g.Expect(writeMail(s)).To(scenarios.HaveCompleted())
	g.Expect(order).To(And(scenarios.HavePassed("Recalled"), scenarios.HaveVariable("mailed", true)))
}

func TestSleepSpendsVirtualTime(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel, scenarios.Watchdog(time.Minute))
	var causes []error
	s.Worker(worker.Timeout(3*time.Minute)).Handle("send-mail", func(ctx context.Context, task *worker.Task) error {
		if _, has := ctx.Deadline(); has {
			return worker.Incident(errors.New("a virtual deadline has leaked"))
		}
		if task.Retries != nil {
			return scenarios.Sleep(ctx, 2*time.Minute)
		}
		err := scenarios.Sleep(ctx, time.Hour)
		causes = append(causes, err, context.Cause(ctx))
		return err
	})
	p := writeMail(s)
	s.Advance(10*time.Minute - time.Second)
	g.Expect(causes).To(HaveExactElements(MatchError(worker.ErrTimeout), MatchError(worker.ErrTimeout)))
	g.Expect(p).NotTo(scenarios.HaveCompleted())
	s.Advance(time.Second)
	g.Expect(p).To(scenarios.HaveCompleted())
}

func TestAScenarioMayEndWhileAHandlerSleeps(t *testing.T) {
	woken := make(chan error, 1)
	s := scenarios.New(t, mailModel)
	s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
		woken <- scenarios.Sleep(context.WithoutCancel(ctx), time.Hour)
		return nil
	})
	writeMail(s)
	s.Close()
	NewWithT(t).Expect(<-woken).To(MatchError(context.Canceled))
}

func TestHandlersInsideSeeVirtualTime(t *testing.T) {
	g, s := NewWithT(t), scenarios.New(t, mailModel, scenarios.HandlersInside())
	s.Worker().Handle("send-mail", func(_ context.Context, task *worker.Task) error {
		time.Sleep(time.Minute)
		task.Set("sentAt", time.Now())
		return nil
	})
	p := writeMail(s)
	s.Advance(time.Minute)
	g.Expect(p).To(scenarios.HaveVariable("sentAt", s.Now()))
}

func TestTheWatchdogNamesAStalledHandler(t *testing.T) {
	released := make(chan struct{})
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		s.Worker().Handle("send-mail", func(ctx context.Context, _ *worker.Task) error {
			defer close(released)
			<-ctx.Done()
			return nil
		})
		writeMail(s)
	}, mailModel, onTheFake, scenarios.Watchdog(time.Second)),
		`the handler of "send-mail" has not returned`, "scenarios.Sleep(ctx, d)", "scenarios.HandlersInside()",
		"TestTheWatchdogNamesAStalledHandler.func", "delivered to worker-1")
	<-released
}

func TestTheWatchdogNamesAForeignWorkerThatWaitsForTheOutside(t *testing.T) {
	outside := make(chan struct{})
	defer close(outside)
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		s.Go(func(context.Context) { <-outside })
		s.Advance(time.Second)
	}, onTheFake, scenarios.Watchdog(time.Second)), "waits for the real world", "WaitsForTheOutside.func")
}

func TestAFailedAssertionInAHandlerIsNotRetried(t *testing.T) {
	panicking := NewGomega(func(message string, _ ...int) { panic(message) }) // as Ginkgo's Fail does
	for want, handle := range map[string]func(){
		`an assertion failed in the handler of "send-mail"`: func() { panicking.Expect(1).To(Equal(2)) },
		`the handler of "send-mail" did not return`:         runtime.Goexit,
	} {
		for _, placement := range []scenarios.Option{scenarios.HandlersInside(), onTheFake} {
			mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
				s.Worker().Handle("send-mail", func(context.Context, *worker.Task) error { handle(); return nil })
				writeMail(s)
			}, mailModel, placement), want)
		}
	}
}

func TestAnOrdinaryPanicIsRetried(t *testing.T) {
	s := scenarios.New(t, mailModel)
	s.Worker().Handle("send-mail", func(context.Context, *worker.Task) error { panic("no mailer") })
	NewWithT(t).Expect(writeMail(s)).To(scenarios.HaveRetried("SendMail", 5*time.Minute))
}

func TestAPanicInAForeignWorkerFails(t *testing.T) {
	mustSay(t, failureOf(func(s *scenarios.Scenario, _ Gomega) {
		bareWorker(s, func(context.Context, *engine.Client, engine.ExternalTask) { panic("no mailer") })
		writeMail(s)
	}, mailModel), "Scenario.Go did not return: panic: no mailer", "handlers_test.go")
}

func TestScenariosRunInParallel(t *testing.T) {
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			s := scenarios.New(t, mailModel, onTheFake)
			s.Worker().Handle("send-mail", returning(errDown))
			p := writeMail(s)
			s.Advance(time.Duration(i) * 2 * time.Minute)
			NewWithT(t).Expect(p).To(scenarios.HaveBeenDelivered("SendMail", 1+i*2/5))
		})
	}
}
