package core

import (
	"slices"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/internal/value"
)

func TestFailedCommandDoesNotGiveItsIDsAway(t *testing.T) {
	r := newRig(t, ends, `<exclusiveGateway id="gate"/>`, path("start gate"), flowIf("gate", "end", "${n > 0}"), flowIf("gate", "start", "${false}"))
	before := r.lastID
	_, err := r.tryStart()
	r.wantError(err, "Cannot resolve identifier 'n'")
	if p := r.start(number("n", 1)); p.ID == before+1 {
		t.Errorf("%s was the id of the instance that failed to start", p.ID)
	}
}

func TestSignalPassesBySuspendedInstances(t *testing.T) {
	r := newRig(t, ends, path("start catch end"), `<intermediateCatchEvent id="catch"><signalEventDefinition signalRef="s"/></intermediateCatchEvent>`)
	suspended, active := r.start(), r.start()
	r.ok(r.SuspendInstance(r.clock, suspended.ID.String(), true))
	r.ok(r.Broadcast(r.clock, Signal{Name: "s"}))
	r.wantHistory(suspended, "start catch")
	r.wantHistory(active, "start catch end")
}

func TestMessageFollowsAChangingCorrelationKey(t *testing.T) {
	r := newRig(t, ends, `<receiveTask id="receive" messageRef="m"/>`, path("start receive receive"))
	first, second := r.start(number("key", 1)), r.start(number("key", 2))
	wantReceivers := func(key Var, want ...*Instance) {
		t.Helper()
		results, err := r.Correlate(r.clock, Message{Name: new("m"), Keys: Vars{key}, All: true})
		if r.ok(err); !slices.EqualFunc(results, want, func(c Correlation, p *Instance) bool { return c.Instance == p }) {
			t.Errorf("key %s reached %v, want %v", key.Value, results, want)
		}
	}
	wantReceivers(number("key", 1), first)
	wantReceivers(Var{"key", value.OfLong(1)})
	r.ok(r.ModifyVariables(r.clock, first.ID.String(), false, Vars{number("key", 2)}, nil))
	wantReceivers(number("key", 1))
	wantReceivers(number("key", 2), first, second)
	r.ok(r.DeleteInstance(r.clock, second.ID.String(), DeleteOptions{}))
	wantReceivers(number("key", 2), first)
}

func TestVariablesThatCamundaRefuses(t *testing.T) {
	long := value.OfString(strings.Repeat("😀", textColumn/2) + "x")
	for want, v := range map[string]value.Value{
		"persistence layer":            long,
		"format is prohibited":         value.OfObject("", value.ObjectInfo{TypeName: "java.lang.String", Format: value.FormatJava}),
		"Cannot find serializer":       value.OfObject("", value.ObjectInfo{TypeName: "java.lang.String"}),
		"no 'objectTypeName' provided": value.OfObject("{}", value.ObjectInfo{Format: value.FormatJSON}),
		"non-transient variable":       value.OfInteger(2).WithTransient(true),
	} {
		r := newRig(t, ends, external("work"), path("start work end"))
		p := r.start(number("v", 1))
		r.wantError(r.Complete(r.clock, r.fetch("work"), worker, Vars{{"v", v}}, nil), want)
		r.wantVariables(p.Variables(), "v=1")
	}
	r := newRig(t, ends, external("work"), path("start work end"))
	r.wantError(r.ModifyVariables(r.clock, r.start().ID.String(), false, Vars{{"v", long}}, nil), "Variable value is too long")
}

func TestTransientVariableShowsOnlyInTheAnswer(t *testing.T) {
	r := newRig(t, ends, external("work"), path("start work end"))
	p := r.start(number("kept", 1), Var{"passing", value.OfInteger(2).WithTransient(true)})
	r.wantVariables(r.ResultVariables(p), "kept=1 passing=2")
	r.wantVariables(p.Variables(), "kept=1")
	if history := p.HistoricVariables(); len(history) != 1 {
		t.Errorf("the history has %d variables, want 1", len(history))
	}
}

func TestTokenThatWaitsForItsLastJobCountsAsEndedInTheAnswer(t *testing.T) {
	r := newRig(t, `<startEvent id="start"/><task id="last" c:asyncAfter="true"/>`, path("start last"))
	if p := r.start(); !r.ResultEnded(p.Root) || p.Ended() {
		t.Errorf("ended in the answer: %t, in fact: %t", r.ResultEnded(p.Root), p.Ended())
	}
}

func TestFailedStartTimerNamesNoActivity(t *testing.T) {
	r := newRig(t, `<startEvent id="start">`+after("PT1H")+`</startEvent><serviceTask id="work" c:expression="${missing}"/>`, path("start work"))
	r.wantError(r.runJob(), "missing")
	if job := r.NextJob(); job.FailedActivity != nil || job.Retries != 2 {
		t.Errorf("the job failed at %v and has %d retries", job.FailedActivity, job.Retries)
	}
}

