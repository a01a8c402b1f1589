package timeline

import (
	"time"

	"github.com/taskrig/taskrig/internal/report"
)

// Limits say when a loop has shown enough of itself. The log then halts: it
// lets no more fetches through, so that the step can return. With the zero Limits
// it never does.
type Limits struct {
	Lapses  int // of one task
	Stalls  int // of one task
	Strikes int // of faults that never pass
}

// With no time passing, a loop would never let its step return. These bound
// the deliveries within one instant, well above a large multi-instance activity.
const (
	maxTaskBurst    = 1000
	maxElementBurst = 50_000
	maxRaisedBurst  = 12_000 // a loop through a BPMN error need not be watched for as long
)

type burst struct {
	at    time.Time
	count int
}

func (b *burst) add(now time.Time) int {
	if !now.Equal(b.at) {
		*b = burst{at: now}
	}
	b.count++
	return b.count
}

type place struct{ instance, element string }

type loopWatch struct {
	bursts  map[place]*burst // only of instances that have had many tasks
	strikes int
	halted  bool
}

// Halted tells whether a loop has passed a limit.
func (l *Log) Halted() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.watch.halted
}

func (l *Log) watchDelivery(task *Task) {
	if l.limits == (Limits{}) {
		return
	}
	now := time.Now()
	if task.Lapses >= l.limits.Lapses || task.Stalls >= l.limits.Stalls ||
		task.burst.add(now) >= maxTaskBurst || l.elementBursts(task, now) {
		task.Runaway = true
		l.halt(task)
	}
}

func (l *Log) elementBursts(task *Task, now time.Time) bool {
	const few = 100
	siblings := l.byInstance[task.InstanceID]
	if len(siblings) < few {
		return false
	}
	if l.watch.bursts == nil {
		l.watch.bursts = map[place]*burst{}
	}
	where := place{task.InstanceID, task.Element}
	if l.watch.bursts[where] == nil {
		l.watch.bursts[where] = new(burst)
	}
	limit := maxElementBurst
	if siblings[len(siblings)-2].State == Raised {
		limit = maxRaisedBurst
	}
	return l.watch.bursts[where].add(now) >= limit
}

// watchStrike counts a strike of a fault that never passes. That many strikes
// may come from a long retry cycle, or from a timer that keeps making tasks. They
// are a loop only if one instance comes back to one element again and again, after
// a BPMN error, or after a timer has taken away a task whose retries had not run out.
func (l *Log) watchStrike(task *Task) {
	if l.watch.strikes++; l.watch.strikes != l.limits.Strikes || l.watch.halted {
		return
	}
	for _, other := range l.tasks { // many tasks share the strikes, so none may have reached its own limit
		other.Runaway = other.Runaway || other.Lapses >= l.limits.Lapses/2 || other.Stalls >= l.limits.Stalls/2
	}
	const often = 3
	visits := copies(l.byInstance[task.InstanceID], func(t *Task) bool { return t.Element == task.Element })
	raised, restarts := 0, 0
	for i, visit := range visits[:len(visits)-1] {
		switch {
		case visit.State == Raised:
			raised++
		case visit.State != Completed && visit.State != Incident && visit.lastDelivery.Before(visits[i+1].firstDelivery):
			restarts++
		}
	}
	task.Restarted = restarts >= max(often, len(visits)/2)
	task.Runaway = task.Runaway || raised >= l.limits.Strikes/10 || task.Restarted
	l.halt(task)
}

func (l *Log) halt(task *Task) {
	if !l.watch.halted {
		l.watch.halted = true
		l.add(task, report.Note, "this could go on and on, so the scenario delivers no more tasks")
	}
}
