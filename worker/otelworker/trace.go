package otelworker

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

const topicKey = attribute.Key("messaging.destination.name")

func tracing(tracer trace.Tracer, propagator propagation.TextMapPropagator) worker.Middleware {
	return func(next worker.Handler) worker.Handler {
		return func(ctx context.Context, task *worker.Task) error {
			ctx, span := tracer.Start(propagator.Extract(ctx, carrier(task.Variables)), "process "+task.TopicName,
				trace.WithSpanKind(trace.SpanKindConsumer), trace.WithAttributes(attributesOf(task)...))
			returned := false
			defer func() { // without recovering, so that the incident has the panic's own stack
				if !returned {
					span.SetStatus(codes.Error, "panic")
				}
				span.End()
			}()
			err := next(ctx, task)
			returned = true
			if code, thrown := worker.BPMNErrorCode(err); thrown { // a business result, not a fault
				span.SetAttributes(attribute.String("camunda.bpmn_error.code", code))
			} else if err != nil {
				recordFailure(span, err)
			}
			return err
		}
	}
}

// recordFailure does without [trace.Span.RecordError]: a huge text, or one that is
// not UTF-8, would make an exporter drop its whole batch of spans.
func recordFailure(span trace.Span, err error) {
	message := strings.ToValidUTF8(fmt.Sprintf("%.4000s", err.Error()), "\uFFFD")
	span.AddEvent("exception", trace.WithAttributes(
		attribute.String("exception.type", fmt.Sprintf("%T", err)), attribute.String("exception.message", message)))
	span.SetStatus(codes.Error, message)
}

func attributesOf(task *worker.Task) []attribute.KeyValue {
	attributes := []attribute.KeyValue{
		attribute.String("messaging.system", "camunda"),
		attribute.String("messaging.operation.type", "process"),
		topicKey.String(task.TopicName),
		attribute.String("messaging.message.id", task.ID),
		attribute.String("camunda.process_definition.key", task.ProcessDefinitionKey),
		attribute.String("camunda.process_instance.id", task.ProcessInstanceID),
		attribute.String("camunda.activity.id", task.ActivityID),
	}
	if task.Retries != nil {
		attributes = append(attributes, attribute.Int("camunda.retries", *task.Retries))
	}
	return attributes
}

// A carrier lets a propagator read variables.
type carrier engine.Values

func (c carrier) Get(name string) (text string) {
	if value := c[name]; value.Type == engine.TypeString {
		_ = value.Decode(&text) // unreadable is as good as absent
	}
	return text
}

func (c carrier) Keys() []string   { return slices.Collect(maps.Keys(c)) }
func (carrier) Set(string, string) {}
