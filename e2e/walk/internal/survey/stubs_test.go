package survey_test

import (
	"errors"
	"net/http"
	"os"
	"testing"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
	"github.com/taskrig/taskrig/e2e/walk/internal/steps"
	"github.com/taskrig/taskrig/e2e/walk/internal/survey"
	"github.com/taskrig/taskrig/engine/fake"
)

// Models that need a JVM run unchanged, given the stubs that the fake asks for.
func TestModelsThatNeedAJVMRunWithStubs(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("TASKRIG_MODELS")
	if dir == "" {
		t.Skip("set TASKRIG_MODELS to a directory of models")
	}
	library, err := models.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range library {
		if file.Rewritten > 0 {
			file.Portable = file.Original
			runWithStubs(t, file)
		}
	}
}

// runWithStubs walks a model, adding the stubs that it lacks, until an instance completes.
func runWithStubs(t *testing.T, file *models.File) {
	plan := survey.Plan{Library: models.Library{file}, Length: 80, Mix: &steps.Mix{}}
	var stubs []string
	for seed := range uint64(60) {
		lacking := false
		f := fake.New(fake.Manual(lockstep.Epoch), fake.OnUnsupported(func(err error) {
			if missing, ok := errors.AsType[*fake.MissingStubError](err); ok {
				stubs, lacking = append(stubs, missing.ElementID), true
			} else {
				t.Errorf("%s: %v", file.Path, err)
			}
		}))
		for _, id := range stubs {
			f.Stub(id, func(*fake.Call) error { return nil })
		}
		episode := plan.Episode(seed)
		transcript, err := lockstep.Record(&lockstep.Engine{URL: fake.URL, Client: &http.Client{Transport: f}, SetClock: f.SetClock},
			episode.Origin, episode.Models, episode.Script)
		if err != nil {
			t.Fatalf("%s: %v", file.Path, err)
		}
		refused := transcript.Frames[0].Status == http.StatusBadRequest // as Camunda does: the walk compares that
		if refused || !lacking && completesAnInstance(transcript) {
			return
		}
	}
	t.Errorf("%s: no instance completed, with stubs for %v", file.Path, stubs)
}

func completesAnInstance(transcript *lockstep.Transcript) bool {
	for _, frame := range transcript.Frames {
		for _, record := range frame.Answer {
			if frame.Step.Path == "/history/process-instance" && lockstep.Fields(record)["state"] == "COMPLETED" {
				return true
			}
		}
	}
	return false
}
