// Package gate makes the order of events within one virtual instant a function
// of a seed. Goroutines stop at the gate; when the whole bubble is idle, one is
// chosen to go on, and runs until it stops again.
package gate

import (
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/taskrig/taskrig/internal/wire"
)

// A Gate is made and used inside a bubble. A nil one stops nobody.
type Gate struct {
	arrived chan struct{}

	mu      sync.Mutex
	random  *rand.Rand // nil once the gate is open for good
	waiting []waiter
}

type waiter struct {
	name   string
	ctx    context.Context
	chosen chan struct{}
}

// New returns a gate that chooses by the seed.
func New(seed uint64) *Gate {
	return &Gate{arrived: make(chan struct{}, 1), random: rand.New(rand.NewPCG(seed, 1))}
}

// Pass blocks until the caller is chosen. Its name must tell it from the others
// who wait, since the order of their arrival is chance.
func (g *Gate) Pass(name ...string) {
	if g != nil {
		g.wait(context.Background(), name...)
	}
}

func (g *Gate) wait(ctx context.Context, name ...string) {
	g.mu.Lock()
	if g.random == nil {
		g.mu.Unlock()
		return
	}
	w := waiter{strings.Join(name, " "), ctx, make(chan struct{})}
	at, _ := slices.BinarySearchFunc(g.waiting, w, func(a, b waiter) int { return strings.Compare(a.name, b.name) })
	g.waiting = slices.Insert(g.waiting, at, w)
	g.mu.Unlock()
	select {
	case g.arrived <- struct{}{}:
	default:
	}
	<-w.chosen
}

// PassCall is Pass under the name of a request's address and body.
func (g *Gate) PassCall(call *wire.Call) {
	if g == nil {
		return
	}
	var content strings.Builder
	if call.Request.GetBody != nil {
		if body, err := call.Request.GetBody(); err == nil {
			_, _ = io.Copy(&content, body) // a part still makes a name
		}
	}
	g.wait(call.Request.Context(), call.WorkerID, call.Request.URL.RequestURI(), content.String())
}

// Arrived is signalled when somebody stops at the gate.
func (g *Gate) Arrived() <-chan struct{} {
	if g == nil {
		return nil
	}
	return g.arrived
}

// Admit lets one waiter go on, and reports whether there was one. The bubble must be idle.
func (g *Gate) Admit() bool {
	if g == nil {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.waiting) == 0 {
		return false
	}
	// Whether a request is sent just as it is cancelled is chance, so it draws no lot.
	i := slices.IndexFunc(g.waiting, func(w waiter) bool { return w.ctx.Err() != nil })
	if i < 0 {
		i = g.random.IntN(len(g.waiting))
	}
	close(g.waiting[i].chosen)
	g.waiting = slices.Delete(g.waiting, i, i+1)
	return true
}

// Open lets everybody through from now on.
func (g *Gate) Open() {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, w := range g.waiting {
		close(w.chosen)
	}
	g.random, g.waiting = nil, nil
}

// After stops the answer of a fetch at the gate, since one change in the engine
// can answer several parked polls at once.
func (g *Gate) After(next wire.Sender) wire.Sender {
	if g == nil {
		return next
	}
	return after{g, next}
}

type after struct {
	gate *Gate
	next wire.Sender
}

func (a after) Send(call *wire.Call) (*wire.Answer, error) {
	answer, err := a.next.Send(call)
	if err == nil && len(answer.Tasks) > 0 {
		a.gate.Pass("fetched", answer.Tasks[0].ID)
	}
	return answer, err
}
