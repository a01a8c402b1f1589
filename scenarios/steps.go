package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// step notes what the spec does, does it, and fails the test if that or
// anything it set off went wrong. The instance is nil if it concerns them all.
func (s *Scenario) step(p *Instance, act func(context.Context) error, format string, args ...any) {
	s.t.Helper()
	var id *string
	if p != nil {
		id = &p.id
	}
	if s.throttle.outsideFetches.Load() > 0 {
		s.trouble.add(errStrayWorker)
	}
	s.startCrew()
	s.log.Note(s.Now(), report.Step, id, format, args...)
	s.check(p, act(context.Background()), format, args...)
	if s.entered.Load() == 0 { // else a handler is taking it, within a step of the spec
		s.trial.afterStep(p)
	}
}

// check fails the test if err is set or the scenario is in trouble.
func (s *Scenario) check(p *Instance, err error, format string, args ...any) {
	if trouble := s.takeTrouble(); trouble != nil {
		s.t.Helper()
		s.fail(p, trouble)
	}
	if err != nil {
		s.t.Helper()
		s.trial.leaveIfStruck()
		s.fail(p, fmt.Errorf("cannot %s: %w", fmt.Sprintf(format, args...), plain(err)))
	}
}

func (s *Scenario) fail(p *Instance, err error) {
	s.t.Helper()
	s.t.Fatalf("%v\n\n%s", err, s.story(p))
}

// A StartOption adjusts [Scenario.Start].
type StartOption func(*engine.Start)

// BusinessKey gives the instance a business key.
func BusinessKey(key string) StartOption { return func(s *engine.Start) { s.BusinessKey = key } }

// Before starts the instance in the middle: at these elements, in place of its start event.
func Before(elements ...string) StartOption {
	return func(s *engine.Start) { s.Before = append(s.Before, elements...) }
}

// Start starts an instance of the latest version of a process, named by its id in the model.
func (s *Scenario) Start(process string, vars engine.Vars, options ...StartOption) *Instance {
	s.t.Helper()
	start := engine.Start{Key: process, Variables: vars}
	for _, option := range options {
		option(&start)
	}
	p := &Instance{s: s}
	s.step(p, func(ctx context.Context) error {
		started, err := s.engine.Start(ctx, start)
		if err != nil {
			return s.explainStart(start, err)
		}
		return p.bind(ctx, started.ID, started.DefinitionID)
	}, "start %s", process)
	return p
}

func (s *Scenario) explainStart(start engine.Start, refusal error) error {
	if err := s.models.CheckKey(start.Key); err != nil && errors.Is(refusal, engine.ErrNotFound) {
		return err
	}
	for process := range s.models.Processes {
		for _, element := range start.Before {
			if _, err := catalog.Element(process, element); err != nil && process.ID == start.Key {
				return err
			}
		}
	}
	return refusal
}

// Message sends a message to the one instance that waits for it or, failing
// that, to its start event, and returns the instance. To choose among several,
// use [Instance.Message].
func (s *Scenario) Message(name string, vars engine.Vars, options ...StartOption) *Instance {
	s.t.Helper()
	var start engine.Start
	for _, option := range options {
		option(&start)
	}
	p := &Instance{s: s}
	s.step(p, func(ctx context.Context) error {
		if len(start.Before) > 0 {
			return errors.New("scenarios.Before is for Start only")
		}
		reached, err := s.engine.SendMessage(ctx, engine.Message{Name: name, BusinessKey: start.BusinessKey, Variables: vars})
		if err != nil {
			return s.explainMessage(name, err)
		}
		return p.bind(ctx, reached[0], "")
	}, "send the message %q", name)
	return p
}

func (s *Scenario) explainMessage(name string, refusal error) error {
	if err := s.models.CheckEvent(bpmn.Message, name); err != nil {
		return err
	}
	return refusal
}

// Signal sends a signal to every instance and start event that waits for it, which may be none.
func (s *Scenario) Signal(name string, vars engine.Vars) {
	s.t.Helper()
	s.step(nil, func(ctx context.Context) error {
		if err := s.models.CheckEvent(bpmn.Signal, name); err != nil {
			return err
		}
		return s.engine.SendSignal(ctx, name, vars)
	}, "send the signal %q", name)
}

