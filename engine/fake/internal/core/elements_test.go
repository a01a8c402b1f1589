package core

import (
	"testing"

	"github.com/taskrig/taskrig/internal/value"
)

func TestExclusiveGateway(t *testing.T) {
	r := newRig(t, ends, `<exclusiveGateway id="gate" default="gate-none"/>`, external("big"), external("some"), external("none"),
		path("start gate none"), flowIf("gate", "big", "${n > 9}"), flowIf("gate", "some", "${n > 0}"))
	r.start(number("n", 10))
	r.start(number("n", 1))
	r.start(number("n", 0))
	r.wantWaiting("big none some")
	_, err := r.tryStart()
	r.wantError(err, "Cannot resolve identifier 'n'")
}

func TestParallelGatewayGivesTheLastTokenBackToItsScope(t *testing.T) {
	r := newRig(t, ends, `<parallelGateway id="fork"/><parallelGateway id="join"/><userTask id="after"/>`, external("a"), external("b"),
		path("start fork a join after end"), path("fork b join"))
	p := r.start()
	r.complete("b")
	r.wantWaiting("a join")
	r.complete("a")
	r.wantHistory(p, "start fork a b join join after")
	if task := p.UserTasks()[0]; task.Execution != p.Root {
		t.Errorf("the task is on %s, want the process instance", task.Execution)
	}
}

func TestInclusiveGatewayWaitsOnlyForTokensThatCanArrive(t *testing.T) {
	r := newRig(t, ends, `<inclusiveGateway id="fork"/><inclusiveGateway id="join"/>`, external("a"), external("b"), external("c"),
		path("start fork a join end"), flowIf("fork", "b", "${true}"), flowIf("fork", "c", "${false}"), path("b join"), path("c join"))
	p := r.start()
	r.complete("a")
	r.wantWaiting("b join")
	r.complete("b")
	r.wantHistory(p, "start fork a b join join end")
}

func TestEventBasedGatewayTakesTheFirstEvent(t *testing.T) {
	r := newRig(t, ends, `<eventBasedGateway id="gate"/>
		<intermediateCatchEvent id="message"><messageEventDefinition messageRef="m"/></intermediateCatchEvent>
		<intermediateCatchEvent id="late">`+after("PT1H")+`</intermediateCatchEvent>`, path("start gate message end"), path("gate late end"))
	first := r.start()
	_, err := r.Correlate(r.clock, Message{Name: new("m")})
	r.ok(err)
	r.wantHistory(first, "start gate! message end")
	second := r.start()
	r.ok(r.runJob())
	r.wantHistory(second, "start gate! late end")
}

func after(duration string) string {
	return `<timerEventDefinition><timeDuration>` + duration + `</timeDuration></timerEventDefinition>`
}

func TestRepeatingBoundaryTimer(t *testing.T) {
	r := newRig(t, ends, external("work"), external("remind"), path("start work end"), path("tick remind"),
		`<boundaryEvent id="tick" attachedToRef="work" cancelActivity="false">
		<timerEventDefinition><timeCycle>R2/PT1H</timeCycle></timerEventDefinition></boundaryEvent>`)
	r.start()
	r.ok(r.runJob())
	r.ok(r.runJob())
	r.wantWaiting("remind remind work")
	if job := r.NextJob(); job != nil {
		t.Errorf("a third job is due at %v", job.DueDate.Std())
	}
}

func TestErrorGoesToTheInnermostCatcher(t *testing.T) {
	r := newRig(t, ends, `<subProcess id="sub"><startEvent id="in"/>`+external("work")+path("in work")+`
		<boundaryEvent id="any" attachedToRef="work"><errorEventDefinition c:errorCodeVariable="code"/></boundaryEvent></subProcess>
		<boundaryEvent id="exact" attachedToRef="sub"><errorEventDefinition errorRef="oops"/></boundaryEvent>`, path("start sub end"))
	p := r.start()
	r.ok(r.ThrowError(r.clock, r.fetch("work"), worker, new("oops"), nil, nil))
	r.wantHistory(p, "start sub in work! any end")
	r.wantVariables(p.Variables(), "code=oops")
}

