// Package bubble gives ordinary test code a virtual clock. It keeps a
// testing/synctest bubble parked: time stands still, and nothing inside runs,
// until a step is handed in with Do. Code that needs the real world, such as a
// socket, is handed out again with Outside.
package bubble

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/taskrig/taskrig/internal/goroutine"
)

// Config describes a bubble.
type Config struct {
	// Start is the virtual time of the first step. It must be after 2000-01-01 UTC.
	Start time.Time
	// Patience is the real time that a step may go without progress.
	Patience time.Duration
	// Settle, if set, runs inside whenever a step has left the bubble idle. It
	// reports whether it gave anything more to do, and is then called again.
	Settle func() (acted bool)
}

// A Bubble is a parked synctest bubble. Its channels are all made outside:
// blocking on them is not durable, which is what holds virtual time still.
type Bubble struct {
	config   Config
	steps    chan step
	quit     chan step
	hire     chan struct{} // asks a caller of Do for a goroutine outside
	hired    chan *runner
	ended    chan struct{}
	leak     error // set before ended is closed
	progress atomic.Uint64

	mu      sync.Mutex
	runners []*runner
	idle    []*runner
}

type step struct {
	run  func()
	done chan error
}

// Open starts a bubble. It must be called from outside any other.
func Open(config Config) *Bubble {
	b := &Bubble{
		config: config,
		steps:  make(chan step),
		quit:   make(chan step),
		hire:   make(chan struct{}),
		hired:  make(chan *runner),
		ended:  make(chan struct{}),
	}
	go b.host()
	return b
}

// host owns the bubble. A blank testing.T works under Ginkgo, benchmarks,
// t.Parallel and -race alike, where the caller's own T does not.
func (b *Bubble) host() {
	defer close(b.ended) // deferred, since a detected race ends this goroutine with Goexit
	defer func() {
		if leak := recover(); leak != nil {
			b.leak = fmt.Errorf("%w: %v", ErrLeak, leak)
		}
	}()
	synctest.Test(new(testing.T), func(*testing.T) {
		goroutine.GrowStack()
		time.Sleep(time.Until(b.config.Start))
		for {
			select {
			case s := <-b.steps:
				s.done <- protect(func() {
					s.run()
					b.Idle()
				})
			case <-b.quit:
				return
			}
		}
	})
}

// Idle waits until everything in the bubble is blocked on virtual time and
// Config.Settle has nothing to add. Only a step may call it.
func (b *Bubble) Idle() {
	synctest.Wait()
	for b.config.Settle != nil && b.config.Settle() {
		synctest.Wait()
	}
}

// Do runs f inside the bubble and returns once the bubble is idle. Virtual
// time passes only while f blocks on it. The error is a *Panic, a *Stall or
// ErrClosed.
//
// Called during another step, from inside or from a function that is running
// Outside, it returns as soon as f does; in the latter case no time can pass.
func (b *Bubble) Do(f func()) error {
	if Inside() {
		return protect(f)
	}
	return b.submit(step{run: f, done: make(chan error, 1)}, b.steps)
}

// submit hands s in through door and waits for it, meanwhile starting the
// goroutines that the inside cannot start for itself.
func (b *Bubble) submit(s step, door chan<- step) error {
	dog := b.watch()
	defer dog.timer.Stop()
	for {
		select {
		case door <- s:
			door = nil
		case err := <-s.done:
			return err
		case <-b.hire:
			b.hired <- b.newRunner()
		case <-b.ended:
			return ErrClosed
		case <-dog.timer.C:
			if dog.expired() {
				return b.stall()
			}
		}
	}
}

// Close ends the bubble. The error wraps ErrLeak if goroutines were left
// blocked in it, and is a *Stall if it is stuck; either way they are abandoned.
func (b *Bubble) Close() error {
	err := b.submit(step{}, b.quit)
	b.Interrupt(ErrClosed)
	if stall, stuck := err.(*Stall); stuck { //nolint:errorlint // submit does not wrap it
		return stall
	}
	return b.leak
}

// Inside reports whether the calling goroutine is in a bubble, where
// time.Now has no monotonic reading.
func Inside() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore the monotonic reading
}
