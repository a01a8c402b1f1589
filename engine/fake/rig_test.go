package fake_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/engine/fake"
)

// rig drives an engine with raw requests.
type rig struct {
	testing.TB
	*fake.Engine
	unsupported []error
}

// newRig deploys a process "p" that runs through elements in order. Those with attachedToRef stand aside.
func newRig(t testing.TB, elements []string, opts ...fake.Option) *rig {
	r := &rig{TB: t}
	r.Engine = fake.New(append(opts, fake.OnUnsupported(func(err error) { r.unsupported = append(r.unsupported, err) }))...)
	t.Cleanup(r.Close)
	r.deploy(deployment(elements...))
	return r
}

const topicTask = `<serviceTask id="Work" camunda:type="external" camunda:topic="${topic}"/>`

type form struct{ contentType, body string }

func deployment(elements ...string) form {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	model := must(w.CreateFormFile("p", "p.bpmn"))
	fmt.Fprint(model, `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn" `+
		`targetNamespace="t"><process id="p" isExecutable="true" camunda:historyTimeToLive="1"><startEvent id="Start"/>`)
	last := "Start"
	for _, element := range elements {
		if fmt.Fprint(model, element); !strings.Contains(element, "attachedToRef") && !strings.HasPrefix(element, "<sequenceFlow") {
			id := strings.Split(element, `"`)[1]
			fmt.Fprintf(model, `<sequenceFlow id="to%s" sourceRef=%q targetRef=%[1]q/>`, id, last)
			last = id
		}
	}
	fmt.Fprint(model, `</process></definitions>`)
	_ = w.Close()
	return form{w.FormDataContentType(), body.String()}
}

func (r *rig) deploy(f form) {
	request := newRequest(context.Background(), "POST /deployment/create", f.body)
	request.Header.Set("Content-Type", f.contentType)
	r.expect(r.send(request))
}

func newRequest(ctx context.Context, endpoint, body string) *http.Request {
	method, path, _ := strings.Cut(endpoint, " ")
	request := must(http.NewRequestWithContext(ctx, method, fake.URL+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	return request
}

func (r *rig) send(request *http.Request) (status int, body string) {
	response, err := r.RoundTrip(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text := make([]byte, response.ContentLength)
	must(io.ReadFull(response.Body, text))
	return response.StatusCode, string(text)
}

func (r *rig) try(endpoint, body string) (int, string) {
	return r.send(newRequest(context.Background(), endpoint, body))
}

func (r *rig) expect(status int, body string) string {
	if status/100 != 2 {
		r.Helper()
		r.Fatalf("%d %s", status, body)
	}
	return body
}

func (r *rig) do(endpoint, body string) string { return r.expect(r.try(endpoint, body)) }

// firstID returns the first id in an answer.
func firstID(answer string) string {
	_, rest, _ := strings.Cut(answer, `"id":"`)
	id, _, _ := strings.Cut(rest, `"`)
	return id
}

func (r *rig) start(topic, businessKey string) string {
	return firstID(r.do("POST /process-definition/key/p/start", `{"businessKey":"`+businessKey+`","variables":{"topic":{"value":"`+topic+`"}}}`))
}

// column returns one field of each row of a list.
func (r *rig) column(path, field string) string {
	var rows []map[string]any
	if err := json.Unmarshal([]byte(r.do("GET "+path, "")), &rows); err != nil {
		r.Fatal(err)
	}
	var cells []string
	for _, row := range rows {
		cells = append(cells, fmt.Sprint(row[field]))
	}
	return strings.Join(cells, " ")
}

func fetchBody(topic string, lock, wait time.Duration, filter string) string {
	return fmt.Sprintf(`{"workerId":"w","maxTasks":1,"asyncResponseTimeout":%d,"topics":[{"topicName":%q,"lockDuration":%d%s}]}`,
		wait.Milliseconds(), topic, lock.Milliseconds(), filter)
}

func (r *rig) fetch(topic string, lock time.Duration) string {
	return firstID(r.do("POST /external-task/fetchAndLock", fetchBody(topic, lock, 0, "")))
}

func (r *rig) equal(what string, got, want any) {
	if r.Helper(); got != want {
		r.Errorf("%s: %v, want %v", what, got, want)
	}
}

func (r *rig) contains(what, got, want string) {
	if r.Helper(); !strings.Contains(got, want) {
		r.Errorf("%s: %s, want it to contain %s", what, got, want)
	}
}
