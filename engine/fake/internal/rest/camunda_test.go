package rest

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"flag"

	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/internal/engineclock"
)

var record = flag.String("record", "",
	"record the answers anew from the empty Camunda at this `URL`, which runs no jobs; its clock is moved")

const recording = "testdata/camunda.json.gz"

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// TestAgreesWithCamunda holds the fake to Camunda 7.24's recorded answers: to the requests in
// testdata, and to queries made for every filter and sort key of every table.
func TestAgreesWithCamunda(t *testing.T) {
	engine := core.New(core.Config{})
	now := core.TimeOf(epoch)
	fake := &session{t: t, base: "http://camunda/engine-rest", setClock: func(at time.Time) { now = core.TimeOf(at) }}
	fake.roundTrip = func(r *http.Request) (*http.Response, error) {
		call, w := Read(r), httptest.NewRecorder()
		defer call.Release()
		call.Run(engine, now)
		w.Header().Set("Content-Type", call.ContentType)
		w.Header().Set("Content-Disposition", call.Disposition)
		w.WriteHeader(call.Status)
		w.Body.Write(call.Body)
		return w.Result(), nil
	}
	answers := fake.setUp()
	queries := queriesFor(engine, fake)
	answers = append(answers, fake.ask(queries)...)
	if *record != "" {
		camunda := realSession(t)
		save(t, append(camunda.setUp(), camunda.ask(queries)...))
	}
	recorded := load(t)
	if len(recorded) != len(answers) {
		t.Fatalf("%d answers are recorded, but there are %d requests: run with -record", len(recorded), len(answers))
	}
	for i, got := range answers {
		if diff := cmp.Diff(recorded[i], got); diff != "" {
			t.Errorf("%s (-Camunda +fake):\n%s", got.Request, diff)
		}
	}
}

func (s *session) setUp() (answers []exchange) {
	for i, line := range lines(s.t, "testdata/setup.txt") {
		s.setClock(epoch.Add(time.Duration(i) * time.Second))
		answers = append(answers, s.exchange(line, true))
	}
	return answers
}

func (s *session) ask(queries []generated) (answers []exchange) {
	for _, q := range queries {
		answers = append(answers, q.summarize(s.exchange(q.line, false)))
	}
	for _, line := range lines(s.t, "testdata/requests.txt") {
		answers = append(answers, s.exchange(line, false))
	}
	return answers
}

func realSession(t *testing.T) *session {
	client := engine.NewClient(*record)
	clock, err := engineclock.Open(t.Context(), client)
	must(t, err)
	s := &session{t: t, base: *record, roundTrip: http.DefaultClient.Do, setClock: func(at time.Time) { must(t, clock.Set(t.Context(), at)) }}
	t.Cleanup(func() {
		for _, row := range s.list("deployment") {
			must(t, client.DeleteDeployment(context.Background(), row["id"].(string)))
		}
		must(t, clock.Close(context.Background()))
	})
	return s
}

func lines(t *testing.T, path string) (lines []string) {
	data, err := os.ReadFile(path)
	must(t, err)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func save(t *testing.T, answers []exchange) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(t, json.NewEncoder(w).Encode(answers))
	must(t, w.Close())
	must(t, os.WriteFile(recording, packed.Bytes(), 0o644))
}

func load(t *testing.T) (answers []exchange) {
	packed, err := os.ReadFile(recording)
	must(t, err)
	r, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	must(t, json.NewDecoder(r).Decode(&answers))
	return answers
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
