package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/suggest"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// A survey is what a run without faults has shown: what there is to break.
type survey struct {
	tasks      []surveyed
	deliveries int
	unfetched  map[string]bool // elements at which the body lets a task lie
	unreached  []string        // external tasks of the models that were never delivered
	probes     []probe
	script     script
	orphans    bool // a fault point was reached without its handler's context
}

// surveyed is an element whose tasks were delivered.
type surveyed struct {
	target, topic string
	count         int
}

// A probe is one fault at one element: a case of a sweep, or the makings of a simulation's fault.
type probe struct {
	faults.Fault
	lasting bool
}

// name is the probe without its element, as in "crash-after/lasting".
func (p probe) name() string {
	if p.lasting {
		return p.Name() + "/lasting"
	}
	return p.Name() + "/passing"
}

// takeSurvey runs the body without faults, and fails the test unless that goes well.
func takeSurvey(t T, config *config, at origin, seed uint64, body func(*Scenario)) *survey {
	t.Helper()
	v := &survey{unfetched: map[string]bool{}}
	tr := &trial{survey: v, seed: seed}
	var err error
	tr.run(t, config, at, body, func() {
		if v.script, v.orphans = tr.script, tr.s.orphans.used.Load(); len(tr.findings) > 0 {
			err = fmt.Errorf("even with no fault, %s", tr.explain())
		} else if err = v.learn(tr.s); err == nil {
			err = tr.s.addToReport(t.Name(), nil, nil)
		}
	})
	if err == nil {
		err = v.omit(config.without)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return v
}

func (v *survey) noteUnfetched(tr *trial) {
	tasks, err := tr.s.engine.ExternalTasks(context.Background(), engine.Filter{})
	tr.insist(err)
	for _, task := range tasks {
		if tr.s.log.Task(task.ID).Deliveries == 0 {
			v.unfetched[task.ActivityID] = true
		}
	}
}

func (v *survey) learn(s *Scenario) error {
	index, targetOf := map[string]int{}, targets(s.models)
	for _, task := range s.log.Tasks(func(*timeline.Task) bool { return true }) {
		v.deliveries += task.Deliveries
		target := targetOf(task.Process, task.Element)
		if i, known := index[target]; known {
			v.tasks[i].count++
			continue
		}
		index[target] = len(v.tasks)
		v.tasks = append(v.tasks, surveyed{target, task.Topic, 1})
		catchers, err := s.models.Catchers(context.Background(), placeOf(task))
		if err != nil {
			return err
		}
		v.probes = append(v.probes, probesOf(target, task, s.log.Points(), catchers.Codes())...)
	}
	if len(v.tasks) == 0 {
		return fmt.Errorf("no external task was delivered, so there is nothing to break; "+
			"the body must wire a worker and drive a process through its tasks\n\n%s", s.story(nil))
	}
	// Tasks that run side by side are delivered in no fixed order, but their model has one.
	var order []string
	for process, e := range externalTasks(s.models) {
		target := targetOf(process, e)
		if _, reached := index[target]; reached {
			order = append(order, target)
		} else if !slices.Contains(v.unreached, target) {
			v.unreached = append(v.unreached, target)
		}
	}
	for i, element := range slices.Backward(order) {
		index[element] = i
	}
	slices.SortStableFunc(v.probes, func(a, b probe) int { return index[a.Target] - index[b.Target] })
	return nil
}

// externalTasks yields the ids of each external task's process and element, in the models' order.
func externalTasks(models *catalog.Catalog) iter.Seq2[string, string] {
	return func(yield func(process, element string) bool) {
		for process := range models.Processes {
			for _, e := range process.Elements {
				if e.External() != nil && !yield(process.ID, e.ID) {
					return
				}
			}
		}
	}
}

// targets returns what names a task: its id, with its process if another has the same, as copied models do.
func targets(models *catalog.Catalog) func(process, element string) string {
	owner, shared := map[string]string{}, map[string]bool{}
	for process, element := range externalTasks(models) {
		owner[element] = cmp.Or(owner[element], process)
		shared[element] = shared[element] || owner[element] != process
	}
	return func(process, element string) string {
		if shared[element] {
			return faults.Qualify(process, element)
		}
		return element
	}
}

// How long faults last: a moment, or through several redeliveries.
const (
	briefly  = 10 * time.Second
	atLength = time.Hour
)

// anyCode is the BPMN error that tries a catcher with no code.
const anyCode = "any-error"

func probesOf(target string, task timeline.Task, points []timeline.Point, codes []string) []probe {
	var probes []probe
	both := func(passing faults.Fault, last func(*faults.Fault)) {
		passing.Target = target
		probes = append(probes, probe{passing, false})
		if last != nil {
			last(&passing)
			probes = append(probes, probe{passing, true})
		}
	}
	// A worker can end a task whose handler always fails. It can only outwait an engine that does.
	always := func(f *faults.Fault) { f.Every = true }
	again := func(f *faults.Fault) { f.For = atLength }
	// Once the lock has expired, more time only brings more of the same requests.
	pastLock := task.Lock + task.Lock/2 + briefly
	resent := func(f *faults.Fault) { f.For = pastLock }
	longer := func(f *faults.Fault) { f.Duration = pastLock }

	for _, kind := range []faults.Kind{faults.HandlerError, faults.Panic, faults.Hang} {
		both(faults.Fault{Kind: kind}, always)
	}
	both(faults.Fault{Kind: faults.Slow, Duration: pastLock}, always)
	for _, kind := range []faults.Kind{faults.CrashBefore, faults.CrashAfter} {
		both(faults.Fault{Kind: kind}, always)
	}
	for _, kind := range []faults.Kind{faults.LockStolen, faults.SilentPoll} {
		both(faults.Fault{Kind: kind}, again)
	}
	for _, kind := range []faults.Kind{faults.RequestLost, faults.ResponseLost, faults.Conflict} {
		both(faults.Fault{Kind: kind}, resent)
	}
	for _, kind := range []faults.Kind{faults.Outage, faults.Unauthorized, faults.Suspended} {
		both(faults.Fault{Kind: kind, Duration: briefly}, longer)
	}
	both(faults.Fault{Kind: faults.Cancelled}, nil)
	for _, point := range points {
		for _, kind := range faults.DependencyKinds {
			// To the caller of a plain fault point, a reset is one more error.
			if point.Element == task.Element && (point.HTTP || kind != faults.DependencyReset) {
				both(faults.Fault{Kind: kind, Point: point.Name}, always)
			}
		}
	}
	for _, code := range codes {
		both(faults.Fault{Kind: faults.BPMNError, Code: cmp.Or(code, anyCode)}, nil)
	}
	return probes
}

// omit drops the probes that the option Without names.
func (v *survey) omit(names []string) error {
	known := []string{string(faults.HandlerError)}
	for _, kind := range slices.Concat(faults.WireKinds, faults.DependencyKinds) {
		known = append(known, string(kind))
	}
	for _, name := range names {
		if kind := name[:strings.IndexAny(name+"/", ":/")]; !slices.Contains(known, kind) {
			return fmt.Errorf("scenarios.Without: there is no fault %q%s", kind, suggest.Near(kind, known))
		}
		v.probes = slices.DeleteFunc(v.probes, func(p probe) bool { return name == p.name() || name == p.Name() || name == string(p.Kind) })
	}
	if len(v.probes) == 0 {
		return errors.New("scenarios.Without leaves no fault to try")
	}
	return nil
}
