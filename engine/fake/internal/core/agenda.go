package core

// A step is a move at which a token can stop for a job.
type step uint8

const (
	startProcess  step = iota
	startActivity      // enter an activity that no flow leads to
	reachActivity      // enter an activity at the end of a flow
	takeFlow
	finishActivity // end a token whose activity has no outgoing flow
)

type appointment struct {
	execution *Execution
	step      step
	job       *jobType // if the step is to be left to a job
}

// schedule makes x take a step, or leave a job for it if its activity is asynchronous there.
func (x *Execution) schedule(s step) {
	job := x.at.asyncBefore
	if s == takeFlow || s == finishActivity {
		job = x.at.asyncAfter
	}
	if x.skipAsync {
		job = nil
	}
	if job == nil && s != takeFlow && s != reachActivity {
		x.requireActive()
	}
	x.engine().book(appointment{x, s, job})
}

// book runs a step, or puts it off until the step in progress is over. Of the steps
// put off, the latest runs first. This keeps the stack flat, and is Camunda's order.
func (e *Engine) book(a appointment) {
	if a.step == finishActivity {
		a.keep()
		return
	}
	e.agenda = append(e.agenda, a)
	if e.draining {
		return
	}
	e.draining = true
	for last := len(e.agenda) - 1; last >= 0; last = len(e.agenda) - 1 {
		next := e.agenda[last]
		e.agenda = e.agenda[:last]
		next.keep()
	}
	e.draining = false
}

func (a appointment) keep() {
	x := a.execution.move()
	if x.ended && (a.step == takeFlow || a.step == startActivity) {
		return
	}
	if a.job != nil {
		x.leaveJob(a.job, a.step)
		return
	}
	switch a.step {
	case startProcess:
		x.startProcess()
	case startActivity:
		x = x.openScope()
		x.skipAsync = false
		x.requireActive()
		x.enter()
	case reachActivity:
		x.openScope().enter()
	case takeFlow:
		x.followFlow(true)
	case finishActivity:
		x.finish()
	}
}
