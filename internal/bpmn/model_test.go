package bpmn_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/taskrig/taskrig/internal/bpmn"
)

func ids(elements []*bpmn.Element) []string {
	var ids []string
	for _, e := range elements {
		ids = append(ids, e.ID)
	}
	return ids
}

// same compares parts of a model by the text of their expressions, and not by their lines.
func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	places := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Line" || p.Last().String() == ".Index" }, cmp.Ignore())
	if diff := cmp.Diff(want, got, places); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func expr(text string) *bpmn.Expr { return &bpmn.Expr{Text: text} }

func text(source string) bpmn.Value { return bpmn.Value{Kind: bpmn.TextValue, Text: expr(source)} }

func TestExternalTask(t *testing.T) {
	task := process(t, `<startEvent id="s"/>
		<serviceTask id="t" name="Send
 mail&#10;now" camunda:type="external" camunda:topic="mail" camunda:taskPriority="5" camunda:asyncBefore="true">
			<extensionElements>
				<camunda:properties><camunda:property name="RETRY_CONFIG" value="R2/PT1M"/><camunda:property name="bare"/></camunda:properties>
				<camunda:failedJobRetryTimeCycle>R5/PT1M</camunda:failedJobRetryTimeCycle>
				<camunda:errorEventDefinition id="d" errorRef="e1" expression="${bad}"/>
				<camunda:inputOutput>
					<camunda:inputParameter name="empty"/>
					<camunda:inputParameter name="nested"><camunda:map><camunda:entry key="k">
						<camunda:list><camunda:value> ${a} </camunda:value></camunda:list>
					</camunda:entry></camunda:map></camunda:inputParameter>
					<camunda:outputParameter name="out"><camunda:script scriptFormat="groovy">a &lt; 1</camunda:script></camunda:outputParameter>
				</camunda:inputOutput>
			</extensionElements>
		</serviceTask>`).Element("t")

	equal(t, "name", task.Name, "Send  mail\nnow")
	equal(t, "line", task.Line, 4)
	equal(t, "flags", []bool{task.IsScope, task.AsyncBefore, task.AsyncAfter, task.Exclusive}, []bool{true, true, false, true})
	equal(t, "properties", task.Properties, []bpmn.Property{{Name: "RETRY_CONFIG", Value: "R2/PT1M", Line: 7}, {Name: "bare", NoValue: true, Line: 7}})
	same(t, "job retries", task.JobRetryCycle, expr("R5/PT1M"))
	same(t, "external", task.External(), &bpmn.External{
		HasTopic: true, Topic: expr("mail"), Priority: expr("5"), Errors: []bpmn.ErrorDefinition{{ID: "d", Code: "one", Expression: expr("${bad}")}},
	})
	same(t, "inputs", task.Inputs, []bpmn.Parameter{{Name: "empty"}, {Name: "nested", Value: bpmn.Value{
		Kind: bpmn.MapValue, Map: []bpmn.Entry{{Key: expr("k"), Value: bpmn.Value{Kind: bpmn.ListValue, List: []bpmn.Value{text("${a}")}}}},
	}}})
	same(t, "output", task.Outputs[0].Value.Script, &bpmn.Script{Language: "groovy", Source: "a < 1"})
}

func TestMultiInstanceBodyTakesFlowsEventsAndAsyncFlags(t *testing.T) {
	p := process(t, `<startEvent id="s"/><sequenceFlow id="f" sourceRef="s" targetRef="t"/>
		<task id="undo" isForCompensation="true"/>
		<task id="t" camunda:asyncBefore="true">
			<multiInstanceLoopCharacteristics isSequential="true" camunda:asyncAfter="true" camunda:collection="items" camunda:elementVariable="item"/>
		</task>
		<boundaryEvent id="b" attachedToRef="t"><errorEventDefinition/></boundaryEvent>
		<boundaryEvent id="c" attachedToRef="t"><compensateEventDefinition/></boundaryEvent>
		<association id="a" sourceRef="c" targetRef="undo"/>`)
	inner := p.Element("t")
	body := inner.Outer()

	equal(t, "elements", ids(p.Elements), []string{"p", "s", "t#multiInstanceBody", "t", "undo", "b", "c"})
	equal(t, "children", ids(body.Children), []string{"t", "undo"})
	equal(t, "links", ids([]*bpmn.Element{p.Flow("f").Target, p.Element("b").Host, p.Element("c").Host, inner.CompensationHandler, body.Inner()}),
		[]string{body.ID, body.ID, "t", "undo", "t"})
	equal(t, "async", []bool{body.AsyncBefore, body.AsyncAfter, inner.AsyncBefore, inner.AsyncAfter}, []bool{true, false, false, true})
	same(t, "loop", body.Loop, &bpmn.Loop{Sequential: true, CollectionVariable: "items", ElementVariable: "item"})
}

