package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// sketch builds a process from flows such as "a>b". An id's first letter gives
// its kind: x, p and i are exclusive, parallel and inclusive gateways, and m is
// a multi-instance task.
func sketch(t *testing.T, flows string) *bpmn.Process {
	t.Helper()
	tags := map[byte]string{'x': "exclusiveGateway", 'p': "parallelGateway", 'i': "inclusiveGateway"}
	var body strings.Builder
	declared := map[string]bool{}
	for flow := range strings.FieldsSeq(flows) {
		source, target, _ := strings.Cut(strings.TrimSuffix(flow, "'"), ">")
		for _, id := range []string{source, target} {
			switch {
			case declared[id]:
			case tags[id[0]] != "":
				fmt.Fprintf(&body, `<%s id=%q/>`, tags[id[0]], id)
			case id[0] == 'm':
				fmt.Fprintf(&body, `<task id=%q><multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics></task>`, id)
			default:
				fmt.Fprintf(&body, `<task id=%q/>`, id)
			}
			declared[id] = true
		}
		condition := ""
		if source[0] == 'x' || source[0] == 'i' {
			condition = "<conditionExpression>${c}</conditionExpression>"
		}
		fmt.Fprintf(&body, `<sequenceFlow id=%q sourceRef=%q targetRef=%q>%s</sequenceFlow>`, flow, source, target, condition)
	}
	model, err := bpmn.Read("sketch", []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="sketch" isExecutable="true">`+
		body.String()+`</process></definitions>`))
	if err != nil {
		t.Fatal(err)
	}
	return model.Processes[0]
}

// path reads visits such as "a b? c!": b still waits, and c was cancelled.
func path(text string) (visits []Visit) {
	for word := range strings.FieldsSeq(text) {
		visits = append(visits, Visit{Element: strings.TrimRight(word, "?!"), Ended: !strings.HasSuffix(word, "?"), Canceled: strings.HasSuffix(word, "!")})
	}
	return visits
}

func TestFlowsAreInferredFromThePath(t *testing.T) {
	for _, c := range []struct{ name, flows, path, want string }{
		{"a sequence", "a>b b>c", "a b?", "a>b"},
		{"a bypass not taken", "x>a x>c a>c", "x a c", "x>a a>c"},
		{"a bypass taken", "x>a x>c a>c", "x c", "x>c"},
		{"a loop not taken", "s>a a>x x>a x>e", "s a x e", "s>a a>x x>e"},
		{"a loop taken", "s>a a>x x>a x>e", "s a x a x e", "s>a a>x x>a x>e"},
		{"a cancelled task", "p>a p>b a>c b>c", "p a! b c", "p>a p>b b>c"},
		{"a start in the middle", "a>b b>c", "b c", "b>c"},
		{"a parallel join", "p>a p>b a>p2 b>p2 p2>e", "p a b p2 p2 e", "p>a p>b a>p2 b>p2 p2>e"},
		{"an inclusive bypass not taken", "i>a i>p2 a>p2", "i a p2", "i>a a>p2"},
		{"an inclusive bypass taken too", "i>a i>p2 a>p2", "i a p2 p2", "i>a i>p2 a>p2"},
		{"interleaved gateways", "x1>c x1>a x2>c x2>b", "x1 x2 c b", "x1>c x2>b"},
		{"twin flows", "x>a x>a' x>b", "x a", "x>a x>a'"},
		{"a multi-instance task", "a>m m>b", "a m#multiInstanceBody m m b", "a>m m>b"},
		{"an unknown element", "a>b", "gone a b", "a>b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.Join(flowsTaken(sketch(t, c.flows), path(c.path)), " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
