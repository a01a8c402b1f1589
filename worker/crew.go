package worker

import (
	"sync"

	"github.com/taskrig/taskrig/internal/goroutine"
)

// A crew runs functions on goroutines that it reuses. A new goroutine's stack is
// copied several times on its way through JSON and HTTP, for every request.
type crew struct {
	mu        sync.Mutex
	idle      []chan func() // the last goes first, as its stack is still in the cache
	dismissed bool
}

// start never blocks, so the crew grows to the most functions that ran at once.
func (c *crew) start(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := len(c.idle) - 1
	if last < 0 {
		go c.serve(f)
		return
	}
	c.idle[last] <- f
	c.idle = c.idle[:last]
}

func (c *crew) serve(f func()) {
	goroutine.GrowStack()
	for next := make(chan func(), 1); f != nil; f = <-next {
		if f(); !c.rest(next) {
			return
		}
	}
}

func (c *crew) rest(next chan func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.dismissed {
		c.idle = append(c.idle, next)
	}
	return !c.dismissed
}

// dismiss ends each goroutine once it is idle.
func (c *crew) dismiss() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, next := range c.idle {
		close(next)
	}
	c.idle, c.dismissed = nil, true
}