func TestFlowsKeepDocumentOrderAndFollowLinks(t *testing.T) {
	p := process(t, `<startEvent id="s"/>
		<exclusiveGateway id="w" default="second"><outgoing>second</outgoing><outgoing>first</outgoing></exclusiveGateway>
		<sequenceFlow id="first" sourceRef="w" targetRef="jump"><conditionExpression> ${a} </conditionExpression></sequenceFlow>
		<sequenceFlow id="second" sourceRef="w" targetRef="land">
			<extensionElements><camunda:executionListener expression="${b}"/></extensionElements>
		</sequenceFlow>
		<intermediateThrowEvent id="jump"><linkEventDefinition name="l"/></intermediateThrowEvent>
		<intermediateCatchEvent id="land" name="l"><linkEventDefinition name="l"/></intermediateCatchEvent>`)
	w := p.Element("w")
	equal(t, "flows", []string{w.Outgoing[0].ID, w.Outgoing[0].Target.ID, w.Default.ID}, []string{"first", "land", "second"})
	same(t, "condition", w.Outgoing[0].Condition, &bpmn.Condition{Expr: expr("${a}")})
	same(t, "listeners", w.Default.Listeners, []*bpmn.Listener{{Event: "take", Implementation: bpmn.Implementation{Expression: expr("${b}")}}})
}

func TestEventTypesAndScopes(t *testing.T) {
	p := process(t, `<startEvent id="s"><messageEventDefinition messageRef="m"/></startEvent>
		<eventBasedGateway id="w"/><sequenceFlow id="f" sourceRef="w" targetRef="after"/>
		<intermediateCatchEvent id="after"><signalEventDefinition signalRef="g"/></intermediateCatchEvent>
		<intermediateCatchEvent id="alone"><timerEventDefinition><timeDuration>PT1M</timeDuration></timerEventDefinition></intermediateCatchEvent>
		<intermediateThrowEvent id="mute"><messageEventDefinition messageRef="m"/></intermediateThrowEvent>
		<endEvent id="send"><messageEventDefinition camunda:type="external" camunda:topic="a"/></endEvent>
		<endEvent id="fail"><errorEventDefinition errorRef="e1"/></endEvent>`)
	type facts struct {
		Type    string
		IsScope bool
	}
	for id, want := range map[string]facts{
		"s": {"messageStartEvent", false}, "w": {"eventBasedGateway", true}, "after": {"intermediateSignalCatch", false},
		"alone": {"intermediateTimer", true}, "mute": {"intermediateNoneThrowEvent", false},
		"send": {"messageEndEvent", true}, "fail": {"errorEndEvent", false},
	} {
		equal(t, id, facts{p.Element(id).Type, p.Element(id).IsScope}, want)
	}
	equal(t, "initial and catcher", ids(append(p.Element("w").Catchers, p.Root.Initial)), []string{"after", "s"})
}

func TestCallAndUserTask(t *testing.T) {
	p := process(t, `<startEvent id="s"/>
		<callActivity id="c" calledElement="q" camunda:calledElementBinding="versionTag" camunda:calledElementVersionTag="v1"><extensionElements>
			<camunda:in businessKey="${key}"/><camunda:in variables="all" local="true"/><camunda:out sourceExpression="${a}" target="b"/>
		</extensionElements></callActivity>
		<userTask id="u" camunda:candidateGroups="clerks, ${f.of(a, b)}"><extensionElements>
			<camunda:formData><camunda:formField id="n" type="long" defaultValue="1"/></camunda:formData>
		</extensionElements>
		<potentialOwner><resourceAssignmentExpression><formalExpression>user(ada), admins</formalExpression></resourceAssignmentExpression></potentialOwner>
		</userTask>`)
	same(t, "call", p.Element("c").Call, &bpmn.Call{
		Target: bpmn.Target{Key: expr("q"), Binding: bpmn.VersionTag, VersionTag: expr("v1")}, BusinessKey: expr("${key}"),
		In: []bpmn.Mapping{{All: true, Local: true}}, Out: []bpmn.Mapping{{SourceExpression: expr("${a}"), Target: "b"}},
	})
	same(t, "user task", p.Element("u").UserTask, &bpmn.UserTaskDetails{
		CandidateUsers: []*bpmn.Expr{expr("ada")}, CandidateGroups: []*bpmn.Expr{expr("admins"), expr("clerks"), expr("${f.of(a, b)}")},
	})
	same(t, "form", p.Element("u").Form.Fields, []bpmn.FormField{{ID: "n", Type: "long", Default: expr("1")}})
}

