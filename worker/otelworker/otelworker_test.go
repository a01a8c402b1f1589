package otelworker_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/worker"
	"github.com/taskrig/taskrig/worker/otelworker"
)

func ExampleInstrument() {
	w := worker.New(engine.NewClient("http://localhost:8080/engine-rest"))
	if err := otelworker.Instrument(w, otelworker.Config{}); err != nil { // otel's global providers
		log.Fatal(err)
	}
	fmt.Println(w.Health().Status)
	// Output: stopped
}

const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"

var results = map[string]error{"done": nil, "business": worker.BPMNError("known", ""), "error": errors.New("down\xff")}

func TestSpansAndMetrics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		e := fake.New()
		defer e.Close()
		client := engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: e}))
		model, err := os.ReadFile("../testdata/plain.bpmn")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(client.Deploy(t.Context(), engine.Deployment{Resources: []engine.Resource{{Name: "plain.bpmn", Content: model}}})).Error().NotTo(HaveOccurred())

		spans, reader := tracetest.NewSpanRecorder(), metric.NewManualReader()
		w := worker.New(client, worker.Logger(slog.New(slog.DiscardHandler)))
		g.Expect(otelworker.Instrument(w, otelworker.Config{
			TracerProvider: trace.NewTracerProvider(trace.WithSpanProcessor(spans)),
			MeterProvider:  metric.NewMeterProvider(metric.WithReader(reader)),
			Propagator:     propagation.TraceContext{},
		})).To(Succeed())
		w.Handle("work", func(_ context.Context, task *worker.Task) error {
			time.Sleep(time.Second)
			if task.BusinessKey == "panic" {
				panic("boom")
			}
			return results[task.BusinessKey]
		})
		ctx, stop := context.WithCancel(t.Context())
		defer synctest.Wait()
		defer stop()
		go func() { g.Expect(w.Run(ctx)).To(Succeed()) }()
		for _, key := range []string{"done", "business", "error", "panic"} {
			vars := engine.Vars{"traceparent": "00-" + traceID + "-00f067aa0ba902b7-01"}
			g.Expect(client.Start(ctx, engine.Start{Key: "plain", BusinessKey: key, Variables: vars})).Error().NotTo(HaveOccurred())
			time.Sleep(2 * time.Second)
		}

		var statuses []string
		for _, span := range spans.Ended() {
			g.Expect(span.Name()).To(Equal("process work"))
			g.Expect(span.Parent().TraceID().String()).To(Equal(traceID))
			g.Expect(span.Attributes()).To(ContainElement(attribute.String("camunda.activity.id", "Work")))
			statuses = append(statuses, fmt.Sprint(span.Status()))
		}
		g.Expect(statuses).To(HaveExactElements("{Unset }", "{Unset }", "{Error down\uFFFD}", "{Error panic}"))

		var collected metricdata.ResourceMetrics
		g.Expect(reader.Collect(ctx, &collected)).To(Succeed())
		g.Expect(flatten(collected)).To(And(
			HaveKeyWithValue("taskrig.deliveries completed", 1.0),
			HaveKeyWithValue("taskrig.deliveries bpmn_error", 1.0),
			HaveKeyWithValue("taskrig.deliveries retry", 2.0),
			HaveKeyWithValue("taskrig.handler.duration retry", 2.0),
			HaveKeyWithValue("taskrig.tasks running", 0.0),
			HaveKeyWithValue("taskrig.healthy ", 1.0),
		))
	})
}

// flatten names each point by its metric and its outcome or stage.
func flatten(collected metricdata.ResourceMetrics) map[string]float64 {
	points := map[string]float64{}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		add := func(attributes attribute.Set, value float64) {
			outcome, _ := attributes.Value("taskrig.outcome")
			stage, _ := attributes.Value("taskrig.stage")
			points[m.Name+" "+outcome.AsString()+stage.AsString()] = value
		}
		switch data := m.Data.(type) {
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, float64(point.Value))
			}
		case metricdata.Gauge[int64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, float64(point.Value))
			}
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, point.Sum)
			}
		}
	}
	return points
}
