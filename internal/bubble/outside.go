package bubble

import (
	"context"
	"time"
)

// Outside runs f on a goroutine outside the bubble and waits for it. Virtual
// time stands still meanwhile, except while f is in Enter. It must be called
// from inside. The error is a *Panic or ErrGoexit.
//
// The context given to f has the values and the cancellation of ctx, with its
// cause, but no deadline: a virtual one would mislead net.Dialer.
func (b *Bubble) Outside(ctx context.Context, f func(context.Context)) error {
	r := b.borrow()
	h := &handOff{inner: ctx, values: context.WithoutCancel(ctx), runner: r}
	r.assign(h, context.Cause(ctx))
	r.work <- f
	cancelled := ctx.Done()
	for {
		select {
		case err := <-r.done:
			b.release(r)
			return err
		case <-cancelled:
			cancelled = nil
			r.interrupt(context.Cause(ctx))
		case s := <-r.visits:
			err := protect(s.run)
			if ctx.Err() != nil { // so that f sees it as soon as it is back
				r.interrupt(context.Cause(ctx))
			}
			s.done <- err
		case s := <-b.steps:
			// It may be another hand-off's, and need a lock that this one's caller holds.
			go func() { s.done <- protect(s.run) }()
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
	h, handedOff := ctx.Value(handOffKey{}).(*handOff)
	s := step{done: make(chan error, 1), run: translate(ctx, h, f)}
	if !handedOff {
		return b.submit(s, b.steps)
	}
	// The step that led to the hand-off has a watchdog, and this one may take many steps.
	select {
	case <-h.over:
		return ErrReturned
	default:
	}
	select {
	case h.runner.visits <- s:
	case <-h.over:
		return ErrReturned
	case <-b.ended:
		return ErrClosed
	}
	select {
	case err := <-s.done:
		return err
	case <-b.ended:
		return ErrClosed
	}
}

// translate returns a call of f, for the inside, with a stand-in for the
// outside's ctx. What was left of a real deadline becomes virtual time.
func translate(ctx context.Context, h *handOff, f func(context.Context)) func() {
	// Done makes its channel on first use, which must therefore not be inside.
	follows, cause := h != nil && ctx.Done() != nil, context.Cause(ctx)
	deadline, limited := ctx.Deadline()
	left := time.Until(deadline)
	if left > time.Second { // so that the real time spent so far does not show
		left = left.Round(time.Second / 2)
	}
	return func() {
		inner, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
		defer cancel(nil)
		if cause != nil {
			cancel(cause)
		} else if follows {
			defer context.AfterFunc(h.inner, func() { cancel(context.Cause(h.inner)) })()
		}
		if limited {
			var stop context.CancelFunc
			inner, stop = context.WithTimeout(inner, left)
			defer stop()
		}
		f(inner)
	}
}

type handOffKey struct{}

// A handOff is one call of Outside, and the parent of the context that it
// gives out. It keeps the bubble's channels away from the outside.
type handOff struct {
	inner  context.Context // for use inside only
	values context.Context
	runner *runner
	over   chan struct{} // made and closed by the runner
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
