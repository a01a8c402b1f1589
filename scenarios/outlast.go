package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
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
	return tr.survey.unfetched[task.ActivityID] && tr.s.log.Task(task.ID).Deliveries == 0 && !tr.served(task.TopicName)
}

// served tells whether a worker is known to handle a topic.
func (tr *trial) served(topic string) bool {
	ours, foreign := tr.s.crew.topics()
	return slices.Contains(ours, topic) || foreign && slices.ContainsFunc(tr.survey.tasks, func(t surveyed) bool { return t.topic == topic })
}

func (tr *trial) stuckFinding(task engine.ExternalTask) finding {
	f := finding{damage: stuck, Place: catalog.Place{
		DefinitionID: task.ProcessDefinitionID, InstanceID: task.ProcessInstanceID, Element: task.ActivityID,
	}}
	switch {
	case task.LockExpirationTime.After(tr.s.Now()):
		f.what = fmt.Sprintf("%s has been kept locked for days, with no outcome and no incident", task.ActivityID)
		f.remedy = "Give the handler a time limit, and report a failure when it is reached."
	case !tr.served(task.TopicName) && tr.s.log.Task(task.ID).Deliveries == 0:
		f.what = fmt.Sprintf("the process reached %s, which no worker fetches, and waits there with no incident", task.ActivityID)
		f.remedy = fmt.Sprintf("Handle the topic %q. If another service does, stand in for it: s.Answer(%[1]q, nil).", task.TopicName)
	default:
		f.what = fmt.Sprintf("%s has been free to fetch for hours with no incident, and the worker does not come for it", task.ActivityID)
		f.remedy = "The worker has stopped or is blocked. Give each request and each handler a deadline, and keep polling after an error."
	}
	return f
}

// deadlocks finds struck instances whose every token waits at a join.
func (tr *trial) deadlocks() ([]finding, error) {
	ctx := context.Background()
	seen := map[string]bool{}
	for _, strike := range tr.s.log.Strikes() {
		// A task that was completed, or still waits, has not turned a token from its way.
		task := tr.s.log.Task(strike.TaskID)
		if task.State == timeline.Incident || task.State == timeline.Completed || seen[task.InstanceID] {
			continue
		}
		seen[task.InstanceID] = true
		for _, id := range slices.Compact([]string{task.InstanceID, tr.root(task.InstanceID)}) {
			p := &Instance{s: tr.s}
			if err := p.bind(ctx, id, ""); err != nil {
				return nil, err
			}
			if joins, err := p.deadlockedAt(ctx); err != nil {
				return nil, err
			} else if len(joins) > 0 {
				return []finding{{
					stuck, catalog.Place{DefinitionID: p.definitionID, InstanceID: id, Element: joins[0]},
					"the instance waits for ever, with no incident, at the join " + strings.Join(joins, " and "),
					"The way out of " + task.Element + " bypasses the join. Lead it back in, or end the whole scope with a terminate or error end event.",
				}}, nil
			}
		}
	}
	return nil, nil
}

func (p *Instance) deadlockedAt(ctx context.Context) ([]string, error) {
	_, innermost, err := p.tokens(ctx)
	if len(innermost) == 0 || slices.ContainsFunc(innermost, func(id string) bool {
		e := p.process.Element(id)
		return e == nil || e.Kind != bpmn.ParallelGateway && e.Kind != bpmn.InclusiveGateway
	}) {
		return nil, err
	}
	if jobs, err := p.s.engine.Jobs(ctx, p.at("")); len(jobs) > 0 || err != nil {
		return nil, err
	}
	return innermost, nil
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
