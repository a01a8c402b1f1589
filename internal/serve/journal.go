package serve

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/wire"
)

// These bound the journal's memory.
const (
	journalSize = 20000 // the latest events
	maxMessage  = 2000  // bytes of a worker's error message
)

// A journal notes the workers' traffic on its way to the engine, because
// history knows nothing of deliveries, lost locks or error codes. It only
// appends, to keep a busy server fast; the live view makes sense of it.
type journal struct {
	next wire.Sender
	now  func() time.Time
	log  *log.Logger

	mutex   sync.Mutex
	entries []entry // a ring, once it is full
	oldest  int
}

type entry struct {
	at      time.Time
	op      wire.Op
	task    wire.Task // only its ID, unless it was fetched or struck
	fields  wire.Fields
	refusal string
	fault   string
}

func newJournal(next wire.Sender, now func() time.Time, logger *log.Logger) *journal {
	return &journal{next: next, now: now, log: logger}
}

// Send implements [wire.Sender].
func (j *journal) Send(call *wire.Call) (*wire.Answer, error) {
	answer, err := j.next.Send(call)
	if err != nil {
		return nil, err
	}
	e := entry{at: j.now(), op: call.Op, task: wire.Task{ID: call.TaskID}, fields: call.Fields, refusal: answer.Refusal}
	if len(e.fields.ErrorMessage) > maxMessage {
		e.fields.ErrorMessage = strings.ToValidUTF8(e.fields.ErrorMessage[:maxMessage], "") + "…"
	}
	if call.Op.Reports() || call.Op == wire.Unlock {
		j.add(e)
	}
	for _, e.task = range answer.Tasks {
		j.add(e)
	}
	return answer, nil
}

// Struck implements [faults.Observer].
func (j *journal) Struck(f faults.Fault, task *wire.Task) {
	j.add(entry{at: j.now(), task: *task, fault: f.String()})
	j.log.Printf("fault: %v struck instance %s", f, task.InstanceID)
}

// Worked implements [faults.Observer].
func (j *journal) Worked(*wire.Task) {}

// Misfired implements [faults.Observer].
func (j *journal) Misfired(f faults.Fault, err error) {
	j.log.Printf("fault: %v misfired: %v", f, err)
}

func (j *journal) add(e entry) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if len(j.entries) < journalSize {
		j.entries = append(j.entries, e)
		return
	}
	j.entries[j.oldest], j.oldest = e, (j.oldest+1)%journalSize
}

// timelines returns the events of the instances with the given start times.
func (j *journal) timelines(started map[string]time.Time) map[string][]report.Event {
	j.mutex.Lock()
	entries := slices.Concat(j.entries[j.oldest:], j.entries[:j.oldest])
	j.mutex.Unlock()

	timelines := map[string][]report.Event{}
	tasks, locked := map[string]wire.Task{}, map[string]bool{}
	for _, e := range entries {
		if _, shown := started[e.task.InstanceID]; shown {
			tasks[e.task.ID] = e.task
		}
		task, known := tasks[e.task.ID]
		if !known {
			continue
		}
		add := func(kind report.Kind, text string) {
			timelines[task.InstanceID] = append(timelines[task.InstanceID], report.Event{
				At: e.at.Sub(started[task.InstanceID]), Kind: kind, Instance: task.InstanceID,
				Element: task.Element, Code: e.fields.ErrorCode, Text: text,
			})
		}
		if e.op == wire.Fetch && locked[task.ID] {
			add(report.LockExpired, "the last delivery ended with no outcome")
		}
		if e.fault == "" && e.refusal == "" {
			locked[task.ID] = e.op == wire.Fetch
		}
		add(e.describe())
	}
	return timelines
}

func (e entry) describe() (report.Kind, string) {
	f := e.fields
	switch {
	case e.fault != "":
		return report.Fault, e.fault
	case e.refusal != "":
		return report.Note, "the engine refused a report: " + e.refusal
	case e.op == wire.Fetch:
		return report.Delivered, "to " + f.WorkerID
	case e.op == wire.Complete:
		return report.Completed, "by " + f.WorkerID
	case e.op == wire.BPMNError:
		return report.BPMNError, fmt.Sprintf("%q %s", f.ErrorCode, f.ErrorMessage)
	case e.op == wire.Unlock:
		return report.Note, "unlocked"
	case f.Retries == 0:
		return report.Incident, f.ErrorMessage
	}
	return report.Retried, fmt.Sprintf("in %v, with %d left: %s", time.Duration(f.RetryMillis)*time.Millisecond, f.Retries, f.ErrorMessage)
}
