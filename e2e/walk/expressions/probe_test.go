package expressions

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/e2e/walk/internal/exprgen"
)

// start is the time of every question: the last day of a month, with milliseconds.
var start = time.Date(2031, time.January, 31, 9, 0, 0, 123e6, time.UTC)

// question is a text for an engine to evaluate, as an "expression", a "script",
// a "mapping", a "resultVariable", a "retryCycle", or the kind of timer that it is.
type question struct{ kind, text string }

// element returns the BPMN of an activity with the id "it" that asks q.
func (q question) element() string {
	text := html.EscapeString(q.text)
	switch q.kind {
	case "expression":
		return `<serviceTask id="it" c:resultVariable="result" c:expression="` + text + `"/>`
	case "script":
		return `<scriptTask id="it" c:resultVariable="result" scriptFormat="javascript"><script>` + text + `</script></scriptTask>`
	case "resultVariable":
		return `<serviceTask id="it" c:resultVariable="` + text + `" c:expression="${1}"/>`
	case "mapping":
		return `<task id="it"><extensionElements><c:inputOutput><c:outputParameter name="result">` + q.text +
			`</c:outputParameter></c:inputOutput></extensionElements></task>`
	case "retryCycle":
		return `<serviceTask id="it" c:asyncBefore="true" c:expression="${absent}"><extensionElements>` +
			`<c:failedJobRetryTimeCycle>` + text + `</c:failedJobRetryTimeCycle></extensionElements></serviceTask>`
	default:
		return `<userTask id="it"/><boundaryEvent id="timer" attachedToRef="it" cancelActivity="false">` +
			`<timerEventDefinition><` + q.kind + `>` + text + `</` + q.kind + `></timerEventDefinition></boundaryEvent>`
	}
}

const deployment = "--B\r\nContent-Disposition: form-data; name=\"model\"; filename=\"probe.bpmn\"\r\n\r\n" +
	`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn" targetNamespace="probe">
<process id="probe" isExecutable="true" c:historyTimeToLive="1">
<startEvent id="start"/><sequenceFlow id="to" sourceRef="start" targetRef="it"/>%s
<sequenceFlow id="from" sourceRef="it" targetRef="wait"/><userTask id="wait"/>
</process></definitions>` + "\r\n--B--\r\n"

// probe asks an engine questions through its REST API.
type probe struct {
	t        *testing.T
	url      string
	client   *http.Client
	setClock func(time.Time) error
}

// call fills result and returns "", or returns the engine's refusal.
func (p probe) call(method, path, body string, result any) string {
	request, err := http.NewRequestWithContext(p.t.Context(), method, p.url+path, strings.NewReader(body))
	p.check(err)
	request.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(body, "--B") {
		request.Header.Set("Content-Type", "multipart/form-data; boundary=B")
	}
	response, err := p.client.Do(request)
	p.check(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	p.check(err)
	if response.StatusCode >= http.StatusBadRequest {
		var refusal struct{ Message string }
		p.check(json.Unmarshal(content, &refusal))
		return fmt.Sprint(response.StatusCode, " ", refusal.Message)
	}
	if result != nil {
		p.check(json.Unmarshal(content, result))
	}
	return ""
}

func (p probe) check(err error) {
	if err != nil {
		p.t.Helper()
		p.t.Fatal(err)
	}
}

var (
	variables = exprgen.New(nil).Variables()

	// What may differ between the engines: ids, and the identity hash in Object.toString.
	loose = regexp.MustCompile(`(?:Cannot instantiate process definition probe:\S+ |probe:\d+:[^']+|@[0-9a-f]{1,8}\b)`)
)

// ask returns the engine's answer on one line.
func (p probe) ask(q question) string {
	answer := loose.ReplaceAllString(strings.ReplaceAll(p.run(q), q.text+". Cause", "…"), "")
	return strings.NewReplacer("'"+q.text+"'", "…", "\n", `\n`, "\t", `\t`).Replace(answer)
}

func (p probe) run(q question) string {
	p.check(p.setClock(start))
	var deployed, instance struct{ ID string }
	if refusal := p.call("POST", "/deployment/create", fmt.Sprintf(deployment, q.element()), &deployed); refusal != "" {
		return refusal
	}
	defer p.call("DELETE", "/deployment/"+deployed.ID+"?cascade=true&skipIoMappings=true", "", nil)

	given := maps.Clone(variables)
	maps.DeleteFunc(given, func(name string, _ json.RawMessage) bool { return !strings.Contains(q.text, name) })
	body, err := json.Marshal(map[string]any{"variables": given})
	p.check(err)
	if refusal := p.call("POST", "/process-definition/key/probe/start", string(body), &instance); refusal != "" {
		return refusal
	}
	if strings.HasPrefix(q.kind, "time") || q.kind == "retryCycle" {
		return p.jobs(instance.ID)
	}
	return p.variables(instance.ID)
}

// variables shows the results, and sums up all variables, byte for byte, in a checksum.
func (p probe) variables(instance string) string {
	var all map[string]struct {
		Type      string
		Value     json.RawMessage
		ValueInfo map[string]string
	}
	refusal := p.call("GET", "/process-instance/"+instance+"/variables?deserializeValues=false", "", &all)
	var shown []string
	sum := crc32.NewIEEE()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		v := all[name]
		content := loose.ReplaceAll(v.Value, nil)
		fmt.Fprintln(sum, name, v.Type, string(content), v.ValueInfo)
		if bytes.HasPrefix(content, []byte(`"rO0`)) {
			content = []byte("serialized")
		}
		if variables[name] == nil {
			shown = append(shown, fmt.Sprintf("%s %s", cmp.Or(v.ValueInfo["objectTypeName"], v.Type), content))
		}
	}
	return cmp.Or(refusal, fmt.Sprintf("%s #%08x", strings.Join(shown, ", "), sum.Sum32()))
}

// jobs runs the instance's job a few times, each just after it is due.
func (p probe) jobs(instance string) string {
	const runs = 4
	var shown []string
	now := start
	for range runs {
		var jobs []struct {
			ID, DueDate string
			Retries     int
		}
		if refusal := p.call("GET", "/job?processInstanceId="+instance, "", &jobs); refusal != "" || len(jobs) == 0 {
			return strings.Join(append(shown, cmp.Or(refusal, "end")), ", ")
		}
		job := jobs[0]
		shown = append(shown, fmt.Sprint(cmp.Or(strings.TrimSuffix(job.DueDate, "+0000"), "null"), "×", job.Retries))
		if due, err := time.Parse("2006-01-02T15:04:05.000-0700", job.DueDate); err == nil && !due.Before(now) && due.Year() < 2200 {
			now = due.Add(time.Millisecond)
			p.check(p.setClock(now))
		}
		p.call("POST", "/job/"+job.ID+"/execute", "", nil) // a failure shows in the retries
	}
	return strings.Join(shown, ", ")
}