func TestUncaughtErrorEndsTheTokenSilently(t *testing.T) {
	r := newRig(t, ends, external("work"), path("start work end"))
	p := r.start()
	r.ok(r.ThrowError(r.clock, r.fetch("work"), worker, new("oops"), nil, nil))
	if r.wantHistory(p, "start work"); p.State != Completed {
		t.Errorf("the instance is %s", p.State)
	}
}

func TestNonInterruptingEscalationLetsTheThrowerGoOn(t *testing.T) {
	r := newRig(t, ends, external("handle"), `<subProcess id="sub"><startEvent id="in"/>`+external("work")+path("in raise work")+`
		<intermediateThrowEvent id="raise"><escalationEventDefinition escalationRef="up"/></intermediateThrowEvent></subProcess>
		<boundaryEvent id="notice" attachedToRef="sub" cancelActivity="false"><escalationEventDefinition/></boundaryEvent>`,
		path("start sub end"), path("notice handle"))
	r.start()
	r.wantWaiting("handle work")
}

func TestSignalReachesWaitingAndNewInstances(t *testing.T) {
	r := deployRig(t,
		processXML("p", ends, external("woken"), path("start catch woken end"),
			`<intermediateCatchEvent id="catch"><signalEventDefinition signalRef="s"/></intermediateCatchEvent>`),
		processXML("q", `<startEvent id="onSignal"><signalEventDefinition signalRef="s"/></startEvent>`, external("begun"), path("onSignal begun")))
	r.start()
	r.start()
	r.ok(r.Broadcast(r.clock, Signal{Name: "s"}))
	r.wantWaiting("begun woken woken")
}

func TestMessageFindsItsInstanceByBusinessKey(t *testing.T) {
	r := newRig(t, ends, `<receiveTask id="receive" messageRef="m"/>`, path("start receive end"))
	var instances []*Instance
	for _, key := range []string{"a", "b"} {
		p, err := r.Start(r.clock, r.LatestDefinition("p", ""), StartRequest{BusinessKey: &key})
		r.ok(err)
		instances = append(instances, p)
	}
	_, err := r.Correlate(r.clock, Message{Name: new("m")})
	r.wantError(err, "2 executions match")
	_, err = r.Correlate(r.clock, Message{Name: new("m"), BusinessKey: new("b")})
	r.ok(err)
	r.wantHistory(instances[0], "start receive")
	r.wantHistory(instances[1], "start receive end")
	_, err = r.Correlate(r.clock, Message{Name: new("m"), BusinessKey: new("b")})
	r.wantError(err, "No process definition or execution matches")
}

func TestConditionalEventSeesEachVariableBeforeTheTokenLeaves(t *testing.T) {
	r := newRig(t, ends, external("work"), external("seen"), path("start work end"), path("when seen"),
		`<boundaryEvent id="when" attachedToRef="work" cancelActivity="false">
		<conditionalEventDefinition><condition>${a > 0}</condition></conditionalEventDefinition></boundaryEvent>`)
	r.start()
	r.complete("work", number("a", 1), number("b", 1), number("c", 1))
	r.wantWaiting("seen seen seen")
}

func TestInterruptingEventSubProcess(t *testing.T) {
	r := newRig(t, ends, external("work"), path("start work end"), `<subProcess id="handler" triggeredByEvent="true">
		<startEvent id="onMessage"><messageEventDefinition messageRef="m"/></startEvent></subProcess>`)
	p := r.start()
	_, err := r.Correlate(r.clock, Message{Name: new("m")})
	r.ok(err)
	r.wantHistory(p, "start work! handler onMessage")
}

func TestTerminateEndsTheOtherTokens(t *testing.T) {
	r := newRig(t, ends, `<parallelGateway id="fork"/><endEvent id="stop"><terminateEventDefinition/></endEvent>`, external("a"), external("b"),
		path("start fork a stop"), path("fork b end"))
	p := r.start()
	r.complete("a")
	r.wantHistory(p, "start fork a b! stop")
}

