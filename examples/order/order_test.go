package order_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/examples/order"
	"github.com/taskrig/taskrig/scenarios"
)

func TestMain(m *testing.M) { e2e.Main(m) }

var (
	models  = scenarios.Deploy("order.bpmn", "shipping.bpmn")
	aTeapot = engine.Vars{"item": "teapot", "cents": 1999, "address": "1 Example Road"}
)

func placeOrder(t *testing.T, services *shop) (*scenarios.Scenario, *scenarios.Instance) {
	t.Helper()
	s := scenarios.New(t, models)
	order.Wire(s.Worker(), services)
	return s, s.Start("order", aTeapot)
}

func TestAnOrderIsShipped(t *testing.T) {
	t.Parallel()
	g, services := NewWithT(t), &shop{}
	_, p := placeOrder(t, services)

	p.Called("Ship").Message("picked-up", nil)

	g.Expect(p).To(scenarios.HavePassed("Join", "Ship", "OrderShipped"))
	g.Expect(p).To(scenarios.HaveVariable("trackingId", Not(BeEmpty())))
	g.Expect(services.count("bank")).To(Equal(1))
}

func TestARefusalUndoesTheRest(t *testing.T) {
	for _, c := range []struct {
		service       string
		refusal       error
		element, code string
	}{
		{"warehouse", order.ErrOutOfStock, "ReserveStock", "out-of-stock"},
		{"bank", order.ErrCardDeclined, "ChargeCard", "card-declined"},
		{"courier", order.ErrUndeliverable, "Ship", "undeliverable"},
	} {
		t.Run(c.code, func(t *testing.T) {
			t.Parallel()
			g, services := NewWithT(t), &shop{refuse: map[string]error{c.service: c.refusal}}
			_, p := placeOrder(t, services)

			g.Expect(p).To(scenarios.HaveCaught(c.element, c.code))
			g.Expect(p).To(scenarios.HavePassed("UndoAll", "OrderCancelled"))
			g.Expect(services.count("bank") + services.count("warehouse")).To(BeZero())
		})
	}
}

func TestAParcelThatIsNotPickedUpIsRefunded(t *testing.T) {
	t.Parallel()
	g, services := NewWithT(t), &shop{}
	s, p := placeOrder(t, services)

	g.Expect(s.AdvanceToNextTimer()).To(Equal(48 * time.Hour))

	g.Expect(p.Called("Ship")).To(scenarios.HaveBeenCancelled())
	g.Expect(p).To(scenarios.HavePassed("NotPickedUp", "RefundCard", "OrderCancelled"))
	g.Expect(services.count("bank")).To(BeZero())
}

// happyPath is all that a sweep needs. Wrap lets a test put a bug between the worker and the shop.
func happyPath(wrap func(*shop) order.Services) func(*scenarios.Scenario) {
	return func(s *scenarios.Scenario) {
		services := &shop{}
		order.Wire(s.Worker(), wrap(services))
		p := s.Start("order", aTeapot)
		s.Invariant("at most one charge", func() bool { return services.count("bank") <= 1 })
		s.Invariant("a cancelled order costs nothing", func() bool {
			cancelled, _ := scenarios.HavePassed("OrderCancelled").Match(p)
			return !cancelled || services.count("bank") == 0
		})
		p.Called("Ship").Message("picked-up", nil)
	}
}

func sound(services *shop) order.Services { return services }

func TestEveryFailureEndsWell(t *testing.T) {
	scenarios.Sweep(t, happyPath(sound), models, scenarios.On(nil))
}
