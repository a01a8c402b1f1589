package scenarios

import (
	"iter"
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// A journey is one happy path among the many of a simulation. Journeys are
// coroutines: one runs at a time, and it gives way whenever it has to wait.
type journey struct {
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool

	alarm     time.Time // it sleeps until then
	waiting   bool      // for the tasks of its instances
	over      bool
	instances []string // those it has taken steps on
	trial     *trial
}

func (tr *trial) newJourney(start time.Time, drive func()) *journey {
	j := &journey{alarm: start, trial: tr}
	j.resume, j.stop = iter.Pull(func(yield func(struct{}) bool) {
		j.yield = yield
		tr.excuse(drive)
	})
	return j
}

func (j *journey) giveWay() {
	if !j.yield(struct{}{}) {
		panic(unreachable{})
	}
}

func (j *journey) sleep(until time.Time) {
	j.alarm = until
	j.giveWay()
}

// await follows a step on p, and waits until the workers are through with the journey's tasks.
func (j *journey) await(p *Instance) {
	if p != nil && !slices.Contains(j.instances, p.id) {
		j.instances = append(j.instances, p.id)
	}
	j.waiting = true
	j.giveWay()
}

// resumeOne runs the first journey that can go on, and reports whether there was one.
func (tr *trial) resumeOne(journeys []*journey, open []engine.ExternalTask) bool {
	for _, j := range journeys {
		if j.over || j.alarm.After(tr.s.Now()) || j.waiting && j.owns(open) {
			continue
		}
		tr.journey, j.waiting = j, false
		_, unfinished := j.resume()
		tr.journey, j.over = nil, !unfinished
		return true
	}
	return false
}

func (j *journey) owns(tasks []engine.ExternalTask) bool {
	return slices.ContainsFunc(tasks, func(task engine.ExternalTask) bool {
		return slices.Contains(j.instances, task.ProcessInstanceID) || slices.Contains(j.instances, j.trial.root(task.ProcessInstanceID))
	})
}

// alarms returns the times at which sleeping journeys wake.
func alarms(journeys []*journey, now time.Time) (times []time.Time) {
	for _, j := range journeys {
		if !j.over && j.alarm.After(now) {
			times = append(times, j.alarm)
		}
	}
	return times
}
