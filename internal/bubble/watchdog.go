package bubble

import (
	"fmt"
	"time"
)

// A Stall is a step that made no progress for Config.Patience of real time.
type Stall struct {
	Patience time.Duration
	Stacks   string // of the goroutines that hold virtual time still
}

func (s *Stall) Error() string {
	return fmt.Sprintf("no progress for %v of real time\n\n%s", s.Patience, s.Stacks)
}

// Touch tells the watchdog that the current step is getting somewhere.
func (b *Bubble) Touch() { b.progress.Add(1) }

// The watchdog looks this many times within one Config.Patience.
const looks = 4

type watchdog struct {
	bubble *Bubble
	timer  *time.Timer
	seen   uint64
	quiet  int
}

func (b *Bubble) watch() watchdog {
	return watchdog{bubble: b, timer: time.NewTimer(b.config.Patience / looks), seen: b.progress.Add(1)}
}

// expired takes one look, and sets the timer for the next.
func (w *watchdog) expired() bool {
	w.quiet++
	if now := w.bubble.progress.Load(); now != w.seen {
		w.seen, w.quiet = now, 0
	}
	w.timer.Reset(w.bubble.config.Patience / looks)
	return w.quiet == looks
}

func (b *Bubble) stall() *Stall {
	return &Stall{Patience: b.config.Patience}
}
