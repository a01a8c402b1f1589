package fake_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/taskrig/taskrig/engine/fake"
)

func TestWhatIsNotImplementedIsNamed(t *testing.T) {
	r := newRig(t, []string{topicTask})
	for request, want := range map[string]string{
		"GET /history/detail":                         "the endpoint GET /history/detail",
		"POST /process-instance/x/modification":       "the endpoint POST /process-instance/x/modification",
		"OPTIONS /task":                               "the endpoint OPTIONS /task",
		"GET /task?assigneeExpression=x":              `the parameter \"assigneeExpression\" of GET /task`,
		"GET /job/count?procesInstanceId=x":           `the parameter \"procesInstanceId\" of GET /job/count`,
		"DELETE /process-instance/x?cascade=true":     `the parameter \"cascade\"`,
		`POST /task {"orQueries":[{"other":"x"}]}`:    `the parameter \"other\" of POST /task`,
		"GET /task?sortBy=taskVariable&sortOrder=asc": `sorting by \"taskVariable\"`,
	} {
		endpoint, body, _ := strings.Cut(request, " {")
		r.unsupported = nil
		status, answer := r.try(endpoint, "{"+body)
		r.equal(request, status, http.StatusNotImplemented)
		r.contains(request, answer, want)
		r.equal("reports", len(r.unsupported), 1)
	}
}

func TestMediaTypes(t *testing.T) {
	r := newRig(t, []string{topicTask})
	for _, c := range []struct {
		endpoint, header, value string
		want                    int
	}{
		{"POST /task", "Content-Type", "Application/JSON; charset=utf-8", 200},
		{"POST /task", "Content-Type", "text/plain", 415},
		{"POST /task", "Content-Type", "", 415},
		{"POST /task", "Content-Type", "*/*", 415},
		{"GET /version", "Accept", "text/html, application/*;q=0.5", 200},
		{"GET /version", "Accept", "text/html", 406},
		{"GET /external-task/x/errorDetails", "Accept", "application/json", 406},
		{"POST /deployment/create", "Content-Type", "multipart/form-data; boundary=x", 400},
	} {
		request := newRequest(t.Context(), c.endpoint, "{}")
		request.Header.Set(c.header, c.value)
		status, _ := r.send(request)
		r.equal(fmt.Sprint(c), status, c.want)
	}
}

func TestABodyPastTheLimitIsRefusedUnread(t *testing.T) {
	r := newRig(t, []string{topicTask})
	request := newRequest(t.Context(), "POST /task", "")
	request.ContentLength, request.Body = 64<<20+1, io.NopCloser(iotest.ErrReader(io.ErrClosedPipe))
	status, body := r.send(request)
	r.equal("status", status, http.StatusRequestEntityTooLarge)
	r.contains("the answer", body, "64 MiB")
}

func TestAWrongShapeSpoilsNoLaterRequest(t *testing.T) {
	r := newRig(t, []string{topicTask})
	id := r.start("t", "")
	status, _ := r.try("POST /task", `{"name":[]}`)
	r.equal("the wrong shape", status, http.StatusBadRequest)
	r.do("DELETE /process-instance/"+id+"/variables/topic", "")
}

func TestHistoryThatOutlivesItsDefinitionForgetsIt(t *testing.T) {
	r := newRig(t, nil)
	r.start("t", "")
	r.do("DELETE /deployment/"+r.column("/deployment", "id"), "")
	r.equal("the key", r.column("/history/process-instance", "processDefinitionKey"), "p")
	r.equal("the version", r.column("/history/process-instance", "processDefinitionVersion"), "<nil>")
	r.equal("found by key", r.column("/history/process-instance?processDefinitionKey=p", "id"), "")
}

func TestRetriesInABatch(t *testing.T) {
	r := newRig(t, []string{topicTask})
	first, _ := r.start("t", ""), r.start("t", "")
	r.contains("the batch", r.do("POST /external-task/retries-async", `{"retries":7,"processInstanceIds":["`+first+`"]}`), `"totalJobs":1,`)
	r.equal("retries", r.column("/external-task", "retries"), "7 <nil>")
}

func TestConcurrentWorkersShareNoTask(t *testing.T) {
	const workers, each = 8, 25
	r := newRig(t, []string{topicTask})
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for range each {
				_, tasks := r.try("POST /external-task/fetchAndLock", fetchBody("t", time.Hour, time.Minute, ""))
				status, _ := r.try("POST /external-task/"+firstID(tasks)+"/complete", `{"workerId":"w"}`)
				r.equal("completing", status, http.StatusNoContent)
			}
		})
	}
	for range workers * each {
		r.start("t", "")
	}
	group.Wait()
	r.equal("completed", r.do("GET /history/process-instance/count?completed=true", ""), `{"count":200}`)
}

func FuzzRequests(f *testing.F) {
	for line := range strings.Lines(string(must(os.ReadFile("internal/rest/testdata/requests.txt")))) {
		if words := strings.SplitN(strings.TrimSpace(line), " ", 3); len(words) == 3 && words[0] != "#" {
			f.Add(words[0], words[1], words[2])
		}
	}
	f.Fuzz(func(t *testing.T, method, path, body string) {
		r := newRig(t, []string{topicTask, `<userTask id="Check"/>`})
		id := r.start("t", "")
		path = strings.NewReplacer("/x/", "/"+id+"/", "key/shipping", "key/p").Replace(path)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, method, fake.URL+path, strings.NewReader(body))
		if err != nil {
			t.Skip(err)
		}
		request.Header.Set("Content-Type", "application/json")
		status, answer := r.send(request)
		isJSON := status >= 400 || strings.HasPrefix(answer, "{") || strings.HasPrefix(answer, "[")
		if strings.Contains(answer, "has a bug") || isJSON && answer != "" && !json.Valid([]byte(answer)) {
			t.Fatal(status, answer)
		}
	})
}
