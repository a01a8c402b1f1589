package worker_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

var (
	conflict      = answerWith(500, `{"type":"OptimisticLockingException","message":"ENGINE-03005","code":1}`)
	databaseFault = answerWith(500, `{"type":"ProcessEnginePersistenceException","message":"An exception occurred in the persistence layer.","code":0}`)
	engineFault   = answerWith(500, `{"type":"ProcessEngineException","message":"boom","code":0}`)

	// Each can strike a report without saying anything about it.
	mishaps = map[string]tampering{
		"conflict": conflict, "database": databaseFault, "lost request": loseRequest, "lost response": loseResponse,
		"silence": neverAnswer, "502": answerWith(502, "Bad Gateway"), "401": answerWith(401, ""),
		"a gateway's JSON": answerWith(500, `{"type":"InternalServerError"}`), "429": answerWith(429, `{"type":"RestException"}`),
		"a proxy's 404": answerWith(404, "no backend"), "a login page": answerWith(200, "<html>"),
	}
)

func TestAReportIsResentAndCountsOnce(t *testing.T) {
	for name, mishap := range mishaps {
		for op, c := range map[string]struct {
			err  error
			want worker.Outcome
		}{
			"complete":  {nil, worker.Completed},
			"bpmnError": {worker.BPMNError("known", ""), worker.ThrewBPMNError},
			"failure":   {worker.Retry(errDown, 3, time.Hour), worker.Retried},
		} {
			t.Run(name+"/"+op, func(t *testing.T) {
				bubble(t, func(r *rig) {
					r.tamperWith(op, 2, mishap)
					r.work(returning(c.err))
					r.start("plain", nil)
					r.advance(3 * time.Minute)
					r.Expect(r.outcomes()).To(ConsistOf(c.want))
					r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
					if op != "failure" {
						r.Expect(r.tasks()).To(BeEmpty())
						return
					}
					failures := r.sent("failure")
					r.Expect(r.task().Retries).To(HaveValue(Equal(3)))
					r.Expect(r.task().LockExpirationTime.Sub(failures[len(failures)-1].at)).To(Equal(time.Hour))
					if name == "lost response" {
						r.Expect(failures).To(HaveLen(1), "a failure that arrived is not resent")
					}
				})
			})
		}
	}
}

func TestTheLockIsKeptWhileAReportIsResent(t *testing.T) {
	for op, err := range map[string]error{"complete": nil, "failure": errDown} {
		for _, mishap := range []tampering{loseRequest, neverAnswer} {
			bubble(t, func(r *rig) {
				r.tamperWith(op, -1, mishap)
				r.work(returning(err))
				r.start("plain", nil)
				for range 60 {
					r.advance(5 * time.Second)
					r.Expect(r.locked()).To(Equal(1))
				}
				r.Expect(r.sent("localVariables")).To(BeEmpty())
				r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
			})
		}
	}
}

func TestASlowCompletionIsGivenTheTimeItNeeds(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("complete", -1, func(q request, pass answer) (*http.Response, error) {
			if err := taking(100*time.Second)(q.ctx, nil); err != nil {
				return nil, err
			}
			return pass()
		})
		r.work(succeed)
		r.start("plain", nil)
		r.advance(4 * time.Minute)
		r.expectCompletedAfter(1)
	})
}

func TestAResultOutlastsAnOutageOfAnyKind(t *testing.T) {
	for _, outage := range []tampering{loseRequest, neverAnswer, databaseFault, engineFault, answerWith(401, "")} {
		for _, err := range []error{nil, worker.BPMNError("known", "")} {
			bubble(t, func(r *rig) {
				r.work(func(context.Context, *worker.Task) error {
					r.tamperWith("", -1, outage)
					return err
				})
				r.start("plain", nil)
				r.advance(12 * time.Minute)
				r.mend()
				r.advance(5 * time.Minute)
				r.expectCompletedAfter(1)
			})
		}
	}
}

func TestARetryThatArrivesBeforeItsFailureIsConfirmedStillRuns(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("failure", 1, func(q request, pass answer) (*http.Response, error) {
			_, _ = bodyOf(pass)
			return neverAnswer(q, pass)
		})
		r.work(returning(errDown), worker.Retries(retrycycle.MustParse("PT1S,PT1H")))
		r.start("plain", nil)
		r.advance(31 * time.Second)
		r.Expect(r.runs.Load()).To(BeEquivalentTo(2))
		r.Expect(r.sent("failure")).To(HaveLen(2))
		r.Expect(r.task().Retries).To(HaveValue(Equal(1)))
	})
}

