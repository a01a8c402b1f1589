package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/taskrig/taskrig/internal/bpmn/bpmntest"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/check"
	"github.com/taskrig/taskrig/retrycycle"
)

// model returns a file whose content starts on line 4, after a start event that leads to the element "t".
func model(content string) bpmnfile.File {
	return bpmnfile.File{Path: "m.bpmn", Data: bpmntest.Model(`<startEvent id="s"/><sequenceFlow sourceRef="s" targetRef="t"/>` + "\n" + content)}
}

func task(id, extensions string, attributes ...string) string {
	return fmt.Sprintf(`<serviceTask id=%q camunda:type="external" camunda:topic="mail" %s><extensionElements>%s</extensionElements></serviceTask>`,
		id, strings.Join(attributes, " "), extensions)
}

func asyncTask(cycle string) string {
	return `<task id="t" camunda:asyncBefore="true"><extensionElements>` + strings.Replace(jobCycle, "R5/PT1M", cycle, 1) + `</extensionElements></task>`
}

func property(name, value string) string {
	return fmt.Sprintf(`<camunda:properties><camunda:property name=%q value=%q/></camunda:properties>`, name, value)
}

func mapping(direction, name, value string) string {
	return fmt.Sprintf(`<camunda:%sParameter name=%q>%s</camunda:%[1]sParameter>`, direction, name, value)
}

func mappings(parameters ...string) string {
	return "<camunda:inputOutput>" + strings.Join(parameters, "") + "</camunda:inputOutput>"
}

func output(value string) string { return mappings(mapping("output", "id", value)) }

func script(source string) string {
	return `<camunda:script scriptFormat="javascript">` + source + `</camunda:script>`
}

func boundary(host, definition string, attributes ...string) string {
	return fmt.Sprintf("\n"+`<boundaryEvent id="b" attachedToRef=%q %s>%s</boundaryEvent>`, host, strings.Join(attributes, " "), definition)
}

func subProcess(extensions, content string) string {
	return `<subProcess id="t"><extensionElements>` + extensions + `</extensionElements>` +
		`<startEvent id="ts"/><sequenceFlow sourceRef="ts" targetRef="inner"/>` + content + `</subProcess>`
}

func timer(duration string) string {
	return "<timerEventDefinition><timeDuration>" + duration + "</timeDuration></timerEventDefinition>"
}

func conditional(attributes string) string {
	return "<conditionalEventDefinition " + attributes + "><condition>${late}</condition></conditionalEventDefinition>"
}

const (
	catchOne        = `<errorEventDefinition errorRef="e1"/>`
	throwOne        = `<camunda:errorEventDefinition errorRef="e1" expression="${result == 'bad'}"/>`
	jobCycle        = `<camunda:failedJobRetryTimeCycle>R5/PT1M</camunda:failedJobRetryTimeCycle>`
	async           = `camunda:asyncBefore="true"`
	nonInterrupting = `cancelActivity="false"`
)

var readsResult = output("${result}")

