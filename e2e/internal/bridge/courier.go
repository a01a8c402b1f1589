package bridge

import (
	"context"
	"net"
)

// A courier does a session's I/O on a goroutine outside the bubble. Its channels
// are made outside too, so virtual time stands still for whoever waits on them.
//
// Bubble.Outside will not do: its caller runs other steps while it waits, and one
// that made a request would wait for the lock that the caller holds.
type courier struct {
	ctx     context.Context
	dismiss context.CancelFunc // also cancels the errand in hand
	errands chan func(context.Context) error
	results chan error
}

// newCourier must be called outside the bubble.
func newCourier() *courier {
	c := &courier{errands: make(chan func(context.Context) error), results: make(chan error)}
	c.ctx, c.dismiss = context.WithCancel(context.Background())
	dismissed := c.ctx.Done()
	go func() {
		for {
			select {
			case errand := <-c.errands:
				c.results <- errand(c.ctx)
			case <-dismissed:
				return
			}
		}
	}()
	return c
}

// run waits for an errand, of which there may be one at a time.
func (c *courier) run(errand func(context.Context) error) error {
	select {
	case c.errands <- errand:
		return <-c.results
	case <-c.ctx.Done():
		return net.ErrClosed
	}
}
