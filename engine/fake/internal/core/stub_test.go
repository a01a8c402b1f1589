package core

import (
	"errors"
	"testing"

	"github.com/taskrig/taskrig/internal/value"
)

var foreignTasks = map[NeedKind]string{
	Delegate:      `<serviceTask id="work" c:class="org.example.Work"/>`,
	Bean:          `<serviceTask id="work" c:expression="${bean.work()}"/>`,
	Script:        `<scriptTask id="work" scriptFormat="groovy"><script>work()</script></scriptTask>`,
	Decision:      `<businessRuleTask id="work" c:decisionRef="rules"/>`,
	CalledProcess: `<callActivity id="work" calledElement="elsewhere"/>`,
	Listener:      `<task id="work"><extensionElements><c:executionListener event="start" class="org.example.Work"/></extensionElements></task>`,
	Connector: `<serviceTask id="work"><extensionElements><c:connector><c:connectorId>http-connector</c:connectorId></c:connector>
		</extensionElements></serviceTask>`,
}

func TestStubs(t *testing.T) {
	for kind, task := range foreignTasks {
		t.Run(string(kind), func(t *testing.T) {
			r := newRig(t, ends, task, path("start work end"),
				`<boundaryEvent id="caught" attachedToRef="work"><errorEventDefinition errorRef="oops"/></boundaryEvent>`)
			_, err := r.tryStart()
			if need := asError(err).Missing; need == nil || need.Kind != kind || need.ElementID != "work" {
				t.Fatalf("without a stub, %q is missing %+v", err, need)
			}

			var outcome error
			r.config.FindStub = func(Need) Stub {
				return func(call *StubCall) error {
					call.Set("seen", call.Variables()[0].Value)
					return outcome
				}
			}
			r.wantVariables(r.start(number("n", 1)).Variables(), "n=1 seen=1")
			outcome = &BPMNError{Code: "oops"}
			r.wantHistory(r.start(number("n", 1)), "start work! caught")
			outcome = errors.New("broken")
			_, err = r.tryStart(number("n", 1))
			r.wantError(err, "broken")
		})
	}
}

func TestStubGivesTheResultOfABean(t *testing.T) {
	r := newRig(t, ends, `<serviceTask id="work" c:expression="${bean.work()}" c:resultVariable="result"/>`, path("start work end"))
	r.config.FindStub = func(Need) Stub {
		return func(call *StubCall) error {
			call.Return(value.OfString(call.Implementation))
			return nil
		}
	}
	r.wantVariables(r.start().Variables(), "result=bean")
}

func TestStubStandsInForAnExpressionThatTheFakeCannotRun(t *testing.T) {
	r := newRig(t, ends, `<serviceTask id="work" c:expression="${execution.processEngineServices}"/>`, path("start work end"))
	if _, err := r.tryStart(); err == nil || !asError(err).Unsupported || asError(err).Missing == nil {
		t.Fatalf("without a stub the error is %#v", err)
	}
	r.config.FindStub = func(Need) Stub { return func(*StubCall) error { return nil } }
	r.wantHistory(r.start(), "start work end")
}

func TestPanicInAStubRollsBackAndGoesOn(t *testing.T) {
	r := newRig(t, ends, foreignTasks[Delegate], path("start work end"))
	r.config.FindStub = func(Need) Stub { return func(*StubCall) error { panic("assertion") } }
	before := fingerprint(r.Engine)
	defer func() {
		if cause := recover(); cause != "assertion" || fingerprint(r.Engine) != before {
			t.Errorf("recovered %v; the engine is unchanged: %t", cause, fingerprint(r.Engine) == before)
		}
	}()
	r.start()
}
