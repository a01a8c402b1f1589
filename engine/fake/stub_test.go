package fake_test

import (
	"errors"
	"testing"

	"github.com/taskrig/taskrig/engine/fake"
)

const charge = `<serviceTask id="Charge" name="Charge it" camunda:class="a.Charge"/>`

func TestAStubIsFoundByAnyOfItsNames(t *testing.T) {
	for _, name := range []string{"Charge", "Charge it", "a.Charge"} {
		r := newRig(t, []string{charge})
		r.Stub(name, func(call *fake.Call) error {
			call.Set("seen", []string{call.ElementID, call.Implementation, call.BusinessKey, call.ProcessInstanceID})
			return nil
		})
		id := r.start("", "key")
		r.equal(name, r.column("/history/variable-instance?variableName=seen", "value"), "[Charge a.Charge key "+id+"]")
	}
}

func TestAListenersOwnStubGoesBeforeItsElements(t *testing.T) {
	r := newRig(t, []string{`<serviceTask id="Charge" camunda:expression="${bank.charge()}" camunda:resultVariable="receipt"><extensionElements>
		<camunda:executionListener event="end" class="a.Audit"/></extensionElements></serviceTask>`})
	r.Stub("Charge", func(call *fake.Call) error { call.Return(7); return nil })
	r.Stub("a.Audit", func(call *fake.Call) error { call.Set("audited", call.Event); return nil })
	r.start("t", "")
	r.equal("variables", r.column("/history/variable-instance?sortBy=variableName&sortOrder=asc", "value"), "end 7 t")
}

func TestABeansPropertyNeedsAStubOfTheBeansName(t *testing.T) {
	r := newRig(t, []string{`<serviceTask id="Work" camunda:type="external" camunda:topic="${settings.topic}"/>`})
	mail := func(call *fake.Call) error { call.Return("mail"); return nil }
	r.Stub("Work", mail)
	_, body := r.try("POST /process-definition/key/p/start", "{}")
	r.contains("with the element's stub", body, "Cannot resolve identifier 'settings'")
	r.Stub("settings", mail)
	r.start("", "")
	r.equal("the topic", r.column("/external-task", "topicName"), "mail")
}

func TestAStubThatFailsRollsBack(t *testing.T) {
	for want, stub := range map[string]func(*fake.Call) error{
		"no funds":                        func(*fake.Call) error { return errors.New("no funds") },
		"panicked: oops":                  func(*fake.Call) error { panic("oops") },
		`cannot set the variable \"c\"`:   func(call *fake.Call) error { call.Set("c", make(chan int)); return nil },
		`with Stub(\"Charge\", func(call`: nil,
	} {
		r := newRig(t, []string{charge})
		r.Stub("Charge", stub)
		status, body := r.try("POST /process-definition/key/p/start", "{}")
		r.equal("status", status, 500)
		r.contains("the answer", body, want)
		r.equal("instances", r.column("/history/process-instance", "id"), "")
	}
}
