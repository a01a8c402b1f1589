package worker_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

const crashCounter = "taskrigUnreportedRuns"

func (r *rig) crashCount() (count int) {
	locals := must(r.operator.LocalVariables(r.t.Context(), r.task().ExecutionID))
	r.Expect(locals[crashCounter].Decode(&count)).To(Succeed())
	return count
}

func (r *rig) setCrashCount(task engine.ExternalTask, count int) {
	r.Expect(r.operator.SetLocalVariables(r.t.Context(), task.ExecutionID, engine.Vars{crashCounter: count})).To(Succeed())
}

func TestAnOldTaskIsCountedUnseenAndResetByAFailure(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("plain", nil)
		r.setCrashCount(r.task(), 1)
		r.advance(time.Minute)
		r.work(func(_ context.Context, task *worker.Task) error {
			r.Expect(task.Variables).To(BeEmpty())
			time.Sleep(time.Second)
			return errDown
		}, worker.Variables())
		r.Expect(r.crashCount()).To(Equal(2))
		r.advance(time.Second)
		r.Expect(r.crashCount()).To(BeZero())

		r.advance(20 * time.Minute)
		r.Expect(r.runs.Load()).To(BeEquivalentTo(4))
		r.Expect(r.sent("localVariables")).To(HaveLen(1), "the worker's own retries need no count")
	})
}

func TestASuspectRunsAloneAcrossAllTopics(t *testing.T) {
	bubble(t, func(r *rig) {
		w := r.newWorker()
		r.tamperWith("complete", -1, latency(time.Second))
		w.Handle("other", taking(5*time.Second), worker.Concurrency(4))
		r.startMany(2, "work")
		for _, task := range r.tasks() {
			r.setCrashCount(task, 1)
		}
		r.startMany(12, "other")
		r.run(w)
		w.Handle("work", func(context.Context, *worker.Task) error {
			for range 2 {
				r.Expect(w.Health()).To(And(HaveField("Running", 1), HaveField("Reporting", 0)))
				time.Sleep(time.Second)
			}
			return nil
		})
		r.advance(time.Minute)
		r.Expect(r.outcomes()).To(And(HaveLen(14), HaveEach(worker.Completed)))
	})
}

func TestACountThatCannotBeWrittenDoesNotStopTheWork(t *testing.T) {
	for _, mishap := range []tampering{answerWith(403, ""), engineFault, loseRequest} {
		bubble(t, func(r *rig) {
			r.start("plain", nil)
			r.advance(time.Minute)
			r.tamperWith("localVariables", -1, mishap)
			r.work(succeed)
			r.advance(time.Second)
			r.expectCompletedAfter(1)
			r.Expect(r.logged()).To(ContainSubstring("cannot count this run"))
		})
	}
}

func TestAZeroBudgetWritesNothing(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("plain", nil)
		r.setCrashCount(r.task(), 9)
		r.advance(time.Hour)
		r.work(succeed, worker.CrashBudget(0))
		r.expectCompletedAfter(1)
		r.Expect(r.sent("localVariables")).To(BeEmpty())
	})
}