func TestLinkEventsLeaveNoHistory(t *testing.T) {
	r := newRig(t, ends, path("start from"), path("to end"),
		`<intermediateThrowEvent id="from"><linkEventDefinition name="l"/></intermediateThrowEvent>
		<intermediateCatchEvent id="to" name="l"><linkEventDefinition name="l"/></intermediateCatchEvent>`)
	r.wantHistory(r.start(), "start end")
}

// undoable returns an external task with a compensation handler, whose id has "un" before the task's.
func undoable(id string) (elements, association string) {
	return external(id) + `<boundaryEvent id="` + id + `-done" attachedToRef="` + id + `"><compensateEventDefinition/></boundaryEvent>
		<serviceTask id="un` + id + `" isForCompensation="true" c:type="external" c:topic="un` + id + `"/>`,
		`<association sourceRef="` + id + `-done" targetRef="un` + id + `"/>`
}

func TestCompensationReachesIntoCompletedSubProcesses(t *testing.T) {
	book, bookLink := undoable("book")
	pay, payLink := undoable("pay")
	r := newRig(t, ends, pay, `<subProcess id="sub"><startEvent id="in"/>`+book+path("in book")+bookLink+`</subProcess>
		<intermediateThrowEvent id="undo"><compensateEventDefinition/></intermediateThrowEvent>`, path("start sub pay undo end"), payLink)
	p := r.start()
	r.complete("book")
	r.complete("pay")
	r.wantWaiting("unbook unpay")
	r.complete("unbook")
	r.complete("unpay")
	r.wantHistory(p, "start sub in book pay undo unpay unbook end")
}

func TestCancelledTransactionCompensatesFirst(t *testing.T) {
	book, link := undoable("book")
	r := newRig(t, ends, `<transaction id="deal"><startEvent id="in"/><endEvent id="abort"><cancelEventDefinition/></endEvent>`+
		book+path("in book abort")+link+`</transaction>
		<boundaryEvent id="aborted" attachedToRef="deal"><cancelEventDefinition/></boundaryEvent>`, path("start deal"), path("aborted end"))
	p := r.start()
	r.complete("book")
	r.wantWaiting("unbook")
	r.complete("unbook")
	r.wantHistory(p, "start deal! in book abort! unbook aborted end")
}

func TestMultiInstance(t *testing.T) {
	list, err := value.FromJSON([]byte(`["x", "y", "z"]`))
	if err != nil {
		t.Fatal(err)
	}
	for sequential, waiting := range map[string]string{"true": "work", "false": "work work work"} {
		t.Run("sequential="+sequential, func(t *testing.T) {
			r := newRig(t, ends, path("start work end"), external("work", `<multiInstanceLoopCharacteristics isSequential="`+sequential+`"
				c:collection="list" c:elementVariable="item"><completionCondition>${item == 'y'}</completionCondition>
				</multiInstanceLoopCharacteristics>`))
			p := r.start(Var{"list", list})
			r.wantWaiting(waiting)
			r.complete("work")
			r.complete("work")
			r.wantWaiting("")
			if p.State != Completed {
				t.Errorf("the instance is %s", p.State)
			}
		})
	}
}

func TestMappingsKeepTheirScopes(t *testing.T) {
	r := newRig(t, ends, path("start work end"), external("work", `<extensionElements><c:inputOutput>
		<c:inputParameter name="in">${n + 1}</c:inputParameter>
		<c:outputParameter name="out"><c:list><c:value>${in}</c:value><c:value>x</c:value></c:list></c:outputParameter>
		</c:inputOutput></extensionElements>`))
	p := r.start(number("n", 1))
	r.wantVariables(p.ExternalTasks()[0].Execution.LocalVariables(), "in=2")
	r.complete("work", number("in", 7))
	r.wantVariables(p.Variables(), "n=1 out=[7, x]")
}

