package core

import (
	"errors"
	"testing"

	"github.com/taskrig/taskrig/internal/value"
)

// Details of Camunda 7.24 that no manual states, but clients see.

func (r *rig) startAt(instructions ...Instruction) *Instance {
	r.t.Helper()
	p, err := r.Start(r.clock, r.LatestDefinition("p", ""), StartRequest{Instructions: instructions})
	r.ok(err)
	return p
}

func startBefore(id string) Instruction { return Instruction{Type: StartBeforeActivity, Target: id} }

func TestRootStaysWhereAnEarlierInstructionEnded(t *testing.T) {
	r := newRig(t, ends, path("start end"), `<subProcess id="handler" triggeredByEvent="true">
		<startEvent id="caught" isInterrupting="false"><signalEventDefinition signalRef="s"/></startEvent>`+
		external("work")+path("caught work")+`</subProcess>`)
	p := r.startAt(startBefore("end"), startBefore("work"))
	r.ok(r.Broadcast(r.clock, Signal{Name: "s"}))
	if ids := p.Tree().ExecutionIDs; len(ids) != 2 {
		t.Errorf("the process has the executions %v, want two", ids)
	}
	r.complete("work")
	if r.complete("work"); p.State != Completed {
		t.Errorf("the instance is %s", p.State)
	}
}

func TestJobWhoseTokenHasMovedOnBreaks(t *testing.T) {
	r := newRig(t, `<startEvent id="start"/><endEvent id="end" c:asyncAfter="true"/>`, external("work"), path("start work end"))
	r.startAt(startBefore("end"), startBefore("work"))
	if err := r.runJob(); !errors.Is(err, errJobWithoutActivity) {
		t.Errorf("error is %v", err)
	}
}

func TestErrorEndEventNamesTheCauseOfAFailedOutput(t *testing.T) {
	const el = "org.camunda.bpm.impl.juel.jakarta.el."
	for expression, cause := range map[string]string{
		"${nope}":             el + "PropertyNotFoundException: Cannot resolve identifier 'nope'",
		"${'a'.nope()}":       el + "MethodNotFoundException: Method not found: class java.lang.String.nope()",
		"${'a' * 2}":          el + "ELException: Cannot coerce 'a' to class java.lang.Long",
		"${'a'.substring(5)}": "java.lang.StringIndexOutOfBoundsException: begin 5, end 1, length 1",
		"${1 % 0}":            "java.lang.ArithmeticException: / by zero",
	} {
		r := deployRig(t,
			processXML("p", ends, path("start call end"), `<callActivity id="call" calledElement="q">
				<extensionElements><c:out sourceExpression="`+expression+`" target="z"/></extensionElements></callActivity>`),
			processXML("q", `<startEvent id="in"/><endEvent id="out"><errorEventDefinition errorRef="oops"/></endEvent>`, path("in out")))
		_, err := r.tryStart()
		r.wantError(err, `couldn't execute activity <errorEndEvent id="out" ...>: `+cause)
		if class := asError(err).Type; class != PvmException {
			t.Errorf("%s throws a %s", expression, class)
		}
	}
}

func TestSignalThatNobodyGetsLeavesItsJSONAsSpelt(t *testing.T) {
	r := newRig(t, ends, path("start throw end"), `<intermediateThrowEvent id="throw"><signalEventDefinition signalRef="s">
		<extensionElements><c:in variables="all"/></extensionElements></signalEventDefinition></intermediateThrowEvent>`)
	p := r.start(Var{"list", value.OfJSON("[1, 2]")})
	if answered := r.ResultVariables(p)[0].Value.Text(); answered != "[1, 2]" {
		t.Errorf("answered %s", answered)
	}
}

func TestMapEntriesAreEvaluatedInTheOrderOfTheirKeys(t *testing.T) {
	mapping := func(entries string) *rig {
		return newRig(t, ends, path("start work end"), external("work", `<extensionElements><c:inputOutput>
			<c:inputParameter name="m"><c:map>`+entries+`</c:map></c:inputParameter></c:inputOutput></extensionElements>`))
	}
	r := mapping(`<c:entry key="b">${second}</c:entry><c:entry key="a">${first}</c:entry>`)
	_, err := r.tryStart()
	r.wantError(err, "'first'")

	r = mapping(`<c:entry key="a">${overwritten}</c:entry><c:entry key="a">last</c:entry>`)
	r.wantVariables(r.start().ExternalTasks()[0].Execution.LocalVariables(), "m={a=last}")
}

func TestTerminatingAnEndedTokenLeavesNoDeleteReason(t *testing.T) {
	r := newRig(t, `<startEvent id="start"/><endEvent id="stop"><terminateEventDefinition/></endEvent>`, external("work"), path("start work stop"),
		`<subProcess id="sub"><startEvent id="in"/>
		<endEvent id="out" c:asyncAfter="true"><messageEventDefinition c:type="external" c:topic="out"/></endEvent>`+path("in out")+`</subProcess>`)
	p := r.startAt(startBefore("work"), startBefore("out"))
	r.complete("out")
	if r.complete("work"); p.State != Completed || p.DeleteReason != nil {
		t.Errorf("the instance is %s, for the reason %s", p.State, orNull(p.DeleteReason))
	}
}

func TestCalledInstanceWritesHistoryAfterItsRootHasEnded(t *testing.T) {
	r := deployRig(t, callerAndCallee()...)
	p := r.start(number("a", 1))
	called := r.Instance(p.Activities()[1].Extras().CalledInstanceID)
	r.ok(r.DeleteInstance(r.clock, p.ID.String(), DeleteOptions{SkipSubprocesses: true}))
	r.complete("work")
	r.wantHistory(called, "in work out")
	for _, run := range called.Activities() {
		if late := p.EndedBefore(run.ID); late != (run.Activity.ID == "out") {
			t.Errorf("%s began after the root's end: %t", run.Activity.ID, late)
		}
	}
}
