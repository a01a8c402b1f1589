package order_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/examples/internal/edit"
	"github.com/taskrig/taskrig/examples/internal/expose"
	"github.com/taskrig/taskrig/examples/order"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/check"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// Each bug here is planted in a copy of the sound worker or model. The happy path passes with all of them.

// chargesAfresh makes a new key for each delivery, so the bank cannot tell a repeat.
type chargesAfresh struct{ *shop }

func (b chargesAfresh) Charge(ctx context.Context, _ string, cents int64) (string, error) {
	return b.shop.Charge(ctx, rand.Text(), cents)
}

// trustsTimeouts assumes that a charge that timed out went through.
type trustsTimeouts struct{ *shop }

func (b trustsTimeouts) Charge(ctx context.Context, key string, cents int64) (string, error) {
	id, err := b.shop.Charge(ctx, key, cents)
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return key, nil
	}
	return id, err
}

// neverCountsDown reports three retries every time.
type neverCountsDown struct{ *shop }

func (b neverCountsDown) Reserve(ctx context.Context, key, item string) (string, error) {
	id, err := b.shop.Reserve(ctx, key, item)
	if err != nil {
		return "", worker.Retry(err, 3, time.Minute)
	}
	return id, nil
}

func TestTheSweepFindsPlantedBugs(t *testing.T) {
	for _, c := range []struct {
		bug            string
		services       func(*shop) order.Services
		edits          []string
		inCase, ending string
	}{
		{"no idempotency key", func(s *shop) order.Services { return chargesAfresh{s} }, nil, "ChargeCard crash-after/passing", "BROKEN"},
		{"a timeout taken for success", func(s *shop) order.Services { return trustsTimeouts{s} }, nil, "ChargeCard dependency-timeout:bank/passing", "IGNORED"},
		{"retries that never run out", func(s *shop) order.Services { return neverCountsDown{s} }, nil, "ReserveStock dependency-error:warehouse/lasting", "LOOP"},
		{"compensation of the stock alone", sound, []string{
			"UndoAll_OrderCancelled</bpmn:outgoing>\n      <bpmn:compensateEventDefinition",
			"UndoAll_OrderCancelled</bpmn:outgoing>\n      <bpmn:compensateEventDefinition activityRef=\"ReserveStock\"",
		}, "BookCourier bpmn-error:undeliverable/passing", "BROKEN"},
		{"an error path that bypasses the join", sound, []string{
			`sourceRef="CardDeclined" targetRef="PaymentSettled"`, `sourceRef="CardDeclined" targetRef="OrderCancelled"`,
		}, "ChargeCard bpmn-error:card-declined/passing", "STUCK"},
	} {
		t.Run(c.bug, func(t *testing.T) {
			t.Parallel()
			endings := expose.Endings(t, happyPath(c.services), scenarios.On(nil),
				scenarios.DeployFS(edit.Model("order.bpmn", c.edits...), "order.bpmn"), scenarios.Deploy("shipping.bpmn"))
			NewWithT(t).Expect(endings).To(HaveKeyWithValue(c.inCase, c.ending))
		})
	}
}

// findings checks both examples' models, with edits to the order's.
func findings(g Gomega, edits ...string) []string {
	edited, err := bpmnfile.Find(edit.Model("order.bpmn", edits...), "order.bpmn")
	g.Expect(err).NotTo(HaveOccurred())
	others, err := bpmnfile.Find(nil, "shipping.bpmn", "../mail/mail.bpmn")
	g.Expect(err).NotTo(HaveOccurred())
	var found []string
	for _, file := range check.Files(append(edited, others...), check.Options{}).Files {
		for _, finding := range file.Findings {
			found = append(found, finding.Element+" "+finding.Rule)
		}
	}
	return found
}

func TestCheckFindsNothingInTheSoundModels(t *testing.T) {
	g := NewWithT(t)
	g.Expect(findings(g)).To(BeEmpty())
}

func TestCheckFindsPlantedBugs(t *testing.T) {
	const stockCycle = "<camunda:properties>\n          <camunda:property name=\"RETRY_CONFIG\" value=\"R3/PT1M\" />\n        </camunda:properties>"
	const mapping = `<camunda:inputOutput><camunda:outputParameter name="held">${reservationId}</camunda:outputParameter></camunda:inputOutput>`
	for _, c := range []struct{ bug, old, new, want string }{
		{"days after the T", "R3/PT1M", "R3/PT1D", "ReserveStock invalid-cycle"},
		{"a misspelt property", "RETRY_CONFIG", "RETRY-CONFIG", "ReserveStock property-name"},
		{"the job executor's cycle", stockCycle, "<camunda:failedJobRetryTimeCycle>R3/PT1M</camunda:failedJobRetryTimeCycle>", "ReserveStock job-retry-cycle"},
		{"an output mapping that breaks the error", stockCycle, stockCycle + mapping, "ReserveStock output-mapping"},
		{"a timer shorter than the retries", ">P2D<", ">PT20M<", "NotPickedUp early-timer"},
	} {
		t.Run(c.bug, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(findings(g, c.old, c.new)).To(ConsistOf(c.want))
		})
	}
}
