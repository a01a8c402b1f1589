package expressions

import (
	"context"
	"flag"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/e2e/walk/internal/exprgen"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	_ "github.com/taskrig/taskrig/engine/fake/javascript"
	"github.com/taskrig/taskrig/internal/engineclock"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the random cases")
	cases  = flag.Int("cases", 1000, "how many random cases to ask about")
	record = flag.Bool("record", false, "rewrite the recorded answers")
	url    = flag.String("url", "", "the REST URL of a running engine to use instead of a container")
)

// Each line of these files is a kind, a text and Camunda's answer, between tabs.
const (
	chosenFile = "testdata/chosen.tsv" // to add a case, write its first two fields and record
	randomFile = "testdata/random.tsv"
)

type row struct {
	question
	answer string
}

func readRows(t *testing.T, file string) (rows []row) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		fields := append(strings.Split(strings.TrimRight(line, "\r\n"), "\t"), "")
		rows = append(rows, row{question{fields[0], fields[1]}, fields[2]})
	}
	return rows
}

func askFake(t *testing.T, q question) string {
	t.Helper()
	e := fake.New(fake.Manual(start))
	defer e.Close()
	return probe{t, fake.URL, &http.Client{Transport: e}, e.SetClock}.ask(q)
}

func TestRecorded(t *testing.T) {
	for _, r := range slices.Concat(readRows(t, chosenFile), readRows(t, randomFile)) {
		if got := askFake(t, r.question); got != r.answer {
			t.Errorf("%s %s\n   fake: %s\nCamunda: %s", r.kind, r.text, got, r.answer)
		}
	}
}

func TestLive(t *testing.T) {
	camunda := realEngine(t)
	t.Run("chosen", func(t *testing.T) { compare(t, camunda, readRows(t, chosenFile), chosenFile) })
	t.Run("random", func(t *testing.T) { compare(t, camunda, randomRows(), randomFile) })
}

func compare(t *testing.T, camunda probe, rows []row, file string) {
	t.Helper()
	camunda.t = t
	var table strings.Builder
	refused := 0
	for _, r := range rows {
		got := askFake(t, r.question)
		if strings.Contains(got, "is not supported by the fake") && file == randomFile {
			t.Logf("%s: %s", r.text, got)
			refused++
			continue
		}
		want := camunda.ask(r.question)
		if got != want {
			t.Errorf("%s %s\n   fake: %s\nCamunda: %s", r.kind, r.text, got, want)
		}
		table.WriteString(r.kind + "\t" + r.text + "\t" + want + "\n")
	}
	t.Logf("compared %d cases; the fake refused %d more as unsupported", len(rows)-refused, refused)
	if refused > 5+len(rows)/50 {
		t.Error("the fake refused more than one case in fifty")
	}
	if *record {
		camunda.check(os.WriteFile(file, []byte(table.String()), 0o600))
	}
}

func randomRows() (rows []row) {
	g := exprgen.New(rand.New(rand.NewPCG(*seed, 0)))
	for i := range *cases {
		switch n := i % 20; {
		case n < 3:
			kind := [...]string{"timeDuration", "timeDate", "timeCycle"}[n]
			rows = append(rows, row{question: question{kind, g.Timer(kind)}})
		case n < 6:
			rows = append(rows, row{question: question{"expression", g.Condition()}})
		default:
			rows = append(rows, row{question: question{"expression", g.Any()}})
		}
	}
	return rows
}

func realEngine(t *testing.T) probe {
	t.Helper()
	p := probe{t: t, url: *url, client: &http.Client{Timeout: time.Minute}}
	if p.url == "" {
		if !strings.EqualFold(os.Getenv("TASKRIG_ENGINE"), "camunda") {
			t.Skip("set TASKRIG_ENGINE=camunda to compare with a real engine")
		}
		image, err := e2e.ChosenImage()
		p.check(err)
		// A warm JVM would drop the message of an exception that it has often thrown.
		keepMessages := testcontainers.WithEnv(map[string]string{"JAVA_TOOL_OPTIONS": "-XX:-OmitStackTraceInFastThrow"})
		container, err := e2e.Run(t.Context(), image, e2e.WithoutJobExecutor(), keepMessages)
		testcontainers.CleanupContainer(t, container)
		p.check(err)
		p.url, err = container.URL(t.Context())
		p.check(err)
	}
	clock, err := engineclock.Open(t.Context(), engine.NewClient(p.url))
	p.check(err)
	t.Cleanup(func() { p.check(clock.Close(context.WithoutCancel(t.Context()))) })
	p.setClock = func(now time.Time) error { return clock.Set(t.Context(), now) }
	return p
}
