// Package timeline records what happens to external tasks, from the traffic
// that reaches the engine, and tells it afterwards. Recording formats no text.
package timeline

import (
	"context"
	"sync"
	"time"

	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/wire"
)

// A Log is the last stop of a worker's call before the engine. It is made and
// written to inside the bubble, and may be read from outside.
type Log struct {
	ctx    context.Context
	next   wire.Sender
	start  time.Time
	limits Limits
	news   chan struct{}

	mu          sync.Mutex
	events      []event
	tasks       []*Task // in the order of their first delivery
	byID        map[string]*Task
	byInstance  map[string][]*Task
	strikes     []Strike
	points      []Point
	batchLosses int // crashes and silent polls, which take other tasks along
	misfire     error
	watch       loopWatch
}

// New returns an empty log that starts now. Calls that it holds up end with ctx.
func New(ctx context.Context, next wire.Sender, limits Limits) *Log {
	return &Log{
		ctx: ctx, next: next, start: time.Now(), limits: limits, news: make(chan struct{}, 1),
		events: make([]event, 0, 16), byID: map[string]*Task{}, byInstance: map[string][]*Task{},
	}
}

// News is signalled after each delivery and report.
func (l *Log) News() <-chan struct{} { return l.news }

// Send passes the call on, and records what the engine made of it.
func (l *Log) Send(call *wire.Call) (*wire.Answer, error) {
	if call.Op == wire.Fetch && l.Halted() {
		select {
		case <-call.Request.Context().Done():
		case <-l.ctx.Done():
		}
		return nil, context.Canceled
	}
	answer, err := l.next.Send(call)
	if err != nil || call.Op == wire.Other {
		return answer, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range answer.Tasks {
		l.delivered(&answer.Tasks[i])
	}
	if task := l.byID[call.TaskID]; task != nil && answer.OK() {
		l.accepted(task, call)
	} else if task != nil {
		task.Refusal = answer.Refusal
		l.add(task, report.Note, "the engine refused %s: %s", refused[call.Op], answer.Refusal)
	}
	if len(answer.Tasks) > 0 || call.Op.Reports() {
		select {
		case l.news <- struct{}{}:
		default:
		}
	}
	return answer, nil
}

var refused = map[wire.Op]string{
	wire.Complete: "the completion", wire.Failure: "the failure", wire.BPMNError: "the BPMN error",
	wire.ExtendLock: "to renew the lock", wire.Unlock: "to unlock it", wire.SetRetries: "to set its retries",
}

func (l *Log) delivered(fetched *wire.Task) {
	task := l.byID[fetched.ID]
	if task == nil {
		task = &Task{Task: *fetched, firstDelivery: time.Now()}
		l.tasks, l.byID[task.ID] = append(l.tasks, task), task
		l.byInstance[task.InstanceID] = append(l.byInstance[task.InstanceID], task)
	}
	if task.State == Locked {
		l.events = append(l.events, task.expiry(l.start, time.Now()))
	}
	bystander := !task.struck && task.batchLosses != l.batchLosses // it went down with another task
	if (task.State == Locked || task.State == Unlocked) && !task.excused && !bystander {
		task.Lapses++
	}
	until := fetched.LockedUntil.Time.Time
	task.State, task.lockedUntil, task.Lock = Locked, until, time.Until(until)
	task.Deliveries, task.lastDelivery = task.Deliveries+1, time.Now()
	task.struck, task.batchLosses = false, l.batchLosses
	task.excused, task.Refusal, task.blame = false, "", nil
	l.add(task, report.Delivered, "delivered to %s (delivery %d)", fetched.WorkerID, task.Deliveries)
	l.watchDelivery(task)
}

func (l *Log) accepted(task *Task, call *wire.Call) {
	switch call.Op {
	case wire.Complete:
		task.State = Completed
		task.answerBlame()
		l.add(task, report.Completed, "completed")
	case wire.Failure:
		l.failed(task, call)
	case wire.BPMNError:
		task.State, task.Code = Raised, call.ErrorCode
		l.add(task, report.BPMNError, "raised the BPMN error %q%s", call.ErrorCode, detail(call.ErrorMessage))
	case wire.ExtendLock:
		task.lockedUntil = time.Now().Add(time.Duration(call.ExtendMillis) * time.Millisecond)
		l.renewed(task)
	case wire.Unlock:
		if task.State == Locked {
			task.State = Unlocked
		}
		l.add(task, report.Note, "unlocked")
	case wire.SetRetries:
		l.add(task, report.Step, "retries set to %d", call.Retries)
	}
}

func (l *Log) failed(task *Task, call *wire.Call) {
	if call.Retries > 0 && len(task.Waits) > 0 && call.Retries >= task.retries {
		task.Stalls++
	} else {
		task.Stalls = 0
	}
	task.retries, task.Lapses = call.Retries, 0
	if call.Retries == 0 {
		task.State = Incident
		l.add(task, report.Incident, "failed with no retries left, so an incident%s", detail(call.ErrorMessage))
		return
	}
	wait := time.Duration(call.RetryMillis) * time.Millisecond
	task.State, task.Waits = Retrying, append(task.Waits, wait)
	l.add(task, report.Retried, "failed, %v left, the next in %v%s", retries(call.Retries), Span(wait), detail(call.ErrorMessage))
}
