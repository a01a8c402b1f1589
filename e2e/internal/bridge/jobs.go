package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// maxRounds bounds the jobs that may follow one another within one instant.
const maxRounds = 1000

// runJobsWhenDue is the job executor's timer. It runs inside the bubble.
func (s *session) runJobsWhenDue(ctx context.Context) {
	for {
		s.mu.Lock()
		due, changed := s.nextJob, s.changed
		s.mu.Unlock()
		if due.IsZero() || time.Now().Before(due) {
			if sleep(ctx, due, changed) != nil {
				return
			}
			continue
		}
		if err := s.atNow(false, func(context.Context, time.Time) error { return nil }); err != nil {
			s.mu.Lock()
			s.failure, s.nextJob = errors.Join(s.failure, err), time.Time{}
			s.mu.Unlock()
		}
	}
}

// runDueJobs runs the scenario's jobs until none is due, and notes when the next is.
func (s *session) runDueJobs(ctx context.Context, now time.Time) error {
	s.nextJob = time.Time{}
	var ran []engine.Job
	for range maxRounds {
		jobs, err := s.runnableJobs(ctx)
		if err != nil {
			return err
		}
		due := jobs
		if i := slices.IndexFunc(jobs, func(job engine.Job) bool { return job.DueDate.After(now) }); i >= 0 {
			due = jobs[:i]
		}
		if len(due) == 0 {
			if len(jobs) > 0 {
				s.nextJob = jobs[0].DueDate.Time
			}
			return nil
		}
		for _, job := range due {
			s.bubble.Touch() // a step may run more jobs than fit in the watchdog's patience
			s.requests.Add(1)
			run := s.client.ExecuteJob
			if slices.ContainsFunc(ran, func(earlier engine.Job) bool { return isEcho(job, earlier) }) {
				run = s.client.DeleteJob
			}
			// Not found means that the job failed, or that an earlier one cancelled it.
			if err := run(ctx, job.ID); err != nil && !errors.Is(err, engine.ErrNotFound) && !errors.Is(err, engine.ErrRefused) {
				return fmt.Errorf("run a job on the real engine: %w", err)
			}
		}
		ran = due
	}
	return fmt.Errorf("jobs followed one another %d times without time passing: the model loops through an async continuation or a timer that is due at once", maxRounds)
}

// isEcho spots a trap of the frozen clock: a timer cycle's last job, run
// exactly when due, schedules itself again. On a running clock it never does.
func isEcho(job, earlier engine.Job) bool {
	return job.ID != earlier.ID && job.JobDefinitionID == earlier.JobDefinitionID && job.ExecutionID == earlier.ExecutionID &&
		!job.DueDate.IsZero() && job.DueDate.Equal(earlier.DueDate.Time) && earlier.DueDate.After(earlier.CreateTime.Time)
}

// runnableJobs lists the scenario's jobs by due date, and then oldest first.
func (s *session) runnableJobs(ctx context.Context) ([]engine.Job, error) {
	jobs, err := s.client.Jobs(ctx, engine.Filter{})
	if err != nil {
		return nil, fmt.Errorf("list the real engine's jobs: %w", err)
	}
	jobs = slices.DeleteFunc(jobs, func(job engine.Job) bool {
		return !s.definitions[job.ProcessDefinitionID] || job.Suspended || job.Retries == 0
	})
	slices.SortFunc(jobs, func(a, b engine.Job) int {
		return cmp.Or(dueAt(a).Compare(dueAt(b)), strings.Compare(creationOrder(a.ID), creationOrder(b.ID)))
	})
	return jobs, nil
}

// dueAt gives an asynchronous continuation, which has no due date, its place among the timers.
func dueAt(job engine.Job) time.Time {
	if job.DueDate.IsZero() {
		return job.CreateTime.Time
	}
	return job.DueDate.Time
}

// creationOrder makes an id sort by age. The engine's ids are counters or
// time-based UUIDs, whose clock is the machine's and so keeps running.
func creationOrder(id string) string {
	if parts := strings.Split(id, "-"); len(parts) == 5 {
		return parts[2] + parts[1] + parts[0]
	}
	return fmt.Sprintf("%020s", id)
}
