package core

import (
	"runtime"
	"slices"
)

// command is the state that lasts for one command.
type command struct {
	now            Time
	lastCommitted  ID // what has a higher id was made by this command
	agenda         []appointment
	draining       bool
	work           int // spent so far, against maxWork
	conditionDepth int
	focus          *Activity // where the last move began: a failed job reports it
	event          string    // that the running listener was called for
	overflow       bool      // some text is too long for its column in Camunda's database
	stubbing       bool      // a stub is running, so a panic is its author's

	changes map[*Instance][]variableChange // that conditional events have yet to see
	payload triggeredPayload
	fresh   []*Subscription // to messages and signals, made by this command and so not yet in the index
	loans   []loan
	removed map[removal]*Variable
}

// do runs a command: all of it, or none of it if it fails.
func (e *Engine) do(now Time, body func()) (err error) {
	e.command = command{now: now, lastCommitted: e.lastID, agenda: e.agenda[:0]}
	e.aftermath = aftermath{}
	finished, taskLog := false, e.taskLog
	defer func() {
		if !finished {
			e.rollback()
			e.taskLog.rewind(taskLog)
			err = e.explain(recover())
		}
	}()
	body()
	if e.overflow {
		fail(errTooLong) // last, since Camunda finds out only when it writes
	}
	if slices.ContainsFunc(e.executions.touched, (*Execution).orphans) {
		fail(errForeignKey)
	}
	finished = true
	e.commit()
	return nil
}

// An abort carries a command's error up the stack, from fail to do.
type abort struct{ err *Error }

// fail ends the running command with err.
func fail(err *Error) { panic(abort{err}) }

// check ends the running command if err is not nil.
func check(err error) {
	if err != nil {
		fail(asError(err))
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

// explain turns what ended a command into its error.
func (e *Engine) explain(recovered any) error {
	switch cause := recovered.(type) {
	case nil: // runtime.Goexit in a stub
		return nil
	case abort:
		return cause.err
	case runtime.Error:
		if !e.stubbing {
			return unsupported("the process reached a state that the fake cannot handle (%v)", cause)
		}
	}
	panic(recovered)
}

// attempt runs part of a command, and returns its error instead of ending the command.
func attempt(part func()) (err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	part()
	return nil
}

func (e *Engine) commit() {
	e.commits++
	e.settleLoans()
	e.expireTransients()
	for _, x := range e.executions.touched {
		if x.ended && !x.gone {
			e.finishing = append(e.finishing, x)
		}
		x.passing = passing{}
	}
	for _, p := range e.instances.touched {
		if p.Ended() && p.lastIDAtEnd == 0 {
			p.lastIDAtEnd = e.lastID
		}
	}
	for _, t := range e.externalTasks.touched {
		e.indexTask(t)
	}
	for _, j := range e.jobs.touched {
		e.indexJob(j)
	}
	for _, s := range e.subscriptions.touched {
		e.indexSubscription(s)
	}
	for _, v := range e.variables.touched {
		v.forgetObject()
		e.indexVariable(v)
	}
	for _, i := range e.incidents.touched {
		if i.row == 0 {
			e.incidentLog = append(e.incidentLog, i)
		}
	}
	e.instances.commitListed()
	e.executions.commitListed()
	e.externalTasks.commitListed()
	e.userTasks.commitListed()
	e.jobs.commitListed()
	e.subscriptions.commitListed()
	e.incidents.commitListed()
	e.activities.commit()
	e.variables.commit()
}

// rollback undoes the command. Its ids stay used, since its error may mention them.
func (e *Engine) rollback() {
	for i := range e.executions.saved {
		e.executions.saved[i].before.variables.byName = nil
	}
	for i := range e.userTasks.saved {
		e.userTasks.saved[i].before.variables.byName = nil
	}
	e.agenda = nil
	e.instances.rollback()
	e.executions.rollback()
	e.externalTasks.rollback()
	e.userTasks.rollback()
	e.jobs.rollback()
	e.subscriptions.rollback()
	e.incidents.rollback()
	e.activities.rollback()
	e.variables.rollback()
}
