package bpmn_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmn/bpmntest"
	"github.com/taskrig/taskrig/internal/juel"
)

var withJUEL = bpmn.Options{CheckExpression: func(e *bpmn.Expr) error {
	_, err := juel.Compile(e.Text)
	return err
}}

func process(t *testing.T, content string) *bpmn.Process {
	t.Helper()
	m, err := bpmn.Parse("model.bpmn", bpmntest.Model(content), withJUEL)
	if err != nil {
		t.Fatal(err)
	}
	return m.Process("p")
}

func refusal(t *testing.T, xml []byte) *bpmn.Refusal {
	t.Helper()
	_, err := bpmn.Parse("model.bpmn", xml, withJUEL)
	r, ok := errors.AsType[*bpmn.Refusal](err)
	if !ok {
		t.Fatalf("got %v, want a refusal", err)
	}
	return r
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestParseAnswersAsCamundaDid(t *testing.T) {
	for _, c := range bpmntest.Cases() {
		t.Run(c.Name, func(t *testing.T) {
			if c.Refusal == "" {
				if _, err := bpmn.Parse(bpmntest.Resource, c.Model, withJUEL); err != nil {
					t.Fatal(err)
				}
				return
			}
			r := refusal(t, c.Model)
			equal(t, "message", r.Message, c.Refusal)
			for _, p := range r.All() {
				if p.At.Line < 2 {
					t.Errorf("%q is placed on line %d", p.Message, p.At.Line)
				}
			}
			if _, err := bpmn.Read(bpmntest.Resource, c.Model); (err != nil) != (r.Kind == bpmn.Malformed) {
				t.Errorf("Read: %v; it must fail only on what is not XML", err)
			}
		})
	}
}

func TestRefusalNamesWhatCamundaHoldsBack(t *testing.T) {
	r := refusal(t, bpmntest.Model(`<startEvent id="s"/>
		<exclusiveGateway id="w"/>
		<serviceTask id="a" camunda:type="external"/>
		<receiveTask id="b" messageRef="gone"/>`))
	equal(t, "errors", r.Errors, []bpmn.Problem{
		{
			Message: "External tasks must specify a 'topic' attribute in the camunda namespace",
			Line:    5, Column: 48, Element: "a", ElementIDs: []string{"a"}, At: bpmn.Ref{ID: "a", Line: 5},
		},
		{
			Message: "Invalid 'messageRef': no message with id 'gone' found.",
			Line:    6, Column: 42, Element: "b", ElementIDs: []string{"b", "b"}, At: bpmn.Ref{ID: "b", Line: 6},
		},
	})
	equal(t, "text", r.Error(), `Camunda refuses to deploy model.bpmn:
model.bpmn:4: w: Exclusive Gateway 'w' has no outgoing sequence flows.
model.bpmn:5: a: External tasks must specify a 'topic' attribute in the camunda namespace
model.bpmn:6: b: Invalid 'messageRef': no message with id 'gone' found.`)
}

func TestHistoryTimeToLive(t *testing.T) {
	with := func(text string) []byte {
		return bytes.Replace(bpmntest.Model(`<startEvent id="s"/>`), []byte(`"30"`), []byte(`"`+text+`"`), 1)
	}
	for text, want := range map[string]int{"0": 0, "5": 5, "P180D": 180} {
		m, err := bpmn.Parse("model.bpmn", with(text), withJUEL)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, text, *m.Processes[0].HistoryTimeToLive, want)
	}
	for text, want := range map[string]string{"": "ENGINE-12018", "P1M": `For input string: "P1M"`, "-1": "negative value"} {
		if got := refusal(t, with(text)).Message; !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestNamespacesOfForksAndOtherPrefixes(t *testing.T) {
	for _, uri := range []string{"http://operaton.org/schema/1.0/bpmn", "http://fluxnova.finos.org/schema/1.0/bpmn", "http://activiti.org/bpmn"} {
		xml := string(bpmntest.Model(`<startEvent id="s"/><serviceTask id="t" camunda:type="external" camunda:topic="mail"/>`))
		xml = strings.NewReplacer(bpmn.CamundaNamespace, uri, "camunda", "fork").Replace(xml)
		m, err := bpmn.Parse("model.bpmn", []byte(xml), withJUEL)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, uri, m.Process("p").Element("t").External().Topic.Text, "mail")
	}
}

func TestLimits(t *testing.T) {
	for want, content := range map[string]string{
		"limit of 256.":    strings.Repeat("<subProcess>", 300),
		"limit of 16 MiB.": strings.Repeat(" ", 16<<20),
	} {
		if r := refusal(t, bpmntest.Model(content)); r.Kind != bpmn.Malformed || !strings.HasSuffix(r.Message, want) {
			t.Errorf("got %s, want %s", r.Message, want)
		}
	}
	equal(t, "errors", len(refusal(t, bpmntest.Model(strings.Repeat("<serviceTask/>", 3000))).All()), 1000)
}

func FuzzParse(f *testing.F) {
	for _, c := range bpmntest.Cases() {
		f.Add(c.Model)
	}
	f.Add([]byte(drawn))
	f.Fuzz(func(t *testing.T, xml []byte) {
		m, err := bpmn.Parse("model.bpmn", xml, withJUEL)
		if r, refused := errors.AsType[*bpmn.Refusal](err); refused {
			if len(r.Errors) == 0 || r.Message == "" {
				t.Fatalf("a refusal without a reason: %#v", r)
			}
			if m = r.Model; m == nil {
				return
			}
		}
		for _, p := range m.Processes {
			for i, e := range p.Elements {
				if e.Index != i || e.Inner().Outer() != e.Outer() && e.Kind != bpmn.MultiInstanceBody {
					t.Fatalf("%s is out of place", e.ID)
				}
				e.ErrorCatchers()
			}
		}
	})
}

// chain returns a process of n external tasks in a row, each with a boundary event.
func chain(n int) []byte {
	var content strings.Builder
	content.WriteString(`<startEvent id="t0"/>`)
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&content, `
			<sequenceFlow id="f%[1]d" sourceRef="t%[2]d" targetRef="t%[1]d"/>
			<serviceTask id="t%[1]d" name="Task" camunda:type="external" camunda:topic="topic"><incoming>f%[1]d</incoming></serviceTask>
			<boundaryEvent id="b%[1]d" attachedToRef="t%[1]d"><errorEventDefinition errorRef="e1"/></boundaryEvent>`, i, i-1)
	}
	return bpmntest.Model(content.String())
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{3, 100, 10000} {
		b.Run(fmt.Sprint("tasks=", n), func(b *testing.B) {
			xml := chain(n)
			b.SetBytes(int64(len(xml)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := bpmn.Parse("model.bpmn", xml, bpmn.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
