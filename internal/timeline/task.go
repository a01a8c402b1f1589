package timeline

import (
	"time"

	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/wire"
)

// A State is the last that was heard of a task. One that the model or an
// operator took away keeps the state it had.
type State uint8

const (
	Locked State = iota + 1
	Unlocked
	Retrying
	Incident
	Completed
	Raised // a BPMN error
)

// A Task is an external task that has been delivered at least once.
type Task struct {
	wire.Task
	State      State
	Deliveries int
	Lock       time.Duration   // of its latest delivery
	Waits      []time.Duration // the retry timeouts reported with retries left
	Code       string          // of its BPMN error
	Refusal    string          // the engine's latest, in this delivery

	Lapses    int  // deliveries with no outcome since the last failure, bar those spoilt by a passing fault or one at another task
	Stalls    int  // failures in a row that did not lower its retries
	Runaway   bool // it passed one of the log's Limits
	Restarted bool // it is a Runaway because the model keeps replacing it with a new task

	Ignored string // a fault point that failed, although the task was then completed

	retries                     int
	firstDelivery, lastDelivery time.Time
	lockedUntil                 time.Time
	excused                     bool // a passing fault struck this delivery
	struck                      bool // any fault did
	batchLosses                 int  // the log's count as this delivery began
	renewal                     int  // the index of its latest renewal event, plus 1
	effects                     []effect
	blame                       *blame
	burst                       burst
}

// loopingLapses is what "over and over" means: a fifth delivery, with no outcome of the four before.
const loopingLapses = 4

// Looping tells whether the task comes back again and again with no end in sight.
func (t *Task) Looping() bool { return t.Runaway || t.Lapses >= loopingLapses }

func (t *Task) expiry(start, now time.Time) event {
	at := t.lockedUntil
	if at.After(now) { // it was taken away
		at = now
	}
	return event{at: at.Sub(start), kind: report.LockExpired, instance: &t.InstanceID, task: t, format: "lock expired with no outcome"}
}

// Tasks returns copies of the delivered tasks that keep accepts, in the order of their first delivery.
func (l *Log) Tasks(keep func(*Task) bool) []Task {
	l.mu.Lock()
	defer l.mu.Unlock()
	return copies(l.tasks, keep)
}

// Each shows visit every delivered task, under the log's lock.
func (l *Log) Each(visit func(*Task)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, task := range l.tasks {
		visit(task)
	}
}

// TasksAt is Tasks for one element of one instance.
func (l *Log) TasksAt(instanceID, element string) []Task {
	l.mu.Lock()
	defer l.mu.Unlock()
	return copies(l.byInstance[instanceID], func(t *Task) bool { return t.Element == element })
}

// Task returns a copy of a task, which is zero if it was never delivered.
func (l *Log) Task(id string) Task {
	l.mu.Lock()
	defer l.mu.Unlock()
	if task := l.byID[id]; task != nil {
		return *task
	}
	return Task{}
}

func copies(tasks []*Task, keep func(*Task) bool) []Task {
	var kept []Task
	for _, task := range tasks {
		if keep(task) {
			kept = append(kept, *task)
		}
	}
	return kept
}
