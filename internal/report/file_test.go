package report

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/taskrig/taskrig/internal/bpmnfile"
)

//go:embed testdata/order.bpmn
var orderModel []byte

func order(name, visits string, events ...Event) Scenario {
	for i := range events {
		events[i].Instance = "1"
	}
	return Scenario{
		Name: name, Models: []Source{{"order.bpmn", orderModel}}, Timeline: events,
		Instances: []Instance{{ID: "1", Process: "order", State: "COMPLETED", Path: path(visits)}},
	}
}

func write(t testing.TB, page string, from origin, scenarios ...Scenario) *file {
	t.Helper()
	f, err := join(page, from.Suite, newEncoder(from))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scenarios {
		if err := f.add(s); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func recordsOf(t *testing.T, kept store) []record {
	t.Helper()
	lines, readErr := kept.lines()
	records, err := decode(lines)
	if err = errors.Join(readErr, err); err != nil {
		t.Fatal(err)
	}
	return records
}

func names(t *testing.T, f *file) (names []string) {
	t.Helper()
	for _, r := range recordsOf(t, f) {
		if r.Scenario != nil {
			names = append(names, r.Scenario.Name)
		}
	}
	return names
}

func newPage(t testing.TB) string { return filepath.Join(t.TempDir(), "new folder", "report.html") }

func TestCoverageAddsUpOverScenarios(t *testing.T) {
	f := write(t, newPage(t), origin{"a", "1"},
		order("retries", "start charge ship? ready __proto__?", Event{Kind: Retried, Element: "charge"}, Event{Kind: Incident, Element: "__proto__"}),
		order("is declined", "start charge! refused", Event{Kind: BPMNError, Element: "charge", Code: "declined"}),
		order("raises another error", "start charge", Event{Kind: BPMNError, Element: "__proto__", Code: "declined"}),
	)
	want := Coverage{
		Scenarios:    3,
		Elements:     Share{7, []string{"order: failed"}},
		Flows:        Share{4, []string{"order: toFailed, from refused to failed"}},
		FailureModes: Share{6, []string{"order: charge, incident", "order: charge, lock expiry", "order: __proto__, lock expiry"}},
	}
	if diff := cmp.Diff(want, measure(recordsOf(t, f))); diff != "" {
		t.Error(diff)
	}
}

func TestAnInstanceCoversItsOwnVersion(t *testing.T) {
	s := order("old version", "start")
	s.Models = append(s.Models, Source{"v2.bpmn", bytes.ReplaceAll(orderModel, []byte(`"start"`), []byte(`"begin"`))})
	missed := measure(recordsOf(t, write(t, newPage(t), origin{"a", "1"}, s))).Elements.Missed
	if slices.Contains(missed, "order: start") || !slices.Contains(missed, "order: begin") {
		t.Errorf("missed %q", missed)
	}
}

func TestProcessesOfOneRunShareThePage(t *testing.T) {
	page := newPage(t)
	var processes sync.WaitGroup
	for range 4 {
		processes.Go(func() { write(t, page, origin{"a", "1"}, slices.Repeat([]Scenario{order("s", "start")}, 25)...) })
	}
	processes.Wait()
	coverage := measure(recordsOf(t, write(t, page, origin{"a", "1"})))
	if coverage.Scenarios != 100 || coverage.Elements.Total != 7 {
		t.Errorf("got %d scenarios and %d elements, want 100 and 7", coverage.Scenarios, coverage.Elements.Total)
	}
}

func TestANewRunReplacesOnlyItsOwnSuite(t *testing.T) {
	page := newPage(t)
	old := write(t, page, origin{"a", "1"}, order("old", "start"))
	other := write(t, page, origin{"b", "1"}, order("before", "start"))
	again := write(t, page, origin{"a", "2"}, order("new", "start"))
	if err := other.add(order("after", "start")); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(names(t, old), names(t, other), names(t, again)); got != "[] [before after] [new]" {
		t.Errorf("the runs hold %s", got)
	}
}

func TestAPageCutShortIsMended(t *testing.T) {
	page := newPage(t)
	write(t, page, origin{"a", "1"}, order("whole", "start"), order("cut", "start"))
	content, _ := os.ReadFile(page)
	if err := os.Truncate(page, int64(len(content)-len(pageFoot)-10)); err != nil {
		t.Fatal(err)
	}
	if got := names(t, write(t, page, origin{"a", "1"}, order("next", "start"))); !slices.Equal(got, []string{"whole", "next"}) {
		t.Errorf("the page holds %q", got)
	}
}

func TestAnotherFileIsLeftAlone(t *testing.T) {
	page := filepath.Join(t.TempDir(), "index.html")
	if err := os.WriteFile(page, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := join(page, "a", newEncoder(origin{"a", "1"}))
	if content, _ := os.ReadFile(page); err == nil || !strings.Contains(err.Error(), "not a taskrig report") || string(content) != "mine" {
		t.Errorf("got error %v, and the file holds %q", err, content)
	}
}

func TestCoverageAloneStoresNothingThatAScenarioHolds(t *testing.T) {
	s := order("hunter2", "start charge", Event{Kind: Retried, Element: "charge", Text: "hunter2"})
	s.Failure, s.Instances[0].BusinessKey, s.Instances[0].Variables = "hunter2", "hunter2", map[string]string{"pin": "hunter2"}
	want := measure(recordsOf(t, write(t, newPage(t), origin{"a", "1"}, s)))
	for sharedRun, wantFiles := range map[string]int{"": 0, "parallel": 1} {
		temporary := t.TempDir()
		t.Setenv("TMPDIR", temporary)
		t.Setenv("TMP", temporary) // Windows
		kept, err := openStore("", sharedRun)
		if err != nil || kept.add(s) != nil {
			t.Fatal("cannot add the scenario: ", err)
		}
		if diff := cmp.Diff(want, measure(recordsOf(t, kept))); diff != "" {
			t.Error(diff)
		}
		files, _ := os.ReadDir(temporary)
		if lines, _ := kept.lines(); bytes.Contains(lines, []byte("hunter2")) || len(files) != wantFiles {
			t.Errorf("the run %q left the files %v and the records\n%s", sharedRun, files, lines)
		}
	}
}

func TestNoTextEndsTheDataBlock(t *testing.T) {
	const hostile = "</script><!--\n\xff"
	s := order(hostile, "start", Event{Text: hostile})
	s.Instances[0].Variables = map[string]string{hostile: hostile}
	page := newPage(t)
	write(t, page, origin{"a", "1"}, s)
	content, _ := os.ReadFile(page)
	_, records, _ := bytes.Cut(content, []byte(recordsMark))
	records, whole := bytes.CutSuffix(records, []byte(pageFoot))
	if !whole || bytes.ContainsRune(records, '<') || !utf8.Valid(content) {
		t.Errorf("the records are not inert:\n%s", records)
	}
}

func TestAHugeScenarioIsAbridgedButCountsWhole(t *testing.T) {
	events := slices.Repeat([]Event{{Text: "x"}}, 3*maxEvents)
	events[0].Text = "a" + strings.Repeat("é", maxText)
	events[len(events)/2] = Event{Kind: LockExpired, Element: "charge"}
	s := recordsOf(t, write(t, newPage(t), origin{"a", "1"}, order("long", "start", events...)))[2].Scenario
	if len(s.Timeline) != maxEvents+1 || s.Timeline[maxEvents/2].Text != "… 4000 events left out …" {
		t.Errorf("%d events were kept", len(s.Timeline))
	}
	if text := s.Timeline[0].Text; !strings.HasSuffix(text, "é… (8001 bytes)") || len(text) > maxText+20 {
		t.Errorf("a long text ends in %q", text[len(text)-20:])
	}
	if got := s.Instances[0].Modes["charge"]; !slices.Equal(got, []string{modeLockExpired}) {
		t.Errorf("the modes are %q", got)
	}
}

func BenchmarkAdd(b *testing.B) {
	f := write(b, newPage(b), origin{"a", "1"})
	s := order("retries", "start charge ship ready __proto__", slices.Repeat([]Event{{At: time.Minute, Kind: Retried, Element: "charge", Text: "refused"}}, 10)...)
	for b.Loop() {
		if err := f.add(s); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAnUnreadableModelSpoilsNothingElse(t *testing.T) {
	page, err := Live([]Source{{"odd.bpmn", []byte("\x00<")}}, []Scenario{order("sound", "start")})
	if err != nil || !bytes.Contains(page, []byte(`"file":"odd.bpmn"`)) || !bytes.Contains(page, []byte(`"elements":["start"]`)) {
		t.Errorf("the page lacks a model or the instance (error: %v)", err)
	}
}

// BenchmarkRealModels draws every model in the directory that TASKRIG_MODELS names.
func BenchmarkRealModels(b *testing.B) {
	if os.Getenv("TASKRIG_MODELS") == "" {
		b.Skip("TASKRIG_MODELS names no directory of models")
	}
	files, err := bpmnfile.Find(nil, os.Getenv("TASKRIG_MODELS"))
	if err != nil {
		b.Fatal(err)
	}
	var s Scenario
	for _, file := range files {
		s.Models = append(s.Models, Source{file.Path, file.Data})
	}
	page := newPage(b)
	for run := 0; b.Loop(); run++ {
		write(b, page, origin{"a", fmt.Sprint(run)}, s)
	}
}
