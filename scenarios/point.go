package scenarios

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/goroutine"
	"github.com/taskrig/taskrig/internal/wire"
)

// A scope is what the context of a handler, or of a function given to Go, knows of its scenario.
type scope struct {
	s        *Scenario
	delivery *faults.Delivery // nil under Go
}

type scopeKey struct{}

func scopeOf(ctx context.Context) *scope {
	sc, _ := ctx.Value(scopeKey{}).(*scope)
	return sc
}

// Sleep spends virtual time in a handler, or in a test double that was given the
// handler's context. It returns the context's cause if that ends first. Calls
// from several goroutines of one handler take turns. Outside a scenario it
// spends real time.
func Sleep(ctx context.Context, d time.Duration) error {
	sc := scopeOf(ctx)
	if sc == nil {
		return sleep(ctx, context.Background(), d)
	}
	var err error
	mishap := sc.s.bubble.Enter(ctx, func(ctx context.Context) {
		err = sleep(ctx, sc.s.ctx, d)
		sc.resume()
	})
	return cmp.Or(err, mishap)
}

func sleep(ctx, scenario context.Context, d time.Duration) error {
	goroutine.SleepUntil(time.Now().Add(d), ctx.Done(), scenario.Done())
	return cmp.Or(context.Cause(ctx), scenario.Err())
}

// resume is called inside, wherever a handler goes on after time may have passed.
func (sc *scope) resume() {
	if sc.delivery != nil {
		sc.s.gate.Pass("handler", sc.delivery.Task.ID, sc.delivery.Task.WorkerID)
	}
	sc.s.tick()
}

// FaultPoint marks a dependency. Call it in a test double, with the handler's
// context and just before the side effect, and return its error. That is nil
// unless a fault aims at the point, and always nil outside a scenario.
func FaultPoint(ctx context.Context, name string) error {
	_, err := reach(ctx, name, false)
	return err
}

// FaultTransport makes each request through next a [FaultPoint]. A request
// from another goroutine must carry the handler's context. A nil next is [http.DefaultTransport].
func FaultTransport(name string, next http.RoundTripper) http.RoundTripper {
	return roundTripper(FaultResponder(name, func(req *http.Request) (*http.Response, error) { //nolint:bodyclose // no request is made here
		if next == nil {
			return http.DefaultTransport.RoundTrip(req) // looked up late, since httpmock replaces it
		}
		return next.RoundTrip(req)
	}))
}

// FaultResponder is [FaultTransport] for an httpmock responder.
func FaultResponder(name string, next func(*http.Request) (*http.Response, error)) func(*http.Request) (*http.Response, error) {
	return func(req *http.Request) (*http.Response, error) {
		kind, err := reach(req.Context(), name, true)
		if err == nil {
			return next(req)
		}
		if req.Body != nil {
			req.Body.Close()
		}
		if kind == faults.DependencyError {
			return wire.Respond(req, http.StatusServiceUnavailable, `{"error":"`+faults.Message+`"}`), nil
		}
		return nil, err
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func reach(ctx context.Context, point string, overHTTP bool) (kind faults.Kind, err error) {
	ctx = adopt(ctx)
	sc := scopeOf(ctx)
	if sc == nil {
		return "", nil
	}
	s, suspects := sc.s, []*faults.Delivery{sc.delivery}
	if sc.delivery == nil {
		if suspects = s.faults.Suspects(); len(suspects) == 0 {
			return "", nil
		}
	}
	// A call that outlives its handler is no longer the scenario's business, so it passes.
	_ = s.bubble.Enter(ctx, func(ctx context.Context) {
		kind, err = s.faults.Reach(ctx, suspects[0], point)
		s.log.Reached(suspects, point, overHTTP, err != nil)
		if err != nil {
			sc.resume()
		}
	})
	if kind == faults.Panic {
		s.panicInForeignWorker(suspects[0])
	}
	return kind, err
}