func TestFindings(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"a sound task":   {task("t", property("RETRY_CONFIG", "r2/pt1m")) + boundary("t", catchOne), ""},
		"no topic":       {`<serviceTask id="t" camunda:type="external"/>`, "4 error t refused"},
		"an empty topic": {`<serviceTask id="t" camunda:type="external" camunda:topic=""/>`, "4 warning t empty-topic"},
		"broken XML":     {`<task id="t">`, "5 error t unreadable"},
		"a repeated id":  {"<task id='t'/>\n<dataObject id='t'/>", "5 error t refused"},

		"an invalid cycle":         {task("t", property("RETRY_CONFIG", "R3/PT3D")), "4 error t invalid-cycle"},
		"an expression as cycle":   {task("t", property("RETRY_CONFIG", "${cycle}")), "4 error t invalid-cycle"},
		"another letter case":      {task("t", property("retry-config", "R3/PT1M")), "4 warning t property-name"},
		"a slip":                   {task("t", property("RETRY_CONFGI", "R3/PT1M")), "4 warning t property-name"},
		"a trailing space":         {task("t", property("RETRY_CONFIG ", "R3/PT1M")), "4 warning t property-name"},
		"another name":             {task("t", property("retries", "R3/PT1M")), "4 warning t property-name"},
		"another name and a slip":  {task("t", property("RETRY_CYCLE", "R3/PT3D")), "4 warning t property-name"},
		"an input mapping":         {task("t", mappings(mapping("input", "RETRY_CONFIG", "R3/PT1M"))), "4 warning t property-name"},
		"an input from a variable": {task("t", mappings(mapping("input", "retryConfig", "${cycle}"))), "4 warning t property-name"},
		"unrelated properties":     {task("t", property("timeout", "PT1M")) + task("u", property("retryUrl", "/again")) + task("v", property("REST_CONFIG", "a")), ""},
		"a cycle on a subprocess":  {subProcess(property("RETRY_CONFIG", "R1/PT1M"), task("inner", "")), "4 warning t property-ignored"},

		"a job cycle":                  {task("t", jobCycle), "4 warning t job-retry-cycle"},
		"a job cycle on an async task": {task("t", jobCycle, async), "4 warning t job-retry-cycle"},
		"both cycles on an async task": {task("t", jobCycle+property("RETRY_CONFIG", "PT1M"), async), "4 note t job-retry-cycle"},

		"a job cycle that is no cycle": {asyncTask("R3/PT3D"), "4 warning t invalid-job-cycle"},
		"a job cycle with a bad wait":  {asyncTask("PT1M, 5m"), "4 warning t invalid-job-cycle"},
		"a job cycle that is a list":   {asyncTask("PT1M, P1M"), ""},
		"a job cycle from a variable":  {asyncTask("${cycle}"), ""},

		"an output and an error":         {task("t", readsResult) + boundary("t", catchOne), "4 warning t output-mapping"},
		"an output and a timer":          {task("t", readsResult) + boundary("t", timer("P1D")), "4 warning t output-mapping"},
		"an output of a subprocess":      {subProcess(readsResult, task("inner", "")) + boundary("t", catchOne), "4 warning t output-mapping"},
		"an error caught inside it":      {subProcess(readsResult, task("inner", "")+boundary("inner", catchOne)), ""},
		"an output and no error":         {task("t", readsResult), ""},
		"an output that is safe":         {task("t", mappings(mapping("output", "id", "${execution.hasVariable('r') ? r : execution.getVariable('q')}"))) + boundary("t", catchOne), ""},
		"an output that reads an input":  {task("t", mappings(mapping("input", "result", ""), mapping("output", "id", "${result}"))) + boundary("t", catchOne), ""},
		"an error that the result makes": {task("t", readsResult+throwOne) + boundary("t", catchOne), ""},
		"a variable that was set before": {
			task("t", mappings(mapping("output", "result", "1"))) + `<sequenceFlow sourceRef="t" targetRef="u"/>` + task("u", readsResult) + boundary("u", catchOne), "",
		},
		"a variable that is set only after": {
			task("t", readsResult) + `<sequenceFlow sourceRef="t" targetRef="u"/>` + task("u", mappings(mapping("output", "result", "1"))) + boundary("t", catchOne),
			"4 warning t output-mapping",
		},

		"a member named as its variable": {task("t", output("${r.prop('r').value()}")) + boundary("t", catchOne), "4 warning t output-mapping"},
		"a method of what may be null":   {task("t", output("${execution.getVariable('r').prop('id')}")) + boundary("t", catchOne), "4 warning t output-mapping"},
		"an output that is a list":       {task("t", output("<camunda:list><camunda:value>${r}</camunda:value></camunda:list>")) + boundary("t", catchOne), "4 warning t output-mapping"},
		"an output that is a script":     {task("t", output(script("var r = JSON.parse(reply); r.id"))) + boundary("t", catchOne), "4 warning t output-mapping"},
		"a script that reads nothing":    {task("t", output(script("// no reply\nvar n = Math.max(1, 2); n + ' of many'"))) + boundary("t", catchOne), ""},
		"a script that is guarded":       {task("t", output(script("typeof reply == 'undefined' ? null : reply"))) + boundary("t", catchOne), ""},
		"a variable that a listener sets": {
			task("t", readsResult+`<camunda:executionListener event="start" expression="${execution.setVariable('result', 0)}"/>`) + boundary("t", catchOne), "",
		},
		"a variable that a script has set": {
			`<scriptTask id="t" scriptFormat="js"><script>execution.setVariable("result", 0)</script></scriptTask><sequenceFlow sourceRef="t" targetRef="u"/>` +
				task("u", readsResult) + boundary("u", catchOne), "",
		},

		"a timer before the retries end": {task("t", "") + boundary("t", timer("PT10M")), "5 warning b early-timer"},
		"a timer as they end":            {task("t", "") + boundary("t", timer("PT15M")), "5 warning b early-timer"},
		"a timer after they end":         {task("t", "") + boundary("t", timer("PT16M")), ""},
		"a timer on a subprocess":        {subProcess("", task("inner", "")) + boundary("t", timer("PT1M")), "5 warning b early-timer"},
		"a reminder":                     {task("t", "") + boundary("t", timer("PT1M"), nonInterrupting), "5 note b early-timer"},
		"a timer from a variable":        {task("t", "") + boundary("t", timer("${wait}")), ""},
		"a timer that is no duration":    {task("t", "") + boundary("t", timer("5 minutes")), "5 error b invalid-timer"},

		"a condition on any variable": {task("t", "") + boundary("t", conditional(""), nonInterrupting), "5 warning b conditional-refire"},
		"a condition on one variable": {task("t", "") + boundary("t", conditional(`camunda:variableName="late"`), nonInterrupting), ""},
		"an interrupting condition":   {task("t", "") + boundary("t", conditional("")), ""},
		"an error that goes uncaught": {task("t", throwOne), "4 warning t uncaught-error"},

		"a Java class":       {`<serviceTask id="t" camunda:class="a.B"/>`, "4 note t needs-stub"},
		"a bean":             {`<serviceTask id="t" camunda:expression="${mailer.send(execution)}"/>`, "4 note t needs-stub"},
		"a value's method":   {`<serviceTask id="t" camunda:expression="${order.prop('id').value()}"/>`, ""},
		"a Groovy mapping":   {task("t", mappings(mapping("input", "a", `<camunda:script scriptFormat="groovy">1</camunda:script>`))), "4 note t needs-stub"},
		"a missing callee":   {`<callActivity id="t" calledElement="q"/>`, "4 note t needs-stub"},
		"a callee at hand":   {`<callActivity id="t" calledElement="p"/>`, ""},
		"a Java listener":    {task("t", `<camunda:executionListener event="end" delegateExpression="${audit}"/>`), "4 note t needs-stub"},
		"a script in a file": {`<scriptTask id="t" scriptFormat="javascript" camunda:resource="a.js"/>`, "4 note t needs-stub"},
		"the engine's API":   {`<serviceTask id="t" camunda:expression="${execution.processEngineServices.runtimeService.signalEventReceived('a')}"/>`, "4 note t needs-stub"},
		"a JavaScript task":  {`<scriptTask id="t" scriptFormat="javascript"><script>1</script></scriptTask>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			findings := check.Files([]bpmnfile.File{model(c.content)}, check.Options{}).Files[0].Findings
			var got []string
			for _, f := range findings {
				got = append(got, fmt.Sprintf("%d %s %s %s", f.Line, f.Severity, f.Element, f.Rule))
			}
			if strings.Join(got, "; ") != c.want {
				t.Errorf("got %+v, want %q", findings, c.want)
			}
		})
	}
}

func TestSchedules(t *testing.T) {
	for cycle, want := range map[string]string{
		"R3/PT5M":          "3 retries, 5 minutes apart; 15 minutes after the first failure; 900",
		"PT90S":            "1 retry, after 1 minute 30 seconds; 1 minute 30 seconds after the first failure; 90",
		"PT5M,PT30M,P1D":   "3 retries, after 5 minutes, then 30 minutes, then 1 day; 1 day 35 minutes after the first failure; 88500",
		"R0/PT1M":          "no retries; at the first failure; 0",
		"R2/PT0S":          "2 retries, at once; at once, when the last retry fails; 0",
		"R2000000000/PT1H": "2000000000 retries, 1 hour apart; 83333333 days 8 hours after the first failure; 7200000000000",
	} {
		r := check.Files([]bpmnfile.File{model(task("t", property("RETRY_CONFIG", cycle)))}, check.Options{}).Files[0].Tasks[0].Retries
		if got := fmt.Sprintf("%s; %s; %.0f", r.Schedule, r.IncidentAfter, r.IncidentAfterSeconds); got != want {
			t.Errorf("%s: got %s, want %s", cycle, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	file := model(task("t", property("again", "R1/PT1S")) + task("u", ""))
	file.Data = []byte(strings.Replace(string(file.Data), `camunda:historyTimeToLive="30"`, "", 1))
	if r := check.Files([]bpmnfile.File{file}, check.Options{}); r.Errors != 1 || r.Files[0].Findings[0].Rule != "history-time-to-live" {
		t.Errorf("by default: %+v", r.Files[0].Findings)
	}
	var progress string
	r := check.Files([]bpmnfile.File{file}, check.Options{
		RetryProperty: "again", DefaultCycle: retrycycle.MustParse("PT1H"), EngineTimeToLive: true,
		Progress: func(done, total int) { progress = fmt.Sprint(done, total) },
	})
	if tasks := r.Files[0].Tasks; r.Errors != 0 || tasks[0].Retries.Cycle != "R1/PT1S" || tasks[1].Retries.Cycle != "PT1H" || progress != "1 1" {
		t.Errorf("with options: %+v, progress %s", r, progress)
	}
}

func TestCallersCatchWhatLeavesAProcess(t *testing.T) {
	callee := model(task("t", `<camunda:errorEventDefinition errorRef="e2" expression="${bad}"/>`) + boundary("t", catchOne))
	caller := model(`<callActivity id="t" calledElement="p"/>` + boundary("t", `<errorEventDefinition errorRef="e2"/>`))
	caller.Data = []byte(strings.Replace(string(caller.Data), `id="p"`, `id="caller"`, 1))
	r := check.Files([]bpmnfile.File{callee, caller}, check.Options{})
	want := []check.Catch{{Code: "one", Element: "b", Process: "p"}, {Code: "two", Element: "b", Process: "caller"}}
	if diff := cmp.Diff(want, r.Files[0].Tasks[0].Catches); diff != "" || r.Warnings+r.Notes > 0 {
		t.Errorf("%s%+v", diff, r)
	}
}

func TestTimerOfACallerCutsRetriesShort(t *testing.T) {
	callee := model(task("t", "") + task("slow", property("RETRY_CONFIG", "R4/PT15M")) + `<callActivity id="again" calledElement="p"/>`)
	caller := model(`<callActivity id="t" calledElement="p"/>` + boundary("t", timer("PT20M")))
	caller.Data = []byte(strings.Replace(string(caller.Data), `id="p"`, `id="caller"`, 1))
	r := check.Files([]bpmnfile.File{caller, callee}, check.Options{})
	const want = "this timer fires after 20 minutes, but the retries of slow in p (R4/PT15M) take 1 hour;"
	if found := r.Files[0].Findings; r.Warnings != 1 || len(found) != 1 || !strings.HasPrefix(found[0].Message, want) {
		t.Errorf("got %+v", r)
	}
}

func TestEveryRefusalIsAnErrorWithItsLine(t *testing.T) {
	for _, c := range bpmntest.Cases() {
		r := check.Files([]bpmnfile.File{{Path: "m.bpmn", Data: c.Model}}, check.Options{})
		if (r.Errors > 0) != (c.Refusal != "") {
			t.Errorf("%s: %d errors", c.Name, r.Errors)
		}
		for _, f := range r.Files[0].Findings {
			if f.Line < 2 || f.Remedy == "" {
				t.Errorf("%s: %+v", c.Name, f)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	var out strings.Builder
	r := check.Files([]bpmnfile.File{{Path: "a\x1b[2J\nb.bpmn", Data: model(task("t", "", `name="x&#10;y&#155;"`)).Data}}, check.Options{})
	if err := r.WriteText(&out, false); err != nil || !strings.HasPrefix(out.String(), "a [2J b.bpmn\n  t \"x y \", line 4\n") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func FuzzFiles(f *testing.F) {
	for _, c := range bpmntest.Cases() {
		f.Add(c.Model)
	}
	f.Add(model(subProcess(readsResult, task("inner", throwOne+jobCycle)) + boundary("t", timer("PT1M"))).Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, finding := range check.Files([]bpmnfile.File{{Path: "m.bpmn", Data: data}}, check.Options{}).Files[0].Findings {
			if finding.Line < 1 || finding.Message == "" || finding.Remedy == "" {
				t.Fatalf("%+v", finding)
			}
		}
	})
}

func BenchmarkFiles(b *testing.B) {
	for _, n := range []int{10, 100, 10000} {
		b.Run(fmt.Sprint("tasks=", n), func(b *testing.B) {
			var content strings.Builder
			content.WriteString(task("t", ""))
			for i := range n {
				id := fmt.Sprint("t", i)
				content.WriteString(task(id, readsResult) + strings.Replace(boundary(id, catchOne), `"b"`, `"b`+id+`"`, 1))
			}
			benchmark(b, []bpmnfile.File{model(content.String())})
		})
	}
	b.Run("TASKRIG_MODELS", func(b *testing.B) {
		dir := os.Getenv("TASKRIG_MODELS")
		if dir == "" {
			b.Skip("TASKRIG_MODELS names no directory of models")
		}
		files, err := bpmnfile.Find(nil, dir)
		if err != nil {
			b.Fatal(err)
		}
		benchmark(b, files)
	})
}

func benchmark(b *testing.B, files []bpmnfile.File) {
	b.ReportAllocs()
	for b.Loop() {
		check.Files(files, check.Options{})
	}
}
