package worker_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/worker"
)

// What the examples share: an engine with one task on the topic "work", whose
// model catches the BPMN error "known".

var quiet = worker.Logger(slog.New(slog.DiscardHandler))

func startEngine(vars engine.Vars) (url string, stop func()) {
	e := fake.New()
	client := clientOn(e)
	must(client.Deploy(context.Background(), models()))
	must(client.Start(context.Background(), engine.Start{Key: "plain", Variables: vars}))
	server := httptest.NewServer(e)
	return server.URL + "/engine-rest", func() {
		e.Close()
		server.Close()
	}
}

// untilFirstReport prints how the first delivery ends, and then ends its context.
func untilFirstReport(w *worker.Worker) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	w.Observe(func(report worker.Report) {
		fmt.Printf("%s %q\n", report.Outcome, report.Message)
		cancel()
	})
	return ctx
}

// handleOne runs handler for one task that has these variables.
func handleOne(vars engine.Vars, handler worker.Handler, options ...worker.Option) {
	url, stop := startEngine(vars)
	defer stop()
	w := worker.New(engine.NewClient(url), append(options, quiet)...)
	w.Handle("work", handler)
	runOnce(w)
}

func runOnce(w *worker.Worker) {
	if err := w.Run(untilFirstReport(w)); err != nil {
		fmt.Println(err)
	}
}
