package core

import (
	"errors"
	"slices"
	"testing"
)

// Each of these was seen on Camunda 7.24.

const throwCompensation = `<intermediateThrowEvent id="throw"><compensateEventDefinition/></intermediateThrowEvent>`

// compensatedBy gives an activity a compensation boundary event.
func compensatedBy(id, handler string) (boundary, association string) {
	return `<boundaryEvent id="` + id + `-done" attachedToRef="` + id + `"><compensateEventDefinition/></boundaryEvent>`,
		`<association sourceRef="` + id + `-done" targetRef="` + handler + `"/>`
}

// undoneByHand returns a plain task whose handler is a user task.
func undoneByHand(id string) (elements, association string) {
	boundary, association := compensatedBy(id, "un"+id)
	return `<task id="` + id + `"/><userTask id="un` + id + `" isForCompensation="true"/>` + boundary, association
}

func (r *rig) refuseUserTask(p *Instance) error {
	return r.ThrowUserTaskError(r.clock, p.UserTasks()[0].ID.String(), new("unforeseen"), nil, nil)
}

// newRethrowingRig deploys a subprocess around the activity "book", with a handler that throws compensation in turn.
func newRethrowingRig(t *testing.T, book, bookLink string) *rig {
	boundary, link := compensatedBy("sub", "undo")
	return newRig(t, ends, throwCompensation, path("start sub throw end"), boundary,
		`<subProcess id="sub"><startEvent id="in"/>`+book+path("in book")+bookLink+`</subProcess>
		<subProcess id="undo" isForCompensation="true"><startEvent id="undoing"/>
		<endEvent id="again"><compensateEventDefinition/></endEvent>`+path("undoing again")+`</subProcess>`, link)
}

func TestSubProcessHandlerHoldsTheUserTaskHandlersThatItThrowsTo(t *testing.T) {
	book, link := undoneByHand("book")
	tree := newRethrowingRig(t, book, link).start().Tree()
	for _, node := range tree.Children {
		if slices.ContainsFunc(node.Children, func(n *TreeNode) bool { return n.Activity.ID == "unbook" }) && node.Activity.ID == "undo" {
			return
		}
	}
	t.Error("unbook is not shown under undo")
}

func TestSubProcessHandlerCannotThrowToExternalHandlersInsideItsActivity(t *testing.T) {
	book, link := undoable("book")
	r := newRethrowingRig(t, book, link)
	r.start()
	err := r.Complete(r.clock, r.fetch("book"), worker, nil, nil)
	if r.wantError(err, "activityId=unbook"); !errors.Is(err, errNoScopeExecution) {
		t.Errorf("the cause is %v", errors.Unwrap(err))
	}
}

func TestUncaughtErrorOfAUserTaskHandlerCompletesTheProcessButLeavesItsRoot(t *testing.T) {
	book, link := undoneByHand("book")
	r := newRig(t, ends, book, throwCompensation, path("start book throw end"), link)
	p := r.start()
	r.ok(r.refuseUserTask(p))
	r.wantWaiting("")
	if r.wantHistory(p, "start book throw unbook"); p.State != Completed || p.Root == nil {
		t.Errorf("the instance is %s, with root %v", p.State, p.Root)
	}
}

func TestUncaughtErrorOfAUserTaskHandlerLeavesItsSubProcess(t *testing.T) {
	book, link := undoneByHand("book")
	r := newRig(t, `<startEvent id="start"/><userTask id="out"/>`, path("start sub out"),
		`<subProcess id="sub"><startEvent id="in"/><userTask id="skipped"/>`+book+throwCompensation+path("in book throw skipped")+link+`</subProcess>`)
	p := r.start()
	r.ok(r.refuseUserTask(p))
	r.wantWaiting("out")
	r.wantHistory(p, "start sub in book sub unbook out") // the throw's record is closed as the subprocess
}

func TestUncaughtErrorOfOneOfTwoUserTaskHandlersBreaksAForeignKey(t *testing.T) {
	book, bookLink := undoneByHand("book")
	pay, payLink := undoneByHand("pay")
	r := newRig(t, ends, book, pay, throwCompensation, path("start book pay throw end"), bookLink, payLink)
	if err := r.refuseUserTask(r.start()); !errors.Is(err, errForeignKey) {
		t.Errorf("error is %v", err)
	}
	r.wantWaiting("unbook unpay")
}

func TestUncaughtErrorOfAMultiInstanceHandlerBreaksAtTheWaitingThrow(t *testing.T) {
	boundary, link := compensatedBy("book", "unbook")
	r := newRig(t, ends, throwCompensation, path("start book throw end"), boundary,
		`<task id="book"><multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality>
		<completionCondition>${nrOfCompletedInstances >= 2}</completionCondition></multiInstanceLoopCharacteristics></task>
		<serviceTask id="unbook" isForCompensation="true" c:type="external" c:topic="unbook"/>`, link)
	r.start()
	if err := r.ThrowError(r.clock, r.fetch("unbook"), worker, new("unforeseen"), nil, nil); !errors.Is(err, errThrowInsideItself) {
		t.Errorf("error is %v", err)
	}
}

// lateSubProcess returns a subprocess "sub" with something to compensate, and a timer that outlives it.
func lateSubProcess(next string) string {
	book, link := undoable("book")
	return `<subProcess id="sub"><startEvent id="in"/>` + book + path("in book") + link + `</subProcess>
		<boundaryEvent id="late" attachedToRef="sub">` + after("PT1H") + `</boundaryEvent>` + path("late "+next)
}

// runJobOf runs the job of an activity, due or not.
func (r *rig) runJobOf(id string) error {
	r.t.Helper()
	for job := range r.Jobs() {
		if job.Activity.ID == id {
			return r.ExecuteJob(r.clock, job.ID.String())
		}
	}
	r.t.Fatalf("%s has no job", id)
	return nil
}

func TestTimerOfACompensableScopeTakesTheTokenFromItsJob(t *testing.T) {
	r := newRig(t, `<startEvent id="start"/><task id="next" c:asyncBefore="true"/>`, external("chase"),
		lateSubProcess("chase"), path("start sub next"))
	r.start()
	r.complete("book")
	r.ok(r.runJobOf("late"))
	if err := r.runJobOf("next"); !errors.Is(err, errJobWithoutActivity) {
		t.Errorf("error is %v", err)
	}
}

func TestTimerOfACompensableScopeCannotEndTheScopeAroundItAgain(t *testing.T) {
	r := newRig(t, ends, path("start outer end"), `<subProcess id="outer" c:asyncAfter="true">
		<startEvent id="enter"/><endEvent id="exit"/>`+lateSubProcess("exit")+path("enter sub")+`</subProcess>`)
	r.start()
	r.complete("book")
	if err := r.runJobOf("late"); !errors.Is(err, errNoScopeExecution) {
		t.Errorf("error is %v", err)
	}
}