// Instances returns a process's instances, running and ended, oldest first. It
// finds those that a timer or a signal started.
func (s *Scenario) Instances(process string) []*Instance {
	s.t.Helper()
	s.startCrew()
	ctx := context.Background()
	records, err := s.records(ctx, process)
	err = cmp.Or(err, s.models.CheckKey(process))
	instances := make([]*Instance, len(records))
	for i, record := range records {
		instances[i] = s.recorded(record)
	}
	s.check(nil, err, "list the instances of %s", process)
	return instances
}

// records lists the history of a process's instances, or with "" of all, oldest first.
func (s *Scenario) records(ctx context.Context, process string) ([]engine.HistoricInstance, error) {
	var all []engine.HistoricInstance
	for _, id := range s.models.Definitions() {
		if process != "" && s.models.Deployed(id).ID != process {
			continue
		}
		records, err := s.engine.HistoricInstances(ctx, id)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	slices.SortStableFunc(all, func(a, b engine.HistoricInstance) int { return a.StartTime.Compare(b.StartTime.Time) })
	return all, nil
}

// Advance lets virtual time pass. Timers fire, locks expire and retries fall
// due at their exact times, up to and including the last instant.
func (s *Scenario) Advance(d time.Duration) {
	s.t.Helper()
	s.step(nil, func(context.Context) error {
		if d < 0 || s.Now().Add(d).Year() > lastYear {
			return fmt.Errorf("virtual time runs only forwards, and only to the year %d", lastYear)
		}
		if d > 0 && d < time.Millisecond {
			return fmt.Errorf("the engine's clock counts milliseconds, and this is %v; is a unit such as time.Minute missing?", d)
		}
		return s.advanceTo(s.Now().Add(d))
	}, "advance %v", timeline.Span(d))
}

// lastYear is where the runtime's clock, in nanoseconds, has room to spare.
const lastYear = 2250

// AdvanceToNextTimer lets virtual time pass until the next timer event, or the
// next retry of an asynchronous job, is due, and returns how long that took.
func (s *Scenario) AdvanceToNextTimer() time.Duration {
	s.t.Helper()
	var wait time.Duration
	s.step(nil, func(ctx context.Context) error {
		jobs, err := s.engine.Jobs(ctx, engine.Filter{})
		if err != nil {
			return err
		}
		jobs = slices.DeleteFunc(jobs, func(job engine.Job) bool {
			return job.Suspended || job.Retries == 0 || !job.DueDate.After(s.Now()) || s.models.Deployed(job.ProcessDefinitionID) == nil
		})
		if len(jobs) == 0 {
			return errors.New("no timer is waiting; to wait for a retry or a lock, use Advance")
		}
		next := slices.MinFunc(jobs, func(a, b engine.Job) int { return a.DueDate.Compare(b.DueDate.Time) })
		if next.DueDate.Year() > lastYear {
			return fmt.Errorf("it is due in %d, and virtual time runs only to the year %d", next.DueDate.Year(), lastYear)
		}
		wait = next.DueDate.Sub(s.Now())
		return s.advanceTo(next.DueDate.Time)
	}, "advance to the next timer")
	return wait
}

func (s *Scenario) advanceTo(end time.Time) error {
	if s.trial.sleep(end) {
		return nil
	}
	_, err := s.pass(end, nil)
	return err
}

// pass lets virtual time run until end, or until there is news.
func (s *Scenario) pass(end time.Time, news <-chan struct{}) (early bool, err error) {
	var heard atomic.Bool // a stalled step may yet write it
	err = s.inside(func() error {
		const stride = 6 * time.Hour // timers alone make no request, and the watchdog must see progress
		if !time.Now().Before(end) {
			return nil
		}
		timer := time.NewTimer(min(time.Until(end), stride))
		defer timer.Stop()
		for {
			select {
			case <-timer.C:
				if !time.Now().Before(end) {
					return nil
				}
				s.bubble.Touch()
				timer.Reset(min(time.Until(end), stride))
			case <-news:
				heard.Store(true)
				return nil
			case <-s.gate.Arrived():
				s.bubble.Idle()
			}
		}
	})
	return heard.Load(), err
}
