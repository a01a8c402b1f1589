package core

import (
	"errors"
	"testing"
)

// Each of these was seen on Camunda 7.24.

func TestOutputsOfACompensableSubProcessBreakTheEndOfItsProcess(t *testing.T) {
	book, link := undoable("book")
	r := newRig(t, ends, path("start sub end"), `<subProcess id="sub">
		<extensionElements><c:inputOutput><c:outputParameter name="out">x</c:outputParameter></c:inputOutput></extensionElements>
		<startEvent id="in"/>`+book+path("in book")+link+`</subProcess>`)
	r.start()
	if err := r.Complete(r.clock, r.fetch("book"), worker, nil, nil); !errors.Is(err, errEndedScope) {
		t.Errorf("error is %v", err)
	}
}

func TestTwoInterruptingConditionsAtOnceBreak(t *testing.T) {
	handler := func(id string) string {
		return `<subProcess id="` + id + `" triggeredByEvent="true"><startEvent id="on` + id + `">
			<conditionalEventDefinition><condition>${true}</condition></conditionalEventDefinition></startEvent>
			<userTask id="do` + id + `"/>` + path("on"+id+" do"+id) + `</subProcess>`
	}
	r := newRig(t, ends, handler("A"), handler("B"), path("start end"))
	if _, err := r.tryStart(); !errors.Is(err, errNoActivity) {
		t.Errorf("error is %v", err)
	}
}

func TestSignalToOwnEventSubProcessEndsTheProcessWithoutIt(t *testing.T) {
	r := newRig(t, ends, path("start throw end"), `<intermediateThrowEvent id="throw"><signalEventDefinition signalRef="s"/></intermediateThrowEvent>
		<subProcess id="handler" triggeredByEvent="true"><startEvent id="caught"><signalEventDefinition signalRef="s"/></startEvent></subProcess>`)
	p := r.start()
	if r.wantHistory(p, "start throw!"); p.State != Completed {
		t.Errorf("the instance is %s", p.State)
	}
}

func TestTimerOfACompensableScopeRunsOnAndBreaksAForeignKey(t *testing.T) {
	book, link := undoable("book")
	r := newRig(t, `<startEvent id="start"/><endEvent id="end"/><userTask id="a"/><userTask id="b"/>`, path("start sub a"), path("sub b"),
		`<subProcess id="sub"><startEvent id="in"/>`+book+path("in book")+link+`</subProcess>
		<boundaryEvent id="late" attachedToRef="sub">`+after("PT1H")+`</boundaryEvent>`, path("late end"))
	r.start()
	r.complete("book")
	if err := r.runJob(); !errors.Is(err, errForeignKey) {
		t.Errorf("error is %v", err)
	}
}

func TestLocalVariableOfATokenIsLostWhenItsScopeForksAndShrinksAtOnce(t *testing.T) {
	r := newRig(t, ends, `<userTask id="ask"/>`, external("other"), path("start ask"), path("start other end"),
		`<subProcess id="handler" triggeredByEvent="true">
		<startEvent id="caught" isInterrupting="false"><signalEventDefinition signalRef="s"/></startEvent></subProcess>`)
	p := r.start()
	r.ok(r.ModifyVariables(r.clock, p.UserTasks()[0].Execution.ID.String(), true, Vars{number("mine", 1)}, nil))
	r.complete("other")
	r.wantVariables(p.Variables(), "mine=1")
	r.ok(r.Broadcast(r.clock, Signal{Name: "s"}))
	r.wantVariables(p.Variables(), "")
}