func callerAndCallee() []string {
	return []string{
		processXML("p", ends, path("start call end"), `<callActivity id="call" calledElement="q"><extensionElements>
			<c:in source="a" target="b"/><c:out sourceExpression="${b * 2}" target="c"/></extensionElements></callActivity>`),
		processXML("q", `<startEvent id="in"/><endEvent id="out"/>`, external("work"), path("in work out")),
	}
}

func TestCallActivityMapsVariablesBothWays(t *testing.T) {
	r := deployRig(t, callerAndCallee()...)
	p := r.start(number("a", 2))
	r.complete("work")
	r.wantVariables(p.Variables(), "a=2 c=4")
}

func TestIncidentReachesTheCaller(t *testing.T) {
	r := deployRig(t, callerAndCallee()...)
	p := r.start(number("a", 2))
	id := r.fetch("work")
	r.ok(r.Fail(r.clock, id, worker, Failure{Message: new("down")}))
	incident := p.Incidents()[0]
	if cause := r.Incident(incident.RootCauseID); incident.Activity.ID != "call" || *cause.Message != "down" {
		t.Errorf("the caller's incident is at %s, caused by %q", incident.Activity, *cause.Message)
	}
	if r.ok(r.SetRetries(r.clock, id, 1)); incident.State != IncidentResolved {
		t.Errorf("the caller's incident has state %d after a retry", incident.State)
	}
}

func TestDeletingACalledInstanceEndsItsCaller(t *testing.T) {
	r := deployRig(t, callerAndCallee()...)
	p := r.start(number("a", 2))
	r.ok(r.DeleteInstance(r.clock, p.Activities()[1].Extras().CalledInstanceID.String(), DeleteOptions{}))
	if r.wantHistory(p, "start call!"); p.State != ExternallyTerminated {
		t.Errorf("the caller is %s", p.State)
	}
}

func TestFailingJobFollowsItsCycle(t *testing.T) {
	r := newRig(t, ends, path("start work end"), `<serviceTask id="work" c:asyncBefore="true" c:expression="${missing}">
		<extensionElements><c:failedJobRetryTimeCycle>PT1M,PT5M</c:failedJobRetryTimeCycle></extensionElements></serviceTask>`)
	p := r.start()
	for _, wait := range []Time{60_000, 300_000} {
		r.wantError(r.runJob(), "missing")
		if got := r.NextJob().DueDate - r.clock; got != wait {
			t.Fatalf("the job waits %d ms, want %d", got, wait)
		}
	}
	r.wantError(r.runJob(), "missing")
	if r.NextJob() != nil || len(p.Incidents()) != 1 {
		t.Errorf("after the last retry the next job is %v, with %d incidents", r.NextJob(), len(p.Incidents()))
	}
}

func TestStartInsideASubProcess(t *testing.T) {
	r := newRig(t, ends, `<subProcess id="sub"><startEvent id="in"/>`+external("a")+external("b")+path("in a b")+`</subProcess>`,
		path("start sub end"))
	p, err := r.Start(r.clock, r.LatestDefinition("p", ""), StartRequest{Instructions: []Instruction{{Type: StartBeforeActivity, Target: "b"}}})
	r.ok(err)
	r.complete("b")
	r.wantHistory(p, "sub b end")
}

func TestNewVersionTakesOverTheStartEvents(t *testing.T) {
	model := processXML("p", `<startEvent id="start"><messageEventDefinition messageRef="m"/></startEvent>`)
	r := deployRig(t, model)
	wantVersion := func(want int) {
		t.Helper()
		results, err := r.Correlate(r.clock, Message{Name: new("m")})
		if r.ok(err); results[0].Instance.Definition.Version != want {
			t.Errorf("the message started version %d, want %d", results[0].Instance.Definition.Version, want)
		}
	}
	second := r.deploy(model)
	wantVersion(2)
	r.ok(r.DeleteDeployment(r.clock, second.ID.String(), DeleteOptions{}))
	wantVersion(1)
}
