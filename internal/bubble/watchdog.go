package bubble

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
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

var bubbleNumber = regexp.MustCompile(`synctest bubble \d+[],]`)

// stall finds the goroutines that hold time still: busy runners, and those
// inside that are blocked but not durably. Tracebacks show receivers' addresses,
// which tell this bubble from those of parallel tests.
func (b *Bubble) stall() *Stall {
	dump := make([]byte, 16<<20)
	goroutines := strings.Split(string(dump[:runtime.Stack(dump, true)]), "\n\n")
	var number string
	var marks []string
	for _, g := range goroutines {
		if strings.Contains(g, fmt.Sprintf(".host(%p", b)) {
			number = bubbleNumber.FindString(g)
		}
	}
	b.mu.Lock()
	for _, r := range b.runners {
		marks = append(marks, fmt.Sprintf(".serve(%p", r))
	}
	b.mu.Unlock()
	culprits := slices.DeleteFunc(goroutines, func(g string) bool {
		header, _, _ := strings.Cut(g, "\n")
		if number != "" && strings.Contains(header, number) {
			return strings.Contains(header, "(durable)") || strings.Contains(g, "(*Bubble).Outside(")
		}
		ours := slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(g, mark) })
		return !ours || !strings.Contains(g, "(*runner).run(") || strings.Contains(g, "(*Bubble).Enter(")
	})
	const shown = 4
	culprits = culprits[:min(len(culprits), shown)]
	for i, g := range culprits {
		culprits[i] = withoutHarness(g)
	}
	return &Stall{Patience: b.config.Patience, Stacks: strings.Join(culprits, "\n\n")}
}

var harnessFrames = regexp.MustCompile(`(\n(created by )?(github\.com/taskrig/taskrig/(worker|scenarios|internal/\w+)|runtime/pprof)\..*\n\t.*)+\s*$`)

// withoutHarness cuts off the frames that led to the user's code, if there is any.
func withoutHarness(stack string) string {
	if own := harnessFrames.ReplaceAllString(stack, ""); strings.Contains(own, "\n") {
		return own
	}
	return stack
}
