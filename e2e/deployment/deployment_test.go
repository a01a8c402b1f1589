package deployment

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/internal/bpmn/bpmntest"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

var (
	engineURL = flag.String("engine", "", "the REST API of a running Camunda, in place of a container")
	mutations = flag.Int("mutations", 1000, "how many damaged models to try")
	seed      = flag.Uint64("seed", 1, "chooses the damage")
)

// TestFakeAnswersDeploymentsAsCamundaDoes tries the recorded cases and the models
// in TASKRIG_MODELS, a list of directories, and then damaged copies of them.
func TestFakeAnswersDeploymentsAsCamundaDoes(t *testing.T) {
	camunda := server{realEngine(t), http.DefaultClient}
	inMemory := fake.New()
	defer inMemory.Close()
	ours := server{fake.URL, &http.Client{Transport: inMemory}}

	var tried, refused, excused int
	compare := func(name string, model []byte) answer {
		want, got := camunda.deploy(t, model), ours.deploy(t, model)
		if tried++; want.Status != http.StatusOK {
			refused++
		}
		if diff := cmp.Diff(want, got); diff != "" && deviates(model, want, got) {
			excused++
		} else if diff != "" {
			t.Errorf("%s (-Camunda +fake):\n%s", name, diff)
		}
		return want
	}

	var models []bpmnfile.File
	for _, c := range bpmntest.Cases() {
		if got := compare(c.Name, c.Model).Message; got != c.Refusal && !isNullPointer(c.Refusal) {
			t.Errorf("%s: Camunda says %q, but the record has %q", c.Name, got, c.Refusal)
		}
		models = append(models, bpmnfile.File{Path: c.Name, Data: c.Model})
	}
	files, err := bpmnfile.Find(nil, filepath.SplitList(os.Getenv("TASKRIG_MODELS"))...)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		file.Data = bpmnfile.WithHistoryTimeToLive(file.Data, bpmnfile.DefaultTimeToLive)
		if compare(file.Path, file.Data).Status == http.StatusOK {
			models = append(models, file)
		}
	}
	for i := range *mutations {
		r := rand.New(rand.NewPCG(*seed, uint64(i)))
		model := pick(r, models)
		damaged, how := mutate(r, string(model.Data))
		compare(model.Path+": "+how, []byte(damaged))
	}
	t.Logf("%d deployments, of which Camunda refused %d; %d differ by a named deviation", tried, refused, excused)
}

// deviates names each way in which the fake's answer may differ.
func deviates(model []byte, camunda, ours answer) bool {
	switch {
	// The fake takes these, and asks for a stub. An engine needs a plugin or a library for them.
	case strings.Contains(camunda.Message, "mandatory on") && bytes.Contains(model, []byte(":connector>")),
		strings.Contains(camunda.Message, "ENGINE-09008 Exception while instantiating class"):
		return true
	// Both refuse a repeated id, but may take different twins for it in the errors that follow.
	case strings.Contains(camunda.Message, "cvc-id.2") && strings.Contains(ours.Message, "cvc-id.2"):
		return firstError(camunda) == firstError(ours)
	// Both refuse, in other words. A JVM drops the text of a frequent NullPointerException.
	case isNullPointer(camunda.Message) || isNullPointer(ours.Message),
		strings.Contains(ours.Message, "taskrig's limit"), strings.Contains(ours.Message, "The XML is not well-formed"):
		return camunda.Status == ours.Status
	}
	return false
}

func firstError(a answer) string {
	first, _, _ := strings.Cut(a.Message, " | ")
	return first
}

func isNullPointer(message string) bool {
	cause, aborted := strings.CutPrefix(message, "ENGINE-01009 Error while parsing process. ")
	return aborted && (cause == "null." || strings.HasPrefix(cause, "Cannot invoke "))
}

func realEngine(t *testing.T) string {
	if *engineURL != "" {
		return *engineURL
	}
	if !strings.EqualFold(os.Getenv("TASKRIG_ENGINE"), "camunda") {
		t.Skip("needs TASKRIG_ENGINE=camunda, or -engine URL")
	}
	image, err := e2e.ChosenImage()
	if err != nil {
		t.Fatal(err)
	}
	container, err := e2e.Run(t.Context(), image, e2e.WithoutJobExecutor(), e2e.WithSettings(map[string]any{"logging.level.root": "OFF"}))
	testcontainers.CleanupContainer(t, container)
	if err != nil {
		t.Fatal(err)
	}
	url, err := container.URL(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return url
}

type server struct {
	url    string
	client *http.Client
}

// An answer is the status of a deployment and, for a refusal, the whole body.
type answer struct {
	Status        int
	Type, Message string
	Code, Details any
}

// deploy sends a model, and deletes it again if it was taken.
func (s server) deploy(t *testing.T, model []byte) answer {
	t.Helper()
	var form bytes.Buffer
	writer := multipart.NewWriter(&form)
	file, _ := writer.CreateFormFile("model", bpmntest.Resource)
	_, err := file.Write(model)
	if err := errors.Join(err, writer.WriteField("tenant-id", "deployment-test"), writer.Close()); err != nil {
		t.Fatal(err)
	}
	var body struct {
		answer
		ID string
	}
	status, text := s.send(t, http.MethodPost, "/deployment/create", writer.FormDataContentType(), &form)
	if err := json.Unmarshal(text, &body); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	if body.Status = status; status == http.StatusOK {
		if status, text := s.send(t, http.MethodDelete, "/deployment/"+body.ID+"?cascade=true", "application/json", nil); status != http.StatusNoContent {
			t.Fatalf("delete a deployment: %d %s", status, text)
		}
	}
	return body.answer
}

func (s server) send(t *testing.T, method, path, contentType string, body io.Reader) (int, []byte) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.url+path, body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", contentType)
	response, err := s.client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, text
}
