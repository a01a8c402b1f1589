package fake

import (
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/rest"
)

// maxRunsAtOnce is how often one activity's job may run at one instant, beyond one run for
// each job that was already waiting. It is as many as the largest multi-instance has.
const maxRunsAtOnce = core.MaxInstances

// occurrence is one firing of a timer.
type occurrence struct {
	definition core.ID
	execution  *core.Execution
	due        core.Time
}

// runJobs runs the jobs that are due, and those that they make due, by due date and then by age.
func (e *Engine) runJobs(now core.Time) {
	fired := map[occurrence]core.ID{}
	runs := map[*core.Activity]int{}
	waiting := 0
	for job := e.core.NextJob(); job != nil && job.DueDate <= now; job = e.core.NextJob() {
		if job.CreateTime < now && job.ExceptionMessage == nil {
			waiting++
		}
		runs[job.Activity]++
		this := occurrence{job.DefinitionID, job.Execution, job.DueDate}
		var err error
		switch first, again := fired[this]; {
		case again && first != job.ID:
			// Run exactly on time, a cycle's last job schedules itself anew. Camunda's executor is never so punctual.
			err = e.core.DeleteJob(now, job.ID.String())
		case runs[job.Activity] > maxRunsAtOnce+waiting:
			loop := fmt.Errorf("taskrig: the job of %q in process %q ran %d times at one instant: the process loops without waiting",
				job.Activity.ID, job.Definition.Key, maxRunsAtOnce)
			e.unsupported(loop)
			err = e.core.AbandonJob(now, job.ID.String(), loop.Error())
		default:
			if job.Timer {
				fired[this] = job.ID
			}
			err = e.core.ExecuteJob(now, job.ID.String())
		}
		// The engine books a job's failure as a retry or an incident.
		failure, _ := errors.AsType[*core.Error](err)
		e.unsupported(rest.Unsupported(failure))
	}
}
