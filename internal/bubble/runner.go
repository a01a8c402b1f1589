package bubble

import (
	"context"
	"sync"

	"github.com/taskrig/taskrig/internal/goroutine"
)

// A runner is a goroutine outside the bubble, reused from one hand-off to the next.
type runner struct {
	bubble *Bubble
	work   chan func(context.Context)
	done   chan error
	visits chan step

	mu      sync.Mutex
	current *handOff
	cancel  context.CancelCauseFunc // nil until the hand-off has started
	cause   error
}

// newRunner must be called outside.
func (b *Bubble) newRunner() *runner {
	r := &runner{bubble: b, work: make(chan func(context.Context), 1), done: make(chan error, 1), visits: make(chan step)}
	b.mu.Lock()
	b.runners = append(b.runners, r)
	b.mu.Unlock()
	go r.serve()
	return r
}

func (b *Bubble) borrow() *runner {
	b.Touch()
	b.mu.Lock()
	if last := len(b.idle) - 1; last >= 0 {
		r := b.idle[last]
		b.idle = b.idle[:last]
		b.mu.Unlock()
		return r
	}
	b.mu.Unlock()
	b.hire <- struct{}{}
	return <-b.hired
}

func (b *Bubble) release(r *runner) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.idle = append(b.idle, r)
}

// Interrupt cancels the context of everything that is running Outside.
func (b *Bubble) Interrupt(cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.runners {
		r.interrupt(cause)
	}
}

func (r *runner) serve() {
	goroutine.GrowStack()
	exited := true
	defer func() {
		if exited {
			r.done <- ErrGoexit
			go r.serve()
		}
	}()
	for {
		select {
		case f := <-r.work:
			r.done <- r.run(f)
		case <-r.bubble.ended:
			exited = false
			return
		}
	}
}

func (r *runner) run(f func(context.Context)) error {
	r.mu.Lock()
	h := r.current
	h.over = make(chan struct{})
	ctx, cancel := context.WithCancelCause(h)
	if r.cancel = cancel; r.cause != nil {
		cancel(r.cause)
	}
	r.mu.Unlock()
	defer close(h.over)
	defer cancel(nil)
	return protect(func() { f(ctx) })
}

func (r *runner) assign(h *handOff, cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.current, r.cancel, r.cause = h, nil, cause
}

func (r *runner) interrupt(cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cause = cause; r.cancel != nil {
		r.cancel(cause)
	}
}