func TestErrorCatcher(t *testing.T) {
	p := process(t, `<startEvent id="s"/><task id="outside"/>
		<subProcess id="sub"><startEvent id="subStart"/><task id="t"/><task id="guarded"/>
			<boundaryEvent id="never" attachedToRef="t"><errorEventDefinition errorRef="blank"/></boundaryEvent>
			<boundaryEvent id="guardAll" attachedToRef="guarded"><errorEventDefinition errorRef="codeless"/></boundaryEvent>
			<boundaryEvent id="guardTwo" attachedToRef="guarded"><errorEventDefinition errorRef="e2"/></boundaryEvent>
			<subProcess id="handler" triggeredByEvent="true">
				<startEvent id="handleOne"><errorEventDefinition errorRef="e1"/></startEvent><task id="handling"/>
			</subProcess>
		</subProcess>
		<boundaryEvent id="subAll" attachedToRef="sub"><errorEventDefinition/></boundaryEvent>
		<boundaryEvent id="subOne" attachedToRef="sub"><errorEventDefinition errorRef="e1"/></boundaryEvent>`)
	for _, c := range []struct{ why, at, code, want string }{
		{"an event subprocess beats a boundary event", "t", "one", "handleOne"},
		{"a catch-all takes the rest", "t", "two", "subAll"},
		{"an inner catch-all beats an outer code", "guarded", "one", "guardAll"},
		{"a code beats a catch-all beside it", "guarded", "two", "guardTwo"},
		{"an event subprocess does not catch its own", "handling", "one", "subOne"},
	} {
		equal(t, c.why, p.Element(c.at).ErrorCatcher(c.code).ID, c.want)
	}
	if catcher := p.Element("outside").ErrorCatcher("one"); catcher != nil {
		t.Errorf("%s catches an error from outside its subprocess", catcher.ID)
	}
	equal(t, "catchers", ids(p.Element("t").ErrorCatchers()), []string{"handleOne", "subAll"})
}

func TestForeign(t *testing.T) {
	for task, want := range map[string]bpmn.Foreign{
		`<serviceTask id="t" camunda:class="a.B"/>`:                             {What: "Java class", Name: "a.B"},
		`<serviceTask id="t" camunda:delegateExpression="#{ bean }"/>`:          {What: "Java delegate", Name: "bean"},
		`<businessRuleTask id="t" camunda:decisionRef="risk"/>`:                 {What: "DMN decision", Name: "risk"},
		`<scriptTask id="t" scriptFormat="groovy"><script/></scriptTask>`:       {What: "groovy script"},
		`<scriptTask id="t" scriptFormat="JavaScript"><script/></scriptTask>`:   {},
		`<serviceTask id="t" camunda:expression="${execution.setVariable()}"/>`: {},
		`<sendTask id="t"><extensionElements><camunda:connector><camunda:connectorId>http</camunda:connectorId>
			</camunda:connector></extensionElements></sendTask>`: {What: "connector", Name: "http"},
	} {
		got, _ := process(t, `<startEvent id="s"/>`+task).Element("t").Implementation.Foreign()
		equal(t, task, got, want)
	}
}

const drawn = `<b:definitions xmlns:b="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns="http://www.omg.org/spec/BPMN/20100524/DI"
	xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:di="http://www.omg.org/spec/DD/20100524/DI" targetNamespace="urn:test">
	<b:process id="sketch">
		<b:startEvent id="s" name="Go"><b:timerEventDefinition/></b:startEvent><b:task id="t" default="f"/>
		<b:sequenceFlow id="f" sourceRef="t" targetRef="t"/>
	</b:process>
	<BPMNDiagram><BPMNPlane bpmnElement="sketch">
		<BPMNShape bpmnElement="s"><dc:Bounds x="1" y="2" width="36" height="36"/><BPMNLabel><dc:Bounds x="0" y="40" width="9" height="8"/></BPMNLabel></BPMNShape>
		<BPMNEdge bpmnElement="f"><di:waypoint x="1.5" y="2"/><di:waypoint x="3" y="4"/></BPMNEdge>
	</BPMNPlane></BPMNDiagram>
</b:definitions>`

func TestDiagramOfAProcessThatIsNotExecutable(t *testing.T) {
	m, err := bpmn.Parse("model.bpmn", []byte(drawn), withJUEL)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "not executable", m.NotExecutable, []bpmn.Ref{{ID: "sketch", Line: 3}})
	equal(t, "planes", m.Diagram.Planes, []bpmn.Plane{{
		ID: "sketch",
		Shapes: []bpmn.Shape{{
			ID: "s", Tag: "startEvent", Text: "Go", Process: "sketch", Trigger: bpmn.Timer,
			Bounds: bpmn.Bounds{X: 1, Y: 2, Width: 36, Height: 36}, Label: &bpmn.Bounds{Y: 40, Width: 9, Height: 8},
		}},
		Edges: []bpmn.Edge{{ID: "f", Tag: "sequenceFlow", Process: "sketch", Default: true, Points: []bpmn.Point{{X: 1.5, Y: 2}, {X: 3, Y: 4}}}},
	}})
}
