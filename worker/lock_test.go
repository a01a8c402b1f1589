package worker_test

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

func TestARenewalNeverOverlapsTheReport(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("extendLock", -1, latency(4*time.Second))
		r.work(func(context.Context, *worker.Task) error {
			time.Sleep(21 * time.Second) // the renewal is on its way
			return errDown
		})
		began := time.Now()
		r.start("plain", nil)
		r.advance(2 * time.Minute)
		r.Expect(r.sent("extendLock")).To(HaveLen(1))
		r.Expect(r.task().LockExpirationTime.Sub(began)).To(Equal(24*time.Second + 5*time.Minute))
	})
}

func TestLostRenewalsAreRepeatedInTime(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("extendLock", 1, neverAnswer)
		r.work(taking(5 * time.Minute))
		r.start("plain", nil)
		for range 299 {
			r.advance(time.Second)
			r.Expect(r.locked()).To(Equal(1))
		}
		r.advance(time.Second)
		r.expectCompletedAfter(1)
	})
}

func TestTheContextEndsWhenTheLockExpiresOutOfReach(t *testing.T) {
	bubble(t, func(r *rig) {
		causes := make(chan error, 1)
		r.work(func(ctx context.Context, _ *worker.Task) error {
			if r.runs.Load() == 1 {
				<-ctx.Done()
				causes <- context.Cause(ctx)
			}
			return ctx.Err()
		})
		r.start("plain", nil)
		r.tamperWith("", -1, neverAnswer)
		r.advance(time.Minute)
		r.Expect(causes).To(Receive(MatchError(worker.ErrLockLost)))
		r.mend()
		r.advance(time.Minute)
		r.expectCompletedAfter(2)
		r.Expect(r.sent("failure")).To(BeEmpty())
	})
}

func TestATaskFetchedAgainWhileItRunsIsNotRunTwice(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(func(context.Context, *worker.Task) error {
			time.Sleep(5 * time.Minute)
			return nil
		})
		r.start("plain", nil)
		r.Expect(r.operator.Unlock(r.t.Context(), r.task().ID)).To(Succeed())
		r.advance(10 * time.Minute)
		r.expectCompletedAfter(1)
	})
}

func TestACancelledRunIsRepeatedOnlyAfterItHasReturned(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(func(ctx context.Context, _ *worker.Task) error {
			time.Sleep(5 * time.Minute)
			return ctx.Err()
		})
		r.tamperWith("extendLock", -1, loseRequest)
		r.start("plain", nil)
		r.advance(90 * time.Second)
		r.mend()
		r.advance(3 * time.Minute)
		r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
		r.Expect(r.locked()).To(Equal(1))
		r.advance(6 * time.Minute)
		r.expectCompletedAfter(2)
	})
}

var engineTime = regexp.MustCompile(`"20\d\d-`)

func TestTheEnginesClockMayBeYearsOff(t *testing.T) {
	for _, year := range []string{`"1996-`, `"2028-`} {
		bubble(t, func(r *rig) {
			r.tamperWith("fetchAndLock", -1, func(_ request, pass answer) (*http.Response, error) {
				body, err := bodyOf(pass)
				if err != nil {
					return nil, err
				}
				return httpmock.NewStringResponse(http.StatusOK, engineTime.ReplaceAllString(body, year)), nil
			})
			r.work(taking(50 * time.Second))
			r.start("plain", nil)
			r.advance(time.Minute)
			r.expectCompletedAfter(1)
			r.Expect(r.sent("extendLock")).To(HaveLen(2))
			r.Expect(r.sent("localVariables")).To(BeEmpty())
		})
	}
}

func TestATaskWhoseFetchWasDelayedIsCheckedBeforeItRuns(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(succeed, worker.LockDuration(6*time.Second))
		r.tamperWith("fetchAndLock", 1, func(_ request, pass answer) (*http.Response, error) {
			defer time.Sleep(10 * time.Second)
			return pass()
		})
		r.start("plain", nil) // which shows the worker the engine's clock
		r.advance(time.Second)
		r.start("plain", nil)
		r.advance(7 * time.Second)
		r.Expect(r.operator.Lock(r.t.Context(), r.task().ID, "another", time.Hour)).To(Succeed())
		r.advance(time.Minute)
		r.Expect(r.outcomes()).To(HaveExactElements(worker.Completed, worker.Lost))
		r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
	})
}

func TestAHandlerThatHangsIsNeverRunBesideItself(t *testing.T) {
	bubble(t, func(r *rig) {
		w, _ := r.work(r.hangUntilTheTestEnds)
		r.start("plain", nil)
		r.advance(10*time.Minute - time.Millisecond)
		r.Expect(r.sent("failure")).To(BeEmpty())
		r.advance(time.Millisecond)
		r.Expect(r.task().ErrorMessage).To(Equal("the handler timed out after 10m0s"))
		r.advance(16 * time.Minute)
		message, details := r.incident()
		r.Expect(message).To(ContainSubstring("still hangs"))
		r.Expect(details).To(ContainSubstring("hangUntilTheTestEnds"))
		r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
		r.Expect(w.Health()).To(Equal(worker.Health{Status: worker.Idle, Abandoned: 1}))
	})
}

