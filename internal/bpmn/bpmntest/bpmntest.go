// Package bpmntest holds small models for tests, with real Camunda's answers to them.
package bpmntest

import (
	_ "embed"
	"strings"
)

// Model returns a file with the executable process "p". Its content starts on line 3.
// The messages m and nameless, the signal g, the errors e1, e2, codeless and
// blank, and the escalations x1 and xless are defined.
func Model(content string) []byte {
	return []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn"` +
		` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" targetNamespace="urn:test">` +
		`<message id="m" name="paid"/><message id="nameless"/><signal id="g" name="alarm"/>` +
		`<error id="e1" errorCode="one"/><error id="e2" errorCode="two"/><error id="codeless"/><error id="blank" errorCode=""/>` +
		`<escalation id="x1" escalationCode="late"/><escalation id="xless"/>` + "\n" +
		`<process id="p" isExecutable="true" camunda:historyTimeToLive="30">` + "\n" + content + "\n</process></definitions>")
}

// Resource is the name under which the cases were deployed.
const Resource = "model.bpmn"

// A Case is a model, and the message with which Camunda 7.24 refuses it, or "" if it deploys.
type Case struct {
	Name    string
	Model   []byte
	Refusal string
}

//go:embed cases.txt
var cases string

// Cases returns the recorded cases. The test in e2e/deployment checks them against a real engine.
func Cases() []Case {
	var all []Case
	for _, text := range strings.Split("\n"+strings.ReplaceAll(cases, "\r\n", "\n"), "\n== ")[1:] {
		name, text, _ := strings.Cut(text, "\n")
		content, refusal, _ := strings.Cut(text, "\n-- refused\n")
		all = append(all, Case{name, Model(strings.TrimSpace(content)), strings.TrimSpace(refusal)})
	}
	return all
}
