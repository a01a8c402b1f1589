package timeline

import (
	"fmt"
	"slices"
	"time"

	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/wire"
)

// A Strike is a fault that hit a task.
type Strike struct {
	Fault  faults.Fault
	TaskID string
	At     time.Duration
}

// A Point is a fault point that an element's handler has reached.
type Point struct {
	Element, Name string
	HTTP          bool
}

// An effect is something that a task did to the world: it got past a fault
// point or, under the name "", its handler finished.
type effect struct {
	point    string
	delivery int // the latest in which it happened
	count    int // of deliveries
}

// A blame is a failed dependency. When it cannot be told which of a foreign
// worker's tasks met it, they share it, and it falls only if all are completed.
type blame struct {
	point string
	open  int
}

// Struck implements faults.Observer.
func (l *Log) Struck(f faults.Fault, hit *wire.Task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	task := l.byID[hit.ID]
	strike := Strike{f, task.ID, time.Since(l.start)}
	if last := len(l.strikes) - 1; last >= 0 && l.strikes[last].Fault == f && l.strikes[last].TaskID == task.ID && task.excused {
		return // a resent report, struck again
	}
	l.strikes = append(l.strikes, strike)
	l.add(task, report.Fault, "FAULT %s", faultName(f))
	if task.struck = true; f.Kind == faults.CrashBefore || f.Kind == faults.CrashAfter || f.Kind == faults.SilentPoll {
		l.batchLosses++
	}
	if task.excused = !f.Every; f.Every {
		l.watchStrike(task)
	}
}

type faultName faults.Fault

func (f faultName) String() string {
	name := faults.Fault(f).Name()
	if lasts := f.Duration + f.For; lasts > 0 {
		return fmt.Sprintf("%s for %v", name, Span(lasts))
	}
	return name
}

// Worked implements faults.Observer.
func (l *Log) Worked(done *wire.Task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byID[done.ID].had("")
}

// Misfired implements faults.Observer.
func (l *Log) Misfired(f faults.Fault, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.misfire = fmt.Errorf("the fault %v could not be carried out: %w", f, err)
}

// Misfire returns the latest error given to Misfired, once.
func (l *Log) Misfire() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	err, l.misfire = l.misfire, nil
	return err
}

// Reached records a call of a dependency by the first of the suspects, or perhaps by another.
func (l *Log) Reached(suspects []*faults.Delivery, name string, overHTTP, failed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	task := l.byID[suspects[0].Task.ID]
	if point := (Point{task.Element, name, overHTTP}); !slices.Contains(l.points, point) {
		l.points = append(l.points, point)
	}
	if failed {
		shared := &blame{point: name, open: len(suspects)}
		for _, d := range suspects {
			l.byID[d.Task.ID].blame = shared
		}
		return
	}
	task.had(name)
	if task.blame != nil && task.blame.point == name { // the handler tried again by itself
		task.blame = nil
	}
}

func (t *Task) answerBlame() {
	if t.blame == nil {
		return
	}
	if t.blame.open--; t.blame.open == 0 {
		t.Ignored = t.blame.point
	}
}

func (t *Task) had(point string) {
	i := slices.IndexFunc(t.effects, func(e effect) bool { return e.point == point })
	if i < 0 {
		t.effects = append(t.effects, effect{point, t.Deliveries, 1})
	} else if e := &t.effects[i]; e.delivery != t.Deliveries {
		e.delivery, e.count = t.Deliveries, e.count+1
	}
}

// Repeated returns the side effect that the task had in the most deliveries,
// and how often beyond once. Without fault points that is "the handler".
func (t *Task) Repeated() (what string, times int) {
	for _, e := range t.effects {
		if e.count-1 > times {
			what, times = e.point, e.count-1
		}
	}
	if what == "" {
		what = "the handler"
	}
	return what, times
}

// Strikes returns the faults that have struck, in order.
func (l *Log) Strikes() []Strike {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.strikes)
}

// Points returns the fault points that have been reached, in order.
func (l *Log) Points() []Point {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.points)
}