func TestEachHandlerHasItsWholeTimeoutWhateverOthersDo(t *testing.T) {
	bubble(t, func(r *rig) {
		var oneIsQuick atomic.Bool
		timedOut := make(chan time.Duration, 3)
		r.startMany(2, "work")
		r.work(func(ctx context.Context, _ *worker.Task) error {
			if !oneIsQuick.Swap(true) {
				return taking(time.Microsecond)(ctx, nil)
			}
			began := time.Now()
			derived, cancel := context.WithCancel(ctx)
			defer cancel()
			<-derived.Done()
			if errors.Is(derived.Err(), context.DeadlineExceeded) && errors.Is(context.Cause(derived), worker.ErrTimeout) {
				timedOut <- time.Since(began)
			}
			return derived.Err()
		}, worker.Timeout(time.Second), worker.Retries(retrycycle.None{}))
		r.advance(time.Millisecond)
		r.startMany(1, "work")
		r.advance(time.Minute)
		r.Expect(timedOut).To(HaveLen(2))
		r.Expect([]time.Duration{<-timedOut, <-timedOut}).To(HaveEach(time.Second))
	})
}

// The handler's goroutine and a keeper then both reach for the delivery.
func TestAHandlerThatEndsJustAsItsLockIsDueIsReportedOnce(t *testing.T) {
	for _, exit := range []bool{false, true} {
		bubble(t, func(r *rig) {
			r.startMany(60, "work")
			r.work(func(context.Context, *worker.Task) error {
				time.Sleep(20*time.Second + time.Duration(r.runs.Load()%3-1))
				if exit {
					runtime.Goexit()
				}
				return nil
			}, worker.Retries(retrycycle.None{}))
			r.advance(5 * time.Minute)
			want := map[bool]worker.Outcome{false: worker.Completed, true: worker.RaisedIncident}[exit]
			r.Expect(r.outcomes()).To(And(HaveLen(60), HaveEach(want)))
			r.Expect(len(r.sent("complete")) + len(r.sent("failure"))).To(Equal(60))
		})
	}
}

func TestATimeoutShowsWhereAHeedfulHandlerWaited(t *testing.T) {
	bubble(t, func(r *rig) {
		var causes []error
		r.work(func(ctx context.Context, task *worker.Task) error {
			_ = taking(time.Hour)(ctx, task)
			causes = append(causes, ctx.Err(), context.Cause(ctx))
			return nil // too late
		}, worker.Timeout(time.Second), worker.Retries(retrycycle.MustParse("PT0S")))
		r.start("plain", nil)
		r.advance(time.Minute)
		message, details := r.incident()
		r.Expect(message).To(Equal("the handler timed out after 1s"))
		r.Expect(details).To(And(ContainSubstring("taking"), Not(ContainSubstring("crew"))))
		r.Expect(causes).To(HaveExactElements(context.DeadlineExceeded, worker.ErrTimeout, context.DeadlineExceeded, worker.ErrTimeout))
	})
}

func TestAbandonedHandlersAreBoundedAndOtherTopicsGoOn(t *testing.T) {
	bubble(t, func(r *rig) {
		release := make(chan struct{})
		r.startMany(50, "work")
		w, _ := r.work(func(context.Context, *worker.Task) error { <-release; return nil },
			worker.Concurrency(4), worker.Timeout(time.Second), worker.Retries(retrycycle.None{}))
		r.advance(time.Minute)
		r.Expect(w.Health()).To(And(HaveField("Status", worker.Stuck), HaveField("Abandoned", BeNumerically("~", 34, 2))))
		r.Expect(strings.Count(r.logged(), "too many handlers hang")).NotTo(BeZero())

		w.Handle("other", succeed)
		r.startMany(1, "other")
		r.Expect(r.tasks()).To(HaveLen(50))

		hung := w.Health().Abandoned
		close(release)
		r.advance(time.Second)
		r.Expect(r.tasks()).To(HaveLen(hung))
		r.Expect(w.Health()).To(Equal(worker.Health{Status: worker.Idle}))
	})
}

func TestAShortLockSurvivesOneSilentRenewal(t *testing.T) {
	for _, lock := range []time.Duration{time.Second, 3 * time.Second} {
		bubble(t, func(r *rig) {
			r.tamperWith("extendLock", 1, neverAnswer)
			r.work(taking(10*time.Second), worker.LockDuration(lock))
			r.start("plain", nil)
			r.advance(10 * time.Second)
			r.expectCompletedAfter(1)
		})
	}
}

func TestAShortLockBehindASlowProxy(t *testing.T) {
	for _, roundTrip := range []time.Duration{300 * time.Millisecond, 1500 * time.Millisecond, 3 * time.Second} {
		bubble(t, func(r *rig) {
			r.tamperWith("", -1, slowAnswers(roundTrip))
			r.start("plain", nil)
			r.work(taking(20*time.Second), worker.LockDuration(time.Second))
			r.advance(time.Minute)
			r.expectCompletedAfter(1)
		})
	}
}

func TestEvenTheFirstFetchMayHaveBeenDelayedPastItsLock(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("plain", nil)
		r.tamperWith("fetchAndLock", 1, func(_ request, pass answer) (*http.Response, error) {
			defer time.Sleep(3 * time.Second)
			return pass()
		})
		r.work(succeed, worker.LockDuration(time.Second))
		r.advance(2 * time.Second)
		r.Expect(r.operator.Lock(r.t.Context(), r.task().ID, "another", time.Hour)).To(Succeed())
		r.advance(time.Minute)
		r.Expect(r.runs.Load()).To(BeZero())
	})
}

func TestAFailureIsStillReportedAfterItsLockExpiredInAnOutage(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(func(context.Context, *worker.Task) error {
			r.tamperWith("", -1, loseRequest)
			time.Sleep(90 * time.Second)
			return worker.Incident(errDown)
		})
		r.start("plain", nil)
		r.advance(2 * time.Minute)
		r.mend()
		r.advance(time.Minute)
		message, _ := r.incident()
		r.Expect(message).To(Equal(errDown.Error()))
		r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
	})
}
