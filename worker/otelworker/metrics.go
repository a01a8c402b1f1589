package otelworker

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/taskrig/taskrig/worker"
)

func measure(w *worker.Worker, meter metric.Meter) error {
	return errors.Join(measureDeliveries(w, meter), measureHealth(w, meter))
}

func measureDeliveries(w *worker.Worker, meter metric.Meter) error {
	deliveries, deliveriesErr := meter.Int64Counter("taskrig.deliveries",
		metric.WithUnit("{delivery}"), metric.WithDescription("Deliveries of tasks that have ended."))
	resends, resendsErr := meter.Int64Counter("taskrig.report.resends",
		metric.WithUnit("{request}"), metric.WithDescription("Reports that had to be repeated."))
	duration, durationErr := meter.Float64Histogram("taskrig.handler.duration",
		metric.WithUnit("s"), metric.WithDescription("Time that handlers ran."),
		metric.WithExplicitBucketBoundaries(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 600))
	if err := errors.Join(deliveriesErr, resendsErr, durationErr); err != nil {
		return err
	}
	w.Observe(func(report worker.Report) {
		ctx := context.Background()
		by := metric.WithAttributes(topicKey.String(report.Topic), attribute.String("taskrig.outcome", string(report.Outcome)))
		deliveries.Add(ctx, 1, by)
		if report.Resends > 0 {
			resends.Add(ctx, int64(report.Resends), by)
		}
		if report.HandlerTime > 0 {
			duration.Record(ctx, report.HandlerTime.Seconds(), by)
		}
	})
	return nil
}

func measureHealth(w *worker.Worker, meter metric.Meter) error {
	tasks, tasksErr := meter.Int64ObservableGauge("taskrig.tasks",
		metric.WithUnit("{task}"), metric.WithDescription("Tasks in hand."))
	healthy, healthyErr := meter.Int64ObservableGauge("taskrig.healthy",
		metric.WithDescription("1 if the worker is able to work, else 0."))
	if err := errors.Join(tasksErr, healthyErr); err != nil {
		return err
	}
	_, err := meter.RegisterCallback(func(_ context.Context, observer metric.Observer) error {
		health := w.Health()
		for stage, count := range map[string]int{
			"waiting": health.Waiting, "running": health.Running, "reporting": health.Reporting, "abandoned": health.Abandoned,
		} {
			observer.ObserveInt64(tasks, int64(count), metric.WithAttributes(attribute.String("taskrig.stage", stage)))
		}
		var ok int64
		if health.OK() {
			ok = 1
		}
		observer.ObserveInt64(healthy, ok)
		return nil
	}, tasks, healthy)
	return err
}
