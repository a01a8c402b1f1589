package worker

import "github.com/taskrig/taskrig/internal/goroutine"

// A crew runs functions on goroutines that it reuses. A new goroutine's stack is
// copied several times on its way through JSON and HTTP, for every request.
type crew struct {
	work    chan func()
	dismiss <-chan struct{}
}

// start never blocks, so the crew grows to the most functions that ran at once.
func (c *crew) start(f func()) {
	select {
	case c.work <- f:
	default:
		go c.serve(f)
	}
}

func (c *crew) serve(f func()) {
	goroutine.GrowStack()
	for {
		f()
		select {
		case f = <-c.work:
		case <-c.dismiss:
			return
		}
	}
}
