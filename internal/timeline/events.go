package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/taskrig/taskrig/internal/report"
)

// An event is a line of the timeline, not yet formatted.
type event struct {
	at       time.Duration
	kind     report.Kind
	instance *string // nil if it concerns them all
	task     *Task
	format   string
	args     []any
}

func (l *Log) add(task *Task, kind report.Kind, format string, args ...any) {
	task.renewal = 0
	l.events = append(l.events, event{time.Since(l.start), kind, &task.InstanceID, task, format, args})
}

// renewed keeps one line for a run of lock renewals.
func (l *Log) renewed(task *Task) {
	if task.renewal == 0 {
		l.add(task, report.Note, "lock renewed%v", new(renewals))
		task.renewal = len(l.events)
	}
	*l.events[task.renewal-1].args[0].(*renewals)++
}

// Note records something that the spec did or should know. The instance's id
// may be filled in later, and is nil for what concerns all instances.
func (l *Log) Note(now time.Time, kind report.Kind, instanceID *string, format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = append(l.events, event{now.Sub(l.start), kind, instanceID, nil, format, args})
}

// Events returns the timeline of the instances that keep accepts. A lock that
// has run out on a task that is still open has its line too.
func (l *Log) Events(now time.Time, keep func(instanceID string) bool, open func(taskID string) bool) []report.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := slices.Clip(l.events)
	for _, task := range l.tasks {
		if task.State == Locked && !task.lockedUntil.After(now) && open(task.ID) {
			all = append(all, task.expiry(l.start, now))
		}
	}
	var events []report.Event
	for _, e := range all {
		if e.instance == nil || keep(*e.instance) {
			events = append(events, e.told())
		}
	}
	slices.SortStableFunc(events, func(a, b report.Event) int { return cmp.Compare(a.At, b.At) })
	return events
}

func (e event) told() report.Event {
	told := report.Event{At: e.at, Kind: e.kind, Text: fmt.Sprintf(e.format, e.args...)}
	if e.instance != nil {
		told.Instance = *e.instance
	}
	if e.task != nil {
		told.Element = e.task.Element
	}
	if e.kind == report.BPMNError {
		told.Code = e.task.Code
	}
	return told
}

// Print lays events out as a table. Of a long run it keeps both ends.
func Print(events []report.Event, label func(report.Event) string) string {
	const head, tail = 22, 10
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for i := 0; i < len(events); i++ {
		if skipped := len(events) - head - tail; i == head && skipped > 1 {
			fmt.Fprintf(table, "  ...\t\t%d more events\n", skipped)
			i += skipped
		}
		fmt.Fprintf(table, "  +%v\t%s\t%s\n", Span(events[i].At), label(events[i]), OneLine(events[i].Text))
	}
	table.Flush()
	return b.String()
}
