package survey_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/survey"
)

// fault makes the fake misbehave, by rewriting what goes into it or comes out of it.
type fault struct {
	name, path    string
	inRequest     bool
	pattern, with string
}

var faults = []fault{
	{"a lock lasts a millisecond too long", "/fetchAndLock", true, `"lockDuration":60000`, `"lockDuration":60001`},
	{"a failure forgets its wait", "/failure", true, `"retryTimeout":\d+`, `"retryTimeout":0`},
	{"local variables leak", "/failure", true, `"localVariables"`, `"variables"`},
	{"a BPMN error loses its code", "/bpmnError", true, `"errorCode":"e\d"`, `"errorCode":"other"`},
	{"any worker may report", "/external-task/", true, `"workerId":"w2"`, `"workerId":"w1"`},
	{"descending order is ignored", "/", true, `"sortOrder":"desc"`, `"sortOrder":"asc"`},
	{"every boundary event interrupts", "/deployment/create", true, `cancelActivity="false"`, ``},
	{"asyncAfter is ignored", "/deployment/create", true, `camunda:asyncAfter="true"`, ``},
	{"sequential instances run in parallel", "/deployment/create", true, `isSequential="true"`, ``},
	{"an end listener runs at the start", "/deployment/create", true, `event="end"`, `event="start"`},
	{"a terminate event is a plain end", "/deployment/create", true, `<terminateEventDefinition/>`, ``},
	{"an error has another type", "/", false, `"NullValueException"`, `"ProcessEngineException"`},
	{"an error has another text", "/", false, `does not exist`, `was not found`},
	{"an error has another code", "/", false, `"code":0`, `"code":null`},
	{"a Long is called an Integer", "/variable-instance", false, `"Long"`, `"Integer"`},
	{"a null field is left out", "/job", false, `"tenantId":null,`, ``},
	{"a task's execution is its instance", "/external-task", false, `"executionId":"[^"]+"([^}]*?"processInstanceId":("[^"]+"))`, `"executionId":$2$1`},
	{"history forgets a cancellation", "/history/activity-instance", false, `"canceled":true`, `"canceled":false`},
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (f fault) fake() *lockstep.Engine {
	pattern := regexp.MustCompile(f.pattern)
	rewrite := func(body io.Reader) (io.ReadCloser, int64) {
		text, _ := io.ReadAll(body)
		rewritten := pattern.ReplaceAllString(string(text), f.with)
		return io.NopCloser(strings.NewReader(rewritten)), int64(len(rewritten))
	}
	engine := survey.Fake()
	sound := engine.Client.Transport
	engine.Client.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
		applies := strings.Contains(r.URL.Path, f.path)
		if applies && f.inRequest {
			r.Body, r.ContentLength = rewrite(r.Body)
		}
		response, err := sound.RoundTrip(r)
		if err == nil && applies && !f.inRequest {
			response.Body, response.ContentLength = rewrite(response.Body)
		}
		return response, err
	})
	return engine
}

func TestPlantedFaultsAreCaught(t *testing.T) {
	t.Parallel()
	var recorded []*lockstep.Transcript
	if err := survey.EachTranscript([]string{transcripts}, func(_ string, transcript *lockstep.Transcript) error {
		recorded = append(recorded, transcript)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	for _, f := range faults {
		if !f.isCaught(recorded) {
			t.Errorf("no transcript catches that %s", f.name)
		}
	}
}

// isCaught replays the transcripts in which the fault has something to rewrite.
func (f fault) isCaught(recorded []*lockstep.Transcript) bool {
	pattern := regexp.MustCompile(f.pattern)
	for _, transcript := range recorded {
		for _, frame := range transcript.Frames {
			text := string(frame.Step.Body)
			for _, name := range frame.Step.Files {
				text += transcript.Models[name]
			}
			if !f.inRequest || strings.Contains(frame.Step.Path, f.path) && pattern.MatchString(text) {
				if len(lockstep.Replay(transcript, f.fake()).Disagreements) > 0 {
					return true
				}
				break
			}
		}
	}
	return false
}

// soundReference is a fake that stands in for the real engine, and starts afresh with each episode.
func soundReference() *lockstep.Engine {
	current := survey.Fake()
	return &lockstep.Engine{
		URL:    current.URL,
		Client: &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) { return current.Client.Transport.RoundTrip(r) })},
		SetClock: func(to time.Time) error {
			if to.Equal(lockstep.Epoch) {
				current = survey.Fake()
			}
			return current.SetClock(to)
		},
	}
}

func TestADisagreementShrinks(t *testing.T) {
	t.Parallel()
	forgetsTheWait := faults[1]
	walker := &survey.Walker{Real: soundReference(), NewFake: forgetsTheWait.fake, Tally: survey.NewTally()}
	plan := survey.Plan{Features: []string{"parallel", "exclusive", "subprocess", "timer"}, Length: 60}
	for seed := uint64(1); len(walker.Tally.Findings()) == 0; seed++ {
		if _, err := walker.Walk(plan.Episode(seed)); err != nil || seed > 50 {
			t.Fatalf("nothing found by seed %d: %v", seed, err)
		}
	}
	finding := walker.Tally.Findings()[0]
	if err := walker.Shrink(finding, 150); err != nil {
		t.Fatal(err)
	}

	var report strings.Builder
	finding.Print(&report, true)
	const deployStartLockFail = 4
	if len(finding.Transcript.Frames) != deployStartLockFail || strings.Count(report.String(), "<sequenceFlow") > 3 {
		t.Errorf("the reproducer is not short:\n%s", &report)
	}
	if again := lockstep.Replay(finding.Transcript, forgetsTheWait.fake()); len(again.Disagreements) != 1 {
		t.Errorf("the reproducer gives %d disagreements, want 1:\n%s", len(again.Disagreements), &report)
	}
}
