package worker

import (
	"log/slog"
	"time"

	"github.com/taskrig/taskrig/internal/goroutine"
)

func hang(message, stack string) outcome {
	return outcome{kind: Retried, message: message, details: failureDetails(message + "\n\n" + stack)}
}

// abandon leaves the call behind, unless it has just returned.
func (d *delivery) abandon() bool {
	s, c := d.session, &d.call
	s.mu.Lock()
	if goroutine.IsClosed(c.done) {
		s.mu.Unlock()
		return false
	}
	s.abandoned[d.task.ID] = c
	d.topic.abandoned++
	count, stuck := d.topic.abandoned, d.topic.stuck()
	s.mu.Unlock()
	if stuck {
		d.log(slog.LevelError, "too many handlers hang; their topic is not fetched until some return", "abandoned", count)
	}
	return true
}

// returned tells the keeper of the call's end.
func (d *delivery) returned() {
	s, c := d.session, &d.call
	s.mu.Lock()
	defer s.mu.Unlock()
	close(c.done)
	if s.abandoned[d.task.ID] != c {
		return
	}
	delete(s.abandoned, d.task.ID)
	d.topic.abandoned--
	d.lane.advance()
}

// outwaitHungRun gives an abandoned run of the same task a moment to return, as
// no task runs twice at once. If it does, the delivery joins the queue.
func (d *delivery) outwaitHungRun() bool {
	s := d.session
	d.keepLock(d.hung.done, s.fetching.Done(), time.Now().Add(handlerGrace))
	if !goroutine.IsClosed(d.hung.done) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	d.enqueue()
	d.lane.advance()
	return true
}

func (d *delivery) stillHung() outcome {
	if d.session.stopping() {
		return outcome{kind: Released}
	}
	return hang("the handler timed out in an earlier run of this task and still hangs, so it was not run again", d.hung.stack)
}
