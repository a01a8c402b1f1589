package worker

import "time"

// retryStep spaces the fetches for due retries, so that many share one.
const retryStep = 200 * time.Millisecond

// watchRetry fetches the topic when a retry falls due, as that does not wake a
// long poll. The session's mutex is held.
func (s *session) watchRetry(d *delivery, due time.Time) {
	if s.stopping() {
		return
	}
	id, sub := d.task.ID, d.topic
	var timer *time.Timer
	fired := false
	timer = time.AfterFunc(until(due.Truncate(retryStep).Add(2*retryStep)), func() {
		s.awaitTurn("retry", id)
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case s.retries[id] != timer || s.stopping():
		case fired: // another replica took it, or it is gone
			delete(s.retries, id)
		default:
			fired = true
			timer.Reset(sub.LockDuration)
			sub.dueAt = time.Now()
			sub.lane.setBusy(sub, true)
			sub.lane.advance()
		}
	})
	s.retries[id] = timer
}

// forgetRetry reports whether the task was being watched.
func (s *session) forgetRetry(taskID string) bool {
	timer, watched := s.retries[taskID]
	if watched {
		timer.Stop()
		delete(s.retries, taskID)
	}
	return watched
}
