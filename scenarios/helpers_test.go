package scenarios_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

var (
	mailModel  = scenarios.Deploy("testdata/mail.bpmn")
	orderModel = scenarios.Deploy("testdata/order.bpmn")
	onTheFake  = scenarios.On(nil)
	errDown    = errors.New("connection refused")
)

// A mailer is a test double with a fault point.
type mailer struct{ sent atomic.Int32 }

func (m *mailer) Send(ctx context.Context) error {
	if err := scenarios.FaultPoint(ctx, "smtp"); err != nil {
		return err
	}
	m.sent.Add(1)
	return nil
}

func (m *mailer) Handle(ctx context.Context, _ *worker.Task) error { return m.Send(ctx) }

func returning(err error) worker.Handler {
	return func(context.Context, *worker.Task) error { return err }
}

func writeMail(s *scenarios.Scenario) *scenarios.Instance {
	p := s.Start("mail", nil)
	p.CompleteUserTask("WriteMail", engine.Vars{"recipient": "ada@example.org"})
	return p
}

func payOrder(s *scenarios.Scenario) *scenarios.Instance {
	p := s.Message("ordered", nil)
	p.Message("paid", nil)
	return p
}

// bareWorker is a loop on the bare client, with a lock of one minute.
func bareWorker(s *scenarios.Scenario, handle func(context.Context, *engine.Client, engine.ExternalTask)) {
	s.Go(func(ctx context.Context) {
		client := s.Client()
		for ctx.Err() == nil {
			tasks, err := client.FetchAndLock(ctx, engine.Fetch{
				WorkerID: "bare", MaxTasks: 1, Wait: 30 * time.Minute,
				Topics: []engine.Topic{{Name: "send-mail", LockDuration: time.Minute}},
			})
			if err != nil {
				time.Sleep(time.Minute)
			}
			for _, task := range tasks {
				handle(ctx, client, task)
			}
		}
	})
}

// plainly reports a failure, with two retries a minute apart, or else completes.
func plainly(m *mailer) func(context.Context, *engine.Client, engine.ExternalTask) {
	return func(ctx context.Context, client *engine.Client, task engine.ExternalTask) {
		err := m.Send(ctx)
		if err == nil {
			_ = client.Complete(ctx, task.ID, engine.Completion{WorkerID: "bare"})
			return
		}
		retries := 2
		if task.Retries != nil {
			retries = *task.Retries - 1
		}
		_ = client.Fail(ctx, task.ID, engine.Failure{WorkerID: "bare", Message: err.Error(), Retries: retries, RetryTimeout: time.Minute})
	}
}

// definitions deploys the given children of a definitions element.
func definitions(content string) scenarios.Option {
	return scenarios.DeployFS(fstest.MapFS{"inline.bpmn": {Data: []byte(
		`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn" targetNamespace="x">` +
			content + `</definitions>`)}}, "inline.bpmn")
}

// process returns a process with a start event S, the elements, and flows written as "S>A>B B>C".
func process(id, elements, flows string) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<process id="%s" isExecutable="true">%s`, id, elements)
	for chain := range strings.FieldsSeq(flows) {
		ids := strings.Split(chain, ">")
		if !strings.Contains(b.String(), "<startEvent") {
			fmt.Fprintf(&b, `<startEvent id="%s"/>`, ids[0])
		}
		for i := range ids[1:] {
			fmt.Fprintf(&b, `<sequenceFlow id="%[1]s_%[2]s" sourceRef="%[1]s" targetRef="%[2]s"/>`, ids[i], ids[i+1])
		}
	}
	return b.String() + `</process>`
}

func external(id string) string {
	return fmt.Sprintf(`<serviceTask id="%s" camunda:type="external" camunda:topic="%s"/>`, id, strings.ToLower(id))
}

func catchAll(id, host string) string {
	return fmt.Sprintf(`<boundaryEvent id="%s" attachedToRef="%s"><errorEventDefinition/></boundaryEvent>`, id, host)
}

// A recorder stands in for a test that is meant to fail.
type recorder struct {
	mu       sync.Mutex
	failures []string
	logs     []string
	cleanups []func()
}

func (*recorder) Name() string       { return "TestMail/a_case" }
func (*recorder) Helper()            {}
func (r *recorder) Cleanup(f func()) { r.cleanups = append(r.cleanups, f) }
func (r *recorder) Failed() bool     { return r.failure() != "" }

func (r *recorder) Logf(format string, args ...any) {
	r.logs = append(r.logs, fmt.Sprintf(format, args...))
}

func (r *recorder) Errorf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func (r *recorder) failure() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.failures, "\n")
}

func (r *recorder) log() string { return strings.Join(r.logs, "\n") }

// record runs a test as package testing would.
func record(test func(t *recorder)) *recorder {
	r := new(recorder)
	run := func(f func()) {
		var wg sync.WaitGroup
		wg.Go(f)
		wg.Wait()
	}
	run(func() { test(r) })
	for _, cleanup := range slices.Backward(r.cleanups) {
		run(cleanup)
	}
	return r
}

// failureOf returns what a scenario fails with.
func failureOf(spec func(*scenarios.Scenario, Gomega), options ...scenarios.Option) string {
	return record(func(t *recorder) { spec(scenarios.New(t, options...), NewWithT(t)) }).failure()
}

func mustSay(t *testing.T, message string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Fatalf("the message lacks %q:\n%s", part, message)
		}
	}
}
