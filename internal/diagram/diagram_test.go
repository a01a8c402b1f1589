package diagram_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/diagram"
)

type svg struct {
	ViewBox string  `xml:"viewBox,attr"`
	Groups  []group `xml:"g"`
}

type group struct {
	ID    string   `xml:"data-id,attr"`
	Texts []string `xml:"foreignObject>div"`
	Rects []struct {
		X      float64 `xml:"x,attr"`
		Y      float64 `xml:"y,attr"`
		Width  float64 `xml:"width,attr"`
		Height float64 `xml:"height,attr"`
	} `xml:"rect"`
	Inner string `xml:",innerxml"`
}

func read(t testing.TB, text []byte) *bpmn.Model {
	t.Helper()
	model, err := bpmn.Read("model.bpmn", text)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func symbols(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/symbols.bpmn")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func parse(t *testing.T, drawing diagram.Drawing) (parsed svg) {
	t.Helper()
	if err := xml.Unmarshal([]byte(drawing.SVG), &parsed); err != nil {
		t.Fatalf("drawing %s is not well-formed: %v", drawing.ID, err)
	}
	return parsed
}

func (s svg) index(id string) int {
	return slices.IndexFunc(s.Groups, func(g group) bool { return g.ID == id })
}

func TestShapesKeepTheirCoordinates(t *testing.T) {
	top := parse(t, diagram.Draw(read(t, symbols(t)))[0])
	if got := fmt.Sprint(top.Groups[top.index("userTask")].Rects); got != "[{350 210 100 80}]" {
		t.Errorf("the user task is at %s", got)
	}
	if want := "-24 -24 1198 708"; top.ViewBox != want {
		t.Errorf("the view box is %q, want %q", top.ViewBox, want)
	}
}

func TestEachSymbolLooksDifferent(t *testing.T) {
	position := regexp.MustCompile(`(?s)<foreignObject.*</foreignObject>|translate\([^)]*\)| c?[xy]="[^"]*"| points="[^"]*"|"body" d="[^"]*"`)
	seen := map[string]string{}
	for _, g := range parse(t, diagram.Draw(read(t, symbols(t)))[0]).Groups {
		look := position.ReplaceAllString(g.Inner, "")
		if twin, ok := seen[look]; ok {
			t.Errorf("%s looks like %s", g.ID, twin)
		}
		seen[look] = g.ID
	}
	if len(seen) != 47 {
		t.Errorf("%d symbols were drawn, want 47", len(seen))
	}
}

func TestContainersLieBeneathTheirContents(t *testing.T) {
	top := parse(t, diagram.Draw(read(t, symbols(t)))[0])
	for _, pair := range [][2]string{{"pool", "work"}, {"onEvent", "inner"}, {"call", "boundary"}} {
		if top.index(pair[0]) > top.index(pair[1]) {
			t.Errorf("%s covers %s", pair[0], pair[1])
		}
	}
}

func TestHiddenContentsMoveToTheirOwnPlane(t *testing.T) {
	drawings := diagram.Draw(read(t, symbols(t)))
	if len(drawings) != 2 || drawings[1].ID != "collapsed" || drawings[1].Title != "Collapsed" {
		t.Fatalf("got %d drawings, the last of %q", len(drawings), drawings[len(drawings)-1].ID)
	}
	if parse(t, drawings[0]).index("hidden") >= 0 || parse(t, drawings[1]).index("hidden") < 0 {
		t.Error("the collapsed subprocess's start event is not on its own plane alone")
	}
}

func TestNamesAndIDsStayText(t *testing.T) {
	text := strings.NewReplacer(
		`name="userTask"`, `name="&lt;/div>&lt;script>alert(1)&lt;/script> &amp;amp;"`,
		`"userTask"`, `"x&quot; onclick=&quot;alert(1)"`,
	).Replace(string(symbols(t)))
	top := parse(t, diagram.Draw(read(t, []byte(text)))[0])
	i := top.index(`x" onclick="alert(1)`)
	if want := []string{"</div><script>alert(1)</script> &amp;"}; i < 0 || !slices.Equal(top.Groups[i].Texts, want) {
		t.Errorf("no group has the id and the name %q", want)
	}
}

var drawingPart = regexp.MustCompile(`(?s)<\w+:BPMNDiagram.*</\w+:BPMNDiagram>`)

const undrawn = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p" isExecutable="true">
	<startEvent id="start"/><exclusiveGateway id="choice"/><userTask id="a"/><endEvent id="end"/>
	<userTask id="b"><multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics></userTask>
	<boundaryEvent id="undo" attachedToRef="b"><compensateEventDefinition/></boundaryEvent>
	<userTask id="handler" isForCompensation="true"/><association sourceRef="undo" targetRef="handler"/>
	<boundaryEvent id="failed" attachedToRef="a"><errorEventDefinition/></boundaryEvent>
	<subProcess id="sub"><startEvent id="inner"/></subProcess>
	<sequenceFlow id="f1" sourceRef="start" targetRef="choice"/><sequenceFlow id="f2" sourceRef="choice" targetRef="a"/>
	<sequenceFlow id="f3" sourceRef="choice" targetRef="b"/><sequenceFlow id="f4" sourceRef="failed" targetRef="choice"/>
	<sequenceFlow id="f5" sourceRef="a" targetRef="sub"/><sequenceFlow id="f6" sourceRef="sub" targetRef="end"/>
	<sequenceFlow id="f7" sourceRef="b" targetRef="end"/>
</process></definitions>`

func TestAModelWithoutADiagramIsLaidOut(t *testing.T) {
	model := read(t, []byte(undrawn))
	checkAllIsDrawn(t, model)
	top := parse(t, diagram.Draw(model)[0])
	a, b, sub := top.Groups[top.index("a")].Rects[0], top.Groups[top.index("b")].Rects[0], top.Groups[top.index("sub")].Rects[0]
	if a.X != b.X || a.Y+a.Height >= b.Y || sub.X <= a.X+a.Width || sub.Y != a.Y {
		t.Errorf("branches should lie below each other, and steps side by side: a %v, b %v, sub %v", a, b, sub)
	}
}

func TestRealModelsAreDrawnWhole(t *testing.T) {
	for _, file := range realModels(t) {
		t.Run(file.Path, func(t *testing.T) {
			checkAllIsDrawn(t, read(t, file.Data))
			checkAllIsDrawn(t, read(t, drawingPart.ReplaceAll(file.Data, nil)))
		})
	}
}

func checkAllIsDrawn(t *testing.T, model *bpmn.Model) {
	t.Helper()
	times := map[string]int{}
	for _, drawing := range diagram.Draw(model) {
		for _, g := range parse(t, drawing).Groups {
			times[g.ID]++
		}
	}
	for _, process := range model.Processes {
		var ids []string
		for _, e := range process.Elements[1:] {
			ids = append(ids, e.Inner().ID)
		}
		for _, flow := range process.Flows {
			ids = append(ids, flow.ID)
		}
		for _, id := range ids {
			if times[id] != 1 {
				t.Errorf("%s is drawn %d times", id, times[id])
			}
		}
	}
}

func realModels(t testing.TB) []bpmnfile.File {
	t.Helper()
	dir := os.Getenv("TASKRIG_MODELS")
	if dir == "" {
		t.Skip("TASKRIG_MODELS names no directory of models")
	}
	files, err := bpmnfile.Find(nil, dir)
	if err != nil {
		t.Fatal(err)
	}
	return files
}