func TestAReportThatNeverPassesBecomesAnIncident(t *testing.T) {
	for want, c := range map[string]struct {
		mishap tampering
		within time.Duration
	}{
		"persistence layer": {databaseFault, 10 * time.Second},
		"413":               {answerWith(413, "too large"), 0},
		"403":               {answerWith(403, "blocked by the firewall"), 11 * time.Minute},
		"ENGINE-03005":      {conflict, 11 * time.Minute},
	} {
		bubble(t, func(r *rig) {
			r.tamperWith("complete", -1, c.mishap)
			r.work(succeed)
			r.start("plain", nil)
			r.advance(c.within)
			message, _ := r.incident()
			r.Expect(message).To(And(HavePrefix("the engine refused the completion"), ContainSubstring(want)))
			r.Expect(r.runs.Load()).To(BeEquivalentTo(1))
		})
	}
}

func TestAResultWaitsForASuspendedInstanceWithoutHoldingUpOthers(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(taking(time.Second), worker.Concurrency(1))
		var suspended []string
		for range 6 {
			suspended = append(suspended, r.start("plain", nil))
			r.Expect(r.operator.SetSuspended(r.t.Context(), suspended[len(suspended)-1], true)).To(Succeed())
			r.advance(2 * time.Second)
		}
		r.advance(15 * time.Minute)
		r.Expect(r.locked()).To(Equal(6))
		for _, id := range suspended {
			r.Expect(r.operator.SetSuspended(r.t.Context(), id, false)).To(Succeed())
		}
		r.advance(20 * time.Second)
		r.expectCompletedAfter(6)
	})
}

func TestAnUncaughtErrorIsJudgedFromTheCachedModel(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("xml", 2, loseRequest)
		r.work(returning(worker.BPMNError("unknown", "")))
		for range 3 {
			r.start("plain", nil)
			r.advance(time.Second)
		}
		r.Expect(r.outcomes()).To(And(HaveLen(3), HaveEach(worker.RaisedIncident)))
		r.Expect(r.sent("xml")).To(HaveLen(3))
	})
}

func TestAFailureKeepsItsRetriesThroughAPassingRefusal(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("failure", 3, engineFault)
		r.work(returning(errDown))
		r.start("plain", nil)
		r.advance(time.Second)
		r.Expect(r.task().Retries).To(HaveValue(Equal(3)))
	})
}

func TestACodeThatTheEngineGarblesIsSent(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("xml", -1, func(q request, pass answer) (*http.Response, error) {
			return answerWith(200, strings.NewReplacer("known", "ung\uFFFDltig", "UTF-8", "ISO-8859-1").Replace(must(bodyOf(pass))))(q, nil)
		})
		r.work(returning(worker.BPMNError("ungültig", "")))
		r.start("plain", nil)
		r.Expect(r.outcomes()).To(ConsistOf(worker.ThrewBPMNError))
	})
}

func TestAnErrorThatCannotBeJudgedIsSent(t *testing.T) {
	for _, mishap := range []tampering{
		answerWith(403, `{"type":"AuthorizationException"}`), answerWith(200, `{"bpmn20Xml":"<"}`), answerWith(404, ""), engineFault,
	} {
		bubble(t, func(r *rig) {
			r.tamperWith("xml", -1, mishap)
			r.work(returning(worker.BPMNError("unknown", "")))
			r.start("plain", nil)
			r.advance(10 * time.Second)
			r.Expect(r.outcomes()).To(ConsistOf(worker.ThrewBPMNError))
		})
	}
}

func TestSecretsStayOutOfLogsAndIncidents(t *testing.T) {
	const secret = "s3cret-value"
	setAmount := func(_ context.Context, task *worker.Task) error {
		task.Set("amount", secret)
		return nil
	}
	for name, c := range map[string]struct {
		handler worker.Handler
		mishap  tampering
	}{
		"the engine quotes a result": {handler: setAmount},
		"the engine quotes an input": {handler: succeed},
		"in words of its own":        {succeed, answerWith(500, `{"type":"RestException","message":"no card `+secret+` in `+secret+`-too"}`)},
		"a proxy echoes the request": {setAmount, func(q request, pass answer) (*http.Response, error) { return answerWith(400, q.body)(q, pass) }},
		"a decoder meets it": {handler: worker.Typed(func(context.Context, struct{ Amount time.Time }) (struct{}, error) {
			return struct{}{}, nil
		})},
	} {
		bubble(t, func(r *rig) {
			if c.mishap != nil {
				r.tamperWith("complete", -1, c.mishap)
			}
			r.work(c.handler)
			r.start("gateway", engine.Vars{"amount": secret})
			message, details := r.incident()
			r.Expect(strings.Join([]string{message, details, r.logged()}, "\n")).NotTo(ContainSubstring("s3cret"), name)
		})
	}
}

func TestAnErrorIsJudgedThroughItsCallersBehindASlowProxy(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("", -1, slowAnswers(600*time.Millisecond))
		r.work(returning(worker.BPMNError("unknown", "")), worker.LockDuration(2*time.Second))
		r.start("nested", nil)
		r.advance(2 * time.Minute)
		r.Expect(r.outcomes()).To(HaveExactElements(worker.RaisedIncident, worker.RaisedIncident))
	})
}
