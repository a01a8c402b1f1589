package core

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/internal/value"
)

var (
	epoch  = TimeOf(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	worker = new("worker")
)

// definitions wraps processes and other root elements into a BPMN file.
func definitions(roots ...string) string {
	return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn"
		xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" targetNamespace="test">
		<message id="m" name="m"/><signal id="s" name="s"/><error id="oops" errorCode="oops"/><escalation id="up" escalationCode="up"/>` +
		strings.Join(roots, "\n") + `</definitions>`
}

func processXML(key string, parts ...string) string {
	return fmt.Sprintf(`<process id=%q isExecutable="true" c:historyTimeToLive="1">%s</process>`, key, strings.Join(parts, "\n"))
}

// path returns the flows that lead through the elements with the given ids.
func path(ids string) string {
	var xml strings.Builder
	steps := strings.Fields(ids)
	for i, target := range steps[1:] {
		fmt.Fprintf(&xml, `<sequenceFlow id="%[1]s-%[2]s" sourceRef=%[1]q targetRef=%[2]q/>`, steps[i], target)
	}
	return xml.String()
}

func flowIf(source, target, condition string) string {
	return fmt.Sprintf(`<sequenceFlow id="%[1]s-%[2]s" sourceRef=%[1]q targetRef=%[2]q>
		<conditionExpression xsi:type="tFormalExpression">%s</conditionExpression></sequenceFlow>`, source, target, condition)
}

// external returns an external task whose topic is its id.
func external(id string, content ...string) string {
	return fmt.Sprintf(`<serviceTask id=%[1]q c:type="external" c:topic=%[1]q>%s</serviceTask>`, id, strings.Join(content, ""))
}

const ends = `<startEvent id="start"/><endEvent id="end"/>`

// A rig is an engine with one deployed file, and shorthands for its commands.
type rig struct {
	*Engine
	t     testing.TB
	clock Time
}

// newRig deploys a process "p" made of parts.
func newRig(t testing.TB, parts ...string) *rig { return deployRig(t, processXML("p", parts...)) }

func deployRig(t testing.TB, processes ...string) *rig {
	r := &rig{Engine: New(Config{}), t: t, clock: epoch}
	for _, process := range processes { // each in a file of its own, as most teams keep them
		r.deploy(process)
	}
	return r
}

func compile(t testing.TB, processes ...string) *Program {
	t.Helper()
	program, err := Compile("test.bpmn", []byte(definitions(processes...)))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func (r *rig) deploy(processes ...string) *Deployment {
	r.t.Helper()
	deployment, err := r.Deploy(r.clock, DeployRequest{Resources: []Resource{{Name: "test.bpmn", Program: compile(r.t, processes...)}}})
	r.ok(err)
	return deployment
}

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) tryStart(vars ...Var) (*Instance, error) {
	return r.Start(r.clock, r.LatestDefinition("p", ""), StartRequest{Variables: vars})
}

func (r *rig) start(vars ...Var) *Instance {
	r.t.Helper()
	p, err := r.tryStart(vars...)
	r.ok(err)
	return p
}

// fetch locks the first available task of a topic for a minute, and returns its id.
func (r *rig) fetch(topic string) string {
	r.t.Helper()
	tasks, err := r.FetchAndLock(r.clock, Fetch{WorkerID: worker, MaxTasks: 1, Topics: []Topic{{Name: topic, LockDuration: 60_000}}}, nil)
	if r.ok(err); len(tasks) == 0 {
		r.t.Fatalf("no task of %q is available", topic)
	}
	return tasks[0].ID.String()
}

func (r *rig) complete(topic string, vars ...Var) {
	r.t.Helper()
	r.ok(r.Complete(r.clock, r.fetch(topic), worker, vars, nil))
}

// runJob moves the clock to the next job, and runs it.
func (r *rig) runJob() error {
	r.t.Helper()
	job := r.NextJob()
	if job == nil {
		r.t.Fatal("there is no job")
	}
	r.clock = max(r.clock, job.DueDate+1)
	return r.ExecuteJob(r.clock, job.ID.String())
}

// wantWaiting checks the activities at which the engine's tokens stand, in alphabetical order.
func (r *rig) wantWaiting(want string) {
	r.t.Helper()
	var ids []string
	for x := range r.Executions() {
		if x.at != nil && x.tokens == 0 && !x.remnant {
			ids = append(ids, x.at.ID)
		}
	}
	slices.Sort(ids)
	if got := strings.Join(ids, " "); got != want {
		r.t.Fatalf("waiting at %q, want %q", got, want)
	}
}

// wantHistory checks the activities that p has started. A cancelled one has a "!" after its id.
func (r *rig) wantHistory(p *Instance, want string) {
	r.t.Helper()
	var ids []string
	for _, run := range p.Activities() {
		if ids = append(ids, run.Activity.ID); run.Canceled {
			ids[len(ids)-1] += "!"
		}
	}
	if got := strings.Join(ids, " "); got != want {
		r.t.Fatalf("history is %q, want %q", got, want)
	}
}

func (r *rig) wantVariables(vars Vars, want string) {
	r.t.Helper()
	var pairs []string
	for _, v := range vars {
		object, err := v.Value.Java()
		r.ok(err)
		pairs = append(pairs, v.Name+"="+object.String())
	}
	slices.Sort(pairs)
	if got := strings.Join(pairs, " "); got != want {
		r.t.Fatalf("variables are %q, want %q", got, want)
	}
}

func (r *rig) wantError(err error, want string) {
	r.t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		r.t.Fatalf("error is %v, want one with %q", err, want)
	}
}

func number(name string, n int32) Var { return Var{name, value.OfInteger(n)} }
