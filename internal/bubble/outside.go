package bubble

import (
	"context"
	"sync"
	"time"
)

// A runner is a goroutine outside the bubble, reused from one hand-off to the next.
type runner struct {
	work   chan func()
	done   chan error
	visits chan step
	cancel context.CancelCauseFunc // of the current hand-off; guarded by Bubble.mu
}

func (b *Bubble) newRunner() *runner {
	r := &runner{work: make(chan func()), done: make(chan error, 1), visits: make(chan step)}
	b.mu.Lock()
	b.runners = append(b.runners, r)
	b.mu.Unlock()
	go r.serve(b.ended)
	return r
}

func (r *runner) serve(ended <-chan struct{}) {
	exited := true
	defer func() {
		if exited {
			r.done <- ErrGoexit
			go r.serve(ended)
		}
	}()
	for {
		select {
		case f := <-r.work:
			r.done <- protect(f)
		case <-ended:
			exited = false
			return
		}
	}
}

// Outside runs f on a goroutine outside the bubble and waits for it. Virtual
// time stands still meanwhile, except while f is in Enter. It must be called
// from inside. The error is a *Panic or ErrGoexit.
//
// The context given to f has the values and the cancellation of ctx, with its
// cause, but no deadline: a virtual one would mislead net.Dialer.
func (b *Bubble) Outside(ctx context.Context, f func(context.Context)) error {
	r := b.borrow()
	defer b.release(r)
	h := &handOff{inner: ctx, values: context.WithoutCancel(ctx), runner: r, cause: context.Cause(ctx)}
	r.work <- func() {
		outer, cancel := context.WithCancelCause(h)
		defer cancel(nil)
		h.start(b, cancel)
		defer h.finish()
		f(outer)
	}
	cancelled := ctx.Done()
	for {
		select {
		case err := <-r.done:
			return err
		case <-cancelled:
			cancelled = nil
			h.cancel(context.Cause(ctx))
		case s := <-r.visits:
			err := protect(s.run)
			if ctx.Err() != nil { // so that f sees it as soon as it is back
				h.cancel(context.Cause(ctx))
			}
			s.done <- err
		case s := <-b.steps:
			if s.run == nil { // Close gave up on f
				return ErrClosed
			}
			s.done <- protect(s.run)
		}
	}
}

// Enter runs f inside the bubble on behalf of the hand-off that ctx belongs
// to, which stops holding virtual time still until f returns. It passes f a
// context that may be waited on inside. With any other ctx it is Do.
func (b *Bubble) Enter(ctx context.Context, f func(context.Context)) error {
	if Inside() {
		return protect(func() { f(ctx) })
	}
	run := func() {
		inner, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
		defer cancel(nil)
		if ctx.Err() != nil {
			cancel(context.Cause(ctx))
		}
		if h, ok := ctx.Value(handOffKey{}).(*handOff); ok && h.running() {
			defer context.AfterFunc(h.inner, func() { cancel(context.Cause(h.inner)) })()
		}
		f(inner)
	}
	door := b.steps
	if h, ok := ctx.Value(handOffKey{}).(*handOff); ok && h.running() {
		door = h.runner.visits
	}
	return b.submit(step{run: run, done: make(chan error, 1)}, door)
}

// Interrupt cancels the context of everything that is running Outside.
func (b *Bubble) Interrupt(cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.runners {
		if r.cancel != nil {
			r.cancel(cause)
		}
	}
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
	r.cancel = nil
	b.idle = append(b.idle, r)
}

type handOffKey struct{}

// A handOff is one call of Outside, and the parent of the context that it
// gives out. It keeps the bubble's channels away from the outside.
type handOff struct {
	inner  context.Context // for use inside only
	values context.Context
	runner *runner

	mu       sync.Mutex
	stop     context.CancelCauseFunc
	cause    error
	finished bool
}

func (*handOff) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*handOff) Done() <-chan struct{}       { return nil }
func (*handOff) Err() error                  { return nil }

func (h *handOff) Value(key any) any {
	if key == (handOffKey{}) {
		return h
	}
	return h.values.Value(key)
}

func (h *handOff) start(b *Bubble, stop context.CancelCauseFunc) {
	b.mu.Lock()
	h.runner.cancel = stop
	b.mu.Unlock()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stop = stop; h.cause != nil {
		stop(h.cause)
	}
}

func (h *handOff) cancel(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.cause = cause; h.stop != nil {
		h.stop(cause)
	}
}

func (h *handOff) finish() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.finished = true
}

func (h *handOff) running() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.finished
}
