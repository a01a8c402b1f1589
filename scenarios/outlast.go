package scenarios

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/timeline"
)

const (
	// A task is stuck if it is free to be fetched and nothing happens for this
	// long beyond its faults, which outlasts a backoff and a long poll together.
	stuckAfter = 2 * time.Hour
	// A lock that is renewed for longer than this belongs to a handler that hangs.
	longestHold = 48 * time.Hour
	// A round is a wait for news or for a lock, or a journey's step.
	maxRounds = 200_000
)

// outlast lets virtual time pass until every journey is over, and every
// external task has ended or has an incident.
func (tr *trial) outlast(journeys []*journey) {
	s := tr.s
	if journeys == nil && tr.struck() {
		tr.stopTimerStarts()
	}
	patience := stuckAfter
	for _, f := range tr.faults {
		patience += f.Duration + f.For
	}
	lastNews := s.Now()
	quietFrom := lastNews
	for round := 0; !s.log.Halted(); round++ {
		if round > maxRounds+100*len(journeys) {
			tr.insist(errors.New("tasks keep coming, so the run has no end; stop the timer that makes them before the body returns"))
		}
		open := tr.openTasks()
		if tr.resumeOne(journeys, open) {
			lastNews, quietFrom = s.Now(), s.Now()
			continue
		}
		wakes := alarms(journeys, s.Now())
		for _, task := range open {
			if expiry := task.LockExpirationTime.Time; expiry.After(s.Now()) && !tr.heldTooLong(task, lastNews) {
				wakes, quietFrom = append(wakes, expiry), later(quietFrom, expiry)
			}
		}
		if len(open) > 0 {
			if !s.Now().Before(quietFrom.Add(patience)) {
				tr.findings = append(tr.findings, tr.stuckFinding(open[0]))
				return
			}
			wakes = append(wakes, quietFrom.Add(patience))
		}
		if len(wakes) == 0 {
			return
		}
		news, err := s.pass(slices.MinFunc(wakes, time.Time.Compare), s.log.News())
		if tr.insist(err); news {
			lastNews, quietFrom = s.Now(), s.Now()
		}
	}
}

// stopTimerStarts keeps new instances from arriving all the while a fault is waited out.
func (tr *trial) stopTimerStarts() {
	s, ctx := tr.s, context.Background()
	for e := range s.models.Elements {
		if e.Kind != bpmn.StartEvent || e.Trigger() != bpmn.Timer || e.Parent != e.Process.Root {
			continue
		}
		jobs, err := s.engine.Jobs(ctx, engine.Filter{})
		tr.insist(err)
		for _, job := range jobs {
			if job.ProcessInstanceID == "" && s.models.Deployed(job.ProcessDefinitionID) != nil {
				tr.insist(s.engine.DeleteJob(ctx, job.ID))
			}
		}
		return
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (tr *trial) heldTooLong(task engine.ExternalTask, lastNews time.Time) bool {
	seen := tr.s.log.Task(task.ID)
	return seen.State == timeline.Locked && task.LockExpirationTime.Sub(lastNews) > longestHold+seen.Lock
}

// openTasks returns the external tasks that a worker has yet to bring to an end.
func (tr *trial) openTasks() []engine.ExternalTask {
	tasks, err := tr.s.engine.ExternalTasks(context.Background(), engine.Filter{})
	tr.insist(err)
	return slices.DeleteFunc(tasks, func(task engine.ExternalTask) bool {
		return task.Retries != nil && *task.Retries == 0 ||
			tr.s.models.Deployed(task.ProcessDefinitionID) == nil ||
			tr.leftToTheBody(task)
	})
}

// leftToTheBody tells whether no worker is meant to come for a task, at least not yet.
func (tr *trial) leftToTheBody(task engine.ExternalTask) bool {
	if tr.concluding && len(tr.faults) == 0 { // the body has had its chance
		return false
	}
	return tr.survey.unfetched[task.ActivityID] && tr.s.log.Task(task.ID).Deliveries == 0 && !tr.served(task.TopicName)
}

// served tells whether a worker is known to handle a topic.
func (tr *trial) served(topic string) bool {
	ours, foreign := tr.s.crew.topics()
	return slices.Contains(ours, topic) || foreign && slices.ContainsFunc(tr.survey.tasks, func(t surveyed) bool { return t.topic == topic })
}

// root returns the instance at the top of a chain of calls.
func (tr *trial) root(instanceID string) string {
	if root, known := tr.roots[instanceID]; known {
		return root
	}
	record, err := tr.s.engine.HistoricInstance(context.Background(), instanceID)
	tr.insist(err)
	root := instanceID
	if record.CallerID != "" {
		root = tr.root(record.CallerID)
	}
	if tr.roots == nil {
		tr.roots = map[string]string{}
	}
	tr.roots[instanceID] = root
	return root
}