func TestAsynchronousSignalLeavesAJobWithoutADefinition(t *testing.T) {
	r := deployRig(t,
		processXML("p", `<startEvent id="start"/><endEvent id="end"><signalEventDefinition signalRef="s" c:async="true"/></endEvent>`, path("start end")),
		processXML("q", `<startEvent id="onSignal"><signalEventDefinition signalRef="s"/></startEvent>`, external("begun"), path("onSignal begun")))
	r.start()
	if r.wantWaiting(""); r.NextJob().DefinitionID != 0 {
		t.Error("the job has a definition")
	}
	r.ok(r.runJob())
	r.wantWaiting("begun")
}

func TestUserTaskIsClaimedOnce(t *testing.T) {
	r := newRig(t, ends, path("start ask end"), `<userTask id="ask" name="Ask ${n}"><extensionElements>
		<c:taskListener event="assignment" expression="${task.setVariable('who', task.assignee)}"/></extensionElements></userTask>`)
	p := r.start(number("n", 1))
	task := p.UserTasks()[0]
	r.ok(r.ClaimUserTask(r.clock, task.ID.String(), new("ada")))
	r.wantError(r.ClaimUserTask(r.clock, task.ID.String(), new("bob")), "already claimed")
	r.ok(r.CompleteUserTask(r.clock, task.ID.String(), nil))
	if r.wantVariables(p.Variables(), "n=1 who=ada"); *task.Name != "Ask 1" || *p.Activities()[1].Extras().Assignee != "ada" {
		t.Errorf("the task is %q, done by %q", *task.Name, *p.Activities()[1].Extras().Assignee)
	}
}

func TestTreeShowsScopesAndTokensBetweenActivities(t *testing.T) {
	r := newRig(t, ends, path("start sub end"), `<subProcess id="sub"><startEvent id="in"/><task id="later" c:asyncBefore="true"/>`+
		external("work")+path("in work")+path("in later")+`</subProcess>`)
	sub := r.start().Tree().Children[0]
	if sub.Activity.ID != "sub" || sub.Children[0].Activity.ID != "work" || sub.Transitions[0].Activity.ID != "later" {
		t.Errorf("%s holds %s and %s", sub.Activity, sub.Children[0].Activity, sub.Transitions[0].Activity)
	}
}

func TestIDRoundTrip(t *testing.T) {
	if id := ID(0xabcdef012); ParseID(id.String()) != id {
		t.Errorf("%s reads back as %s", id, ParseID(id.String()))
	}
	for _, text := range []string{"", "1", strings.ToUpper(ID(0xa).String()), ID(1).String() + "0"} {
		if id := ParseID(text); id != 0 {
			t.Errorf("%q reads as %s", text, id)
		}
	}
}

func TestJSONThatWasPassedOnIsRespeltOnlyInTheAnswer(t *testing.T) {
	r := deployRig(t, callerWithAllVariables()...)
	p := r.start(Var{"list", value.OfJSON("[1, 2]")})
	if answered, stored := r.ResultVariables(p)[0].Value.Text(), p.Variables()[0].Value.Text(); answered != "[1,2]" || stored != "[1, 2]" {
		t.Errorf("answered %s, stored %s", answered, stored)
	}
}

func TestSuspendedStartTimerIsNotDue(t *testing.T) {
	r := newRig(t, `<startEvent id="start">`+after("PT1H")+`</startEvent>`)
	for _, suspended := range []bool{true, false} {
		if r.ok(r.SuspendStartTimer(r.clock, r.LatestDefinition("p", ""), suspended)); (r.NextJob() == nil) != suspended {
			t.Errorf("suspended: %t; next job: %v", suspended, r.NextJob())
		}
	}
}

func TestSequentialLoopReadsItsCollectionAnewForEachInstance(t *testing.T) {
	r := newRig(t, ends, path("start work end"),
		external("work", `<multiInstanceLoopCharacteristics isSequential="true" c:collection="items" c:elementVariable="item"/>`))
	items, err := value.FromJSON([]byte(`["x", "y"]`))
	r.ok(err)
	r.start(Var{"items", items})
	id := r.fetch("work")
	r.wantError(r.Complete(r.clock, id, worker, Vars{number("items", 1)}, nil), "cannot be cast to class java.util.Collection")
	r.ok(r.Complete(r.clock, id, worker, Vars{{Name: "items"}}, nil))
	r.wantWaiting("work")
}

func TestObjectIsReadAnewUnderTheTypeNameThatItWasStoredWith(t *testing.T) {
	r := deployRig(t, callerWithAllVariables()...)
	p := r.start(Var{"list", value.OfObject(`["a",1]`, value.ObjectInfo{TypeName: "java.util.ArrayList", Format: value.FormatJSON})})
	r.complete("work")
	if got := p.Variables()[0].Value.Text(); got != `["a","1"]` {
		t.Errorf("the list came back as %s", got)
	}
}
