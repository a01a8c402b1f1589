package worker_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

func Example() {
	url, stopEngine := startEngine(engine.Vars{"recipient": "ada@example.org"})
	defer stopEngine()

	w := worker.New(engine.NewClient(url))
	w.Handle("work", func(ctx context.Context, task *worker.Task) error {
		var mail struct{ Recipient string }
		if err := task.Decode(&mail); err != nil {
			return worker.Incident(err) // retrying cannot help
		}
		fmt.Println("sending to", mail.Recipient)
		task.Set("sent", true)
		return nil // completes the task
	})

	ctx := untilFirstReport(w)
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := w.Run(ctx); err != nil { // until ctx ends; then it drains
		log.Print(err)
	}
	// Output:
	// sending to ada@example.org
	// completed ""
}

func ExampleBPMNError() {
	for _, code := range []string{"known", "misspelt"} {
		handleOne(nil, func(context.Context, *worker.Task) error {
			return worker.BPMNError(code, "", engine.Vars{"reason": "no such mailbox"})
		})
	}
	// Output:
	// bpmn_error ""
	// incident "nothing catches BPMN error \"misspelt\" at Work; caught there: \"known\""
}

func ExampleIncident() {
	handleOne(nil, func(context.Context, *worker.Task) error {
		return worker.Incident(errors.New("the template is missing"))
	})
	// Output: incident "the template is missing"
}

func ExampleRetry() {
	errRateLimited := errors.New("rate limited")
	handleOne(nil, func(_ context.Context, task *worker.Task) error {
		remaining := 10
		if task.Retries != nil {
			remaining = *task.Retries - 1
		}
		return worker.Retry(errRateLimited, remaining, 30*time.Second)
	})
	// Output: retry "rate limited"
}

func ExampleTimeout() {
	handleOne(nil, func(ctx context.Context, _ *worker.Task) error {
		<-ctx.Done()
		return context.Cause(ctx)
	}, worker.Timeout(time.Millisecond))
	// Output: retry "the handler timed out after 1ms"
}

func ExampleTyped() {
	type order struct {
		ID    int64    `json:"orderId"`
		Items []string `json:"items"`
	}
	type invoice struct {
		Total  int    `json:"total"`
		Remark string `json:"remark,omitempty"`
		Draft  bool   `json:"draft" camunda:"local"`
	}
	bill := worker.Typed(func(ctx context.Context, o order) (invoice, error) {
		fmt.Println(o.ID, o.Items, worker.TaskFrom(ctx).ActivityID)
		return invoice{Total: 5 * len(o.Items)}, nil
	})
	handleOne(engine.Vars{"orderId": int64(9007199254740993), "items": []string{"tea", "milk"}}, bill)
	// Output:
	// 9007199254740993 [tea milk] Work
	// completed ""
}

func ExampleTask_IdempotencyKey() {
	payments := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		fmt.Println("has a key:", r.Header.Get("Idempotency-Key") != "")
	}))
	defer payments.Close()

	handleOne(nil, func(ctx context.Context, task *worker.Task) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, payments.URL, nil)
		if err != nil {
			return err
		}
		request.Header.Set("Idempotency-Key", task.IdempotencyKey())
		response, err := payments.Client().Do(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	})
	// Output:
	// has a key: true
	// completed ""
}

func ExampleWorker_Handle() {
	url, stop := startEngine(engine.Vars{"recipient": "ada@example.org", "iban": "not for this worker"})
	defer stop()
	handler := func(_ context.Context, task *worker.Task) error {
		fmt.Println(len(task.Variables), "variable")
		return nil
	}

	w := worker.New(engine.NewClient(url), worker.Concurrency(32), worker.Retries(retrycycle.Linear{}))
	w.Handle("work", handler,
		worker.Concurrency(2),
		worker.Timeout(time.Hour),
		worker.Variables("recipient"),
		worker.Filter{ProcessKeys: []string{"plain"}, WithoutTenant: true},
	)
	runOnce(w)
	// Output:
	// 1 variable
	// completed ""
}

func ExampleWorker_Use() {
	url, stop := startEngine(nil)
	defer stop()
	w := worker.New(engine.NewClient(url), quiet)
	w.Handle("work", func(context.Context, *worker.Task) error { return os.ErrPermission })

	w.Use(func(next worker.Handler) worker.Handler {
		return func(ctx context.Context, task *worker.Task) error {
			err := next(ctx, task)
			if errors.Is(err, os.ErrPermission) {
				return worker.Incident(err)
			}
			return err
		}
	})
	runOnce(w)
	// Output: incident "permission denied"
}

func ExampleWorker_Observe() {
	url, stop := startEngine(nil)
	defer stop()
	w := worker.New(engine.NewClient(url), quiet)
	w.Handle("work", func(context.Context, *worker.Task) error { return errors.New("the printer is jammed") })

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	w.Observe(func(report worker.Report) {
		fmt.Println(report.Topic, report.Outcome, report.Message)
		cancel()
	})
	if err := w.Run(ctx); err != nil {
		log.Print(err)
	}
	// Output: work retry the printer is jammed
}

func ExampleWorker_HealthHandler() {
	w := worker.New(engine.NewClient("http://localhost:8080/engine-rest"))
	mux := http.NewServeMux()
	mux.Handle("GET /health", w.HealthHandler())

	answer := httptest.NewRecorder()
	mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/health", nil))
	fmt.Print(answer.Code, " ", answer.Body)
	// Output: 503 {"status":"stopped","waiting":0,"running":0,"reporting":0,"abandoned":0}
}
