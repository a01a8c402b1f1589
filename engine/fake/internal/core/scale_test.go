package core

import (
	"fmt"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/internal/value"
)

// BenchmarkScale runs jobs of n parts. The time for one part must not grow with n.
func BenchmarkScale(b *testing.B) {
	for _, job := range scaleJobs() {
		resources := []Resource{{Program: compile(b, job.processes...)}}
		for _, n := range []int{1_000, 10_000} {
			b.Run(fmt.Sprintf("%s/n=%d", job.name, n), func(b *testing.B) {
				for b.Loop() {
					r := &rig{Engine: New(Config{}), t: b, clock: epoch}
					_, err := r.Deploy(epoch, DeployRequest{Resources: resources})
					r.ok(err)
					job.run(r, n)
					r.wantWaiting("")
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(n*b.N), "ns/part")
			})
		}
	}
}

type scaleJob struct {
	name      string
	processes []string
	run       func(r *rig, n int)
}

func scaleJobs() []scaleJob {
	each := func(sequential bool) string {
		return fmt.Sprintf(`<multiInstanceLoopCharacteristics isSequential="%t" c:collection="items" c:elementVariable="item"/>`, sequential)
	}
	around := func(parts ...string) []string {
		return []string{processXML("p", append([]string{ends, path("start work end")}, parts...)...)}
	}
	loop := func(topics ...string) func(*rig, int) {
		return func(r *rig, n int) {
			items, err := value.FromJSON([]byte("[" + strings.Repeat(`"x",`, n-1) + `"x"]`))
			r.ok(err)
			r.start(Var{"items", items})
			for _, topic := range topics {
				r.ok(drain(r.Engine, topic, n))
			}
		}
	}
	book, link := undoable("book")
	return []scaleJob{
		{"parallel", around(external("work", each(false))), loop("work")},
		{"sequential", around(external("work", each(true))), loop("work")},
		{"calls", []string{callerAndCallee()[1], processXML("p", ends, path("start call end"),
			`<callActivity id="call" calledElement="q">`+each(false)+`</callActivity>`)}, loop("work")},
		{"conditional", around(external("work", each(false)), `<boundaryEvent id="never" attachedToRef="work">
			<conditionalEventDefinition><condition>${false}</condition></conditionalEventDefinition></boundaryEvent>`), loop("work")},
		{"compensation", []string{processXML("p", ends, path("start sub undo end"),
			`<subProcess id="sub">`+each(false)+`<startEvent id="in"/>`+book+path("in book")+link+`</subProcess>
			<intermediateThrowEvent id="undo"><compensateEventDefinition/></intermediateThrowEvent>`)}, loop("book", "unbook")},
		{"messages", around(`<receiveTask id="work" messageRef="m"/>`), correlateEach(func(key string) Message { return Message{BusinessKey: &key} })},
		{"correlation keys", around(`<receiveTask id="work" messageRef="m"/>`), correlateEach(func(key string) Message {
			return Message{Keys: Vars{{"key", value.OfString(key)}}}
		})},
		{"timers", around(`<intermediateCatchEvent id="work">` + after("PT1H") + `</intermediateCatchEvent>`), func(r *rig, n int) {
			for range n {
				r.start()
			}
			for range n {
				r.ok(r.runJob())
			}
		}},
		{"variables", callerWithAllVariables(), func(r *rig, n int) {
			vars := make(Vars, n)
			for i := range vars {
				vars[i] = number(fmt.Sprint("v", i), 1)
			}
			r.start(vars...)
			r.complete("work", vars...)
		}},
	}
}

func callerWithAllVariables() []string {
	return []string{callerAndCallee()[1], processXML("p", ends, path("start call end"), `<callActivity id="call" calledElement="q">
		<extensionElements><c:in variables="all"/><c:out variables="all"/></extensionElements></callActivity>`)}
}

func correlateEach(message func(key string) Message) func(*rig, int) {
	return func(r *rig, n int) {
		for i := range n {
			key := fmt.Sprint(i)
			_, err := r.Start(epoch, r.LatestDefinition("p", ""), StartRequest{BusinessKey: &key, Variables: Vars{{"key", value.OfString(key)}}})
			r.ok(err)
		}
		for i := range n {
			m := message(fmt.Sprint(n - 1 - i))
			m.Name = new("m")
			_, err := r.Correlate(epoch, m)
			r.ok(err)
		}
	}
}
