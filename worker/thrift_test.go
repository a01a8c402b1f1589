package worker_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/worker"
)

// collide makes the engine like Camunda: of fetches that it runs at once, all choose the same tasks and one gets them.
func (r *rig) collide() (inVain *atomic.Int32) {
	var underWay, reports atomic.Int32
	inVain = new(atomic.Int32)
	r.tamperWith("", -1, func(q request, pass answer) (*http.Response, error) {
		return latency(time.Duration(5+reports.Add(1)%20)*time.Millisecond)(q, pass)
	})
	r.tamperWith("fetchAndLock", -1, func(q request, pass answer) (*http.Response, error) {
		if !q.isLongPoll() {
			defer underWay.Add(-1)
			if underWay.Add(1) > 1 {
				inVain.Add(1)
				pass = func() (*http.Response, error) { return answerWith(http.StatusOK, "[]")(q, nil) }
			}
		}
		return latency(20*time.Millisecond)(q, pass)
	})
	return inVain
}

func TestFetchesThatCollideTakeTurns(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(1000, "work")
		inVain := r.collide()
		r.work(succeed, worker.Concurrency(8))
		r.advance(2 * time.Second)
		r.expectCompletedAfter(1000)
		r.Expect(inVain.Load()).To(BeNumerically("<", 15))
	})
}

func TestALostFetchLosesItsTurn(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startMany(600, "work")
		r.collide()
		r.work(succeed, worker.Concurrency(8))
		r.advance(300 * time.Millisecond)
		r.tamperWith("fetchAndLock", 1, neverAnswer)
		r.advance(10 * time.Second)
		r.expectCompletedAfter(600)
	})
}

func TestStuckReportsThatLeaveNoRoomForAWholeBatchStopNoFetching(t *testing.T) {
	const slots, stuck = 8, 25
	for _, near := range []bool{false, true} {
		bubble(t, func(r *rig) {
			r.startMany(600, "work")
			roundTrip := 20 * time.Millisecond
			if near {
				roundTrip = nearRoundTrip
				r.tamperWith("", -1, latency(roundTrip))
			} else {
				r.collide()
			}
			r.tamperWith("complete", -1, func(q request, pass answer) (*http.Response, error) {
				if strings.Contains(q.body, "poison") {
					return answerWith(http.StatusBadGateway, "")(q, nil)
				}
				return latency(roundTrip)(q, pass)
			})
			var runs atomic.Int32
			r.work(func(_ context.Context, task *worker.Task) error {
				if run := runs.Add(1); run > 200 && run <= 200+stuck {
					task.Set("poison", true)
				}
				return nil
			}, worker.Concurrency(slots))
			r.advance(20 * time.Second)
			r.Expect(r.tasks()).To(HaveLen(stuck), "near: %t", near)
		})
	}
}

const nearRoundTrip = 200 * time.Microsecond

func TestANearEngineGetsWholeBatchesAndOneReportForEachSlot(t *testing.T) {
	bubble(t, func(r *rig) {
		const tasks, concurrency = 400, 8
		var reporting gauge
		r.startMany(tasks, "work")
		r.tamperWith("", -1, latency(nearRoundTrip))
		r.tamperWith("complete", concurrency, latency(nearRoundTrip/2)) // which shows that it is near
		r.work(succeed, worker.Concurrency(concurrency))
		r.advance(5 * nearRoundTrip)
		r.tamperWith("complete", -1, func(q request, pass answer) (*http.Response, error) {
			reporting.add(1)
			defer reporting.add(-1)
			return latency(nearRoundTrip)(q, pass)
		})
		r.advance(time.Second)
		r.expectCompletedAfter(tasks)
		r.Expect(reporting.most()).To(Equal(concurrency))
		r.Expect(len(r.sent("fetchAndLock"))).To(BeNumerically("<=", tasks/concurrency+3))
	})
}

func TestReportsThatANearEngineDoesNotAnswerHoldUpNoHandler(t *testing.T) {
	for _, fault := range []tampering{loseRequest, neverAnswer} {
		for _, slots := range []int{1, 4, 16} {
			bubble(t, func(r *rig) {
				r.startMany(40*slots, "work")
				r.tamperWith("", -1, latency(nearRoundTrip))
				r.work(succeed, worker.Concurrency(slots))
				r.advance(7 * nearRoundTrip)
				r.tamperWith("complete", int32(slots), fault)
				r.advance(time.Second)
				r.Expect(r.runs.Load()).To(BeEquivalentTo(40 * slots))
				r.advance(time.Minute)
				r.expectCompletedAfter(40 * slots)
			})
		}
	}
}
