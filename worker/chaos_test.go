package worker_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

// chaos draws a test's faults and handlers from a seed, and watches the handlers.
type chaos struct {
	*rig
	dice             sync.Mutex
	random           *rand.Rand
	running, settled map[string]bool // by task; settled is after a completion or a BPMN error
}

func (c *chaos) roll(n int) int {
	c.dice.Lock()
	defer c.dice.Unlock()
	return c.random.IntN(n)
}

func (c *chaos) upTo(d time.Duration) time.Duration {
	return time.Duration(c.roll(int(d.Milliseconds()))) * time.Millisecond
}

func (c *chaos) wire(q request, pass answer) (*http.Response, error) {
	all := []tampering{conflict, databaseFault, loseRequest, loseResponse, neverAnswer, answerWith(502, "")}
	if n := c.roll(10 * len(all)); n < len(all) {
		return all[n](q, pass)
	}
	return latency(c.upTo(300*time.Millisecond))(q, pass)
}

func (c *chaos) handle(ctx context.Context, task *worker.Task) (err error) {
	c.dice.Lock()
	if c.running[task.ID] || c.settled[task.ID] {
		c.t.Errorf("task %s: running %v, settled %v, and run again", task.ID, c.running[task.ID], c.settled[task.ID])
	}
	c.running[task.ID] = true
	c.dice.Unlock()
	defer func() {
		c.dice.Lock()
		defer c.dice.Unlock()
		c.running[task.ID] = false
		c.settled[task.ID] = ctx.Err() == nil && err != errDown //nolint:errorlint // it is not wrapped
	}()
	switch c.roll(12) {
	case 0:
		time.Sleep(c.upTo(5 * time.Minute))
	case 1:
		return taking(c.upTo(5*time.Minute))(ctx, task)
	case 2:
		return worker.BPMNError("uncaught", "")
	case 3, 4, 5:
		return errDown
	}
	return nil
}

func TestUnderChaosEveryTaskEndsWellAndNoResultIsLost(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			bubble(t, func(r *rig) {
				c := &chaos{rig: r, random: rand.New(rand.NewPCG(seed, 0)), running: map[string]bool{}, settled: map[string]bool{}}
				r.tamperWith("", -1, c.wire)
				w := r.newWorker(worker.Concurrency(1+c.roll(6)), worker.Timeout(2*time.Minute), worker.LongPoll(2*time.Minute),
					worker.Retries(retrycycle.MustParse("PT0S,PT1S,PT2M")))
				w.Handle("a", c.handle)
				w.Handle("b", c.handle)
				w.Handle("c", c.handle, worker.Concurrency(2))
				r.run(w)
				for range 6 {
					r.startMany(1+c.roll(6), []string{"a", "b", "c"}[c.roll(3)])
					r.advance(c.upTo(time.Minute))
				}
				r.advance(45 * time.Minute)
				r.Expect(r.tasks()).To(Or(BeEmpty(), HaveEach(HaveField("Retries", HaveValue(BeZero())))), "what is left is an incident")
				r.Expect(w.Health()).To(And(HaveField("Waiting", 0), HaveField("Running", 0), HaveField("Reporting", 0), HaveField("Abandoned", 0)))
			})
		})
	}
}
