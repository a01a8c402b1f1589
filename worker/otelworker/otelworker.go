// Package otelworker gives a worker OpenTelemetry traces and metrics.
//
// Each run of a handler is a consumer span. The metrics are:
//
//	taskrig.deliveries        counter, by topic and outcome
//	taskrig.handler.duration  histogram in seconds, by topic and outcome
//	taskrig.report.resends    counter, by topic and outcome
//	taskrig.tasks             gauge, by stage: waiting, running, reporting, abandoned
//	taskrig.healthy           gauge, 1 or 0
//
// No variable is recorded. To trace the requests to the engine too, give the
// engine's client an instrumented transport.
package otelworker

import (
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/taskrig/taskrig/worker"
)

const scope = "github.com/taskrig/taskrig/worker/otelworker"

// Config chooses where telemetry goes. What is nil is taken from otel's globals.
type Config struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider

	// Propagator finds a parent span in the task's String variables, such as a
	// traceparent that was given to the process instance at its start.
	Propagator propagation.TextMapPropagator
}

// Instrument adds tracing to w as a middleware, and registers its metrics.
func Instrument(w *worker.Worker, config Config) error {
	if config.TracerProvider == nil {
		config.TracerProvider = otel.GetTracerProvider()
	}
	if config.MeterProvider == nil {
		config.MeterProvider = otel.GetMeterProvider()
	}
	if config.Propagator == nil {
		config.Propagator = otel.GetTextMapPropagator()
	}
	if err := measure(w, config.MeterProvider.Meter(scope)); err != nil {
		return err
	}
	w.Use(tracing(config.TracerProvider.Tracer(scope), config.Propagator))
	return nil
}
