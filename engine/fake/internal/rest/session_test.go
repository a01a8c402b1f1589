package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/internal/engineclock"
)

// session sends lines such as `PUT /job/«job:A:order:Book»/retries {"retries":0}` to one engine.
// Names in «» stand for the ids, which differ between engines.
type session struct {
	t         *testing.T
	base      string
	roundTrip func(*http.Request) (*http.Response, error)
	setClock  func(time.Time)

	names, ids map[string]string // each by the other
}

// exchange is a request and its answer, with names for ids.
type exchange struct {
	Request           string
	Status            int
	Type, Disposition string `json:",omitempty"`
	Body              any    `json:",omitempty"`
}

var (
	uuidPattern = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	namePattern = regexp.MustCompile(`«[^»]*»`)
)

func (s *session) exchange(line string, learn bool) exchange {
	status, header, body := s.send(namePattern.ReplaceAllStringFunc(line, func(name string) string {
		if s.ids[name] == "" {
			s.t.Fatalf("%s: nothing is called %s", line, name)
		}
		return s.ids[name]
	}))
	if learn {
		s.learnNames()
	}
	e := exchange{
		Request: line, Status: status,
		Type: header.Get("Content-Type"), Disposition: header.Get("Content-Disposition"),
	}
	named := strings.ReplaceAll(s.named(string(body)), s.base, "")
	if e.Status == http.StatusBadRequest && e.Type == textType {
		// For a wrong shape Camunda sends Jackson's text or this error: which, is settled anew at each start.
		e.Type, named = jsonType, `{"type":"InvalidRequestException","message":"","code":null}`
	}
	if e.Type == jsonType {
		must(s.t, json.Unmarshal([]byte(named), &e.Body))
		if !strings.Contains(line, "sortBy") {
			e.Body = unordered(e.Body)
		}
	} else if named != "" {
		e.Body = named
	}
	return e
}

func (s *session) named(text string) string {
	return uuidPattern.ReplaceAllStringFunc(text, func(id string) string { return cmp.Or(s.names[id], "«new»") })
}

// unordered sorts all arrays, and drops the rows of the process that sets a real engine's clock.
func unordered(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for name, member := range v {
			v[name] = unordered(member)
		}
	case []any:
		texts := make([]string, 0, len(v))
		items := map[string]any{}
		for _, item := range slices.DeleteFunc(v, isOfClock) {
			item = unordered(item)
			text := fmt.Sprint(item)
			texts, items[text] = append(texts, text), item
		}
		slices.Sort(texts)
		for i, text := range texts {
			v[i] = items[text]
		}
		return v[:len(texts)]
	}
	return v
}

func isOfClock(row any) bool {
	fields, _ := row.(map[string]any)
	return fields["name"] == engineclock.Key || fields["key"] == engineclock.Key || fields["processDefinitionKey"] == engineclock.Key
}

func (s *session) send(line string) (status int, header http.Header, body []byte) {
	method, rest, _ := strings.Cut(line, " ")
	path, content, _ := strings.Cut(rest, " ")
	contentType := jsonType
	if method == http.MethodPost && (strings.HasSuffix(path, "/create") || strings.HasSuffix(path, "/data")) {
		content, contentType = s.form(content)
	}
	request, err := http.NewRequestWithContext(context.Background(), method, s.base+path, strings.NewReader(content))
	must(s.t, err)
	request.Header.Set("Content-Type", contentType)
	response, err := s.roundTrip(request)
	must(s.t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	must(s.t, err)
	return response.StatusCode, response.Header, body
}

// form encodes words such as "tenant-id=acme", "order.bpmn" and "data=order.png". Each file holds testdata/order.bpmn.
func (s *session) form(words string) (content, contentType string) {
	model, err := os.ReadFile("testdata/order.bpmn")
	must(s.t, err)
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		if value = cmp.Or(value, name); !strings.Contains(value, ".") {
			must(s.t, w.WriteField(name, value))
			continue
		}
		file, err := w.CreateFormFile(name, value)
		must(s.t, err)
		_, err = file.Write(model)
		must(s.t, err)
	}
	must(s.t, w.Close())
	return body.String(), w.FormDataContentType()
}

func (s *session) list(resource string) (rows []map[string]any) {
	_, _, body := s.send("GET /" + resource)
	must(s.t, json.Unmarshal(body, &rows))
	return slices.DeleteFunc(rows, func(row map[string]any) bool { return isOfClock(row) })
}

// identities are the fields that tell a resource's rows apart, in an order that names what later ones refer to.
var identities = []string{
	"deployment name tenantId", "process-definition key version tenantId", "process-instance businessKey definitionKey",
	"history/activity-instance processInstanceId activityId", "external-task processInstanceId activityId",
	"task processInstanceId taskDefinitionKey", "job processInstanceId", "event-subscription processInstanceId activityId tenantId createdDate",
	"variable-instance processInstanceId name", "history/incident processInstanceId activityId",
	"history/external-task-log processInstanceId activityId timestamp",
}

// learnNames names each new row after its identity, and other new ids after the field that holds them.
func (s *session) learnNames() {
	if s.names == nil {
		s.names, s.ids = map[string]string{}, map[string]string{}
	}
	name := func(field any, name string) {
		text, _ := field.(string)
		if id := uuidPattern.FindString(text); id != "" && s.names[id] == "" {
			s.names[id], s.ids["«"+name+"»"] = "«"+name+"»", id
		}
	}
	for _, identity := range identities {
		words := strings.Fields(identity)
		rows := map[string]map[string]any{}
		for _, row := range s.list(words[0]) {
			label := s.label(words, row)
			name(row["id"], label)
			rows[label] = row
		}
		for _, label := range slices.Sorted(maps.Keys(rows)) {
			for _, field := range []string{"executionId", "jobDefinitionId", "historyConfiguration"} {
				name(rows[label][field], label+"."+field)
			}
		}
	}
	for _, row := range s.list("execution") { // those that only join others
		name(row["id"], s.label([]string{"execution", "processInstanceId"}, row))
	}
}

var labelNoise = strings.NewReplacer("process-instance:", "", "«", "", "»", "", ".000+0000", "")

func (s *session) label(identity []string, row map[string]any) string {
	label := identity[0]
	for _, field := range identity[1:] {
		if row[field] != nil {
			label += ":" + labelNoise.Replace(s.named(fmt.Sprint(row[field])))
		}
	}
	if identity[0] == "job" { // it does not show its activity
		label += map[bool]string{true: ":Book", false: ":Late"}[row["dueDate"] == nil]
	}
	return label
}
