package bubble_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/taskrig/taskrig/internal/bubble"
)

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func open(t testing.TB) *bubble.Bubble {
	b := bubble.Open(bubble.Config{Start: start, Patience: time.Minute})
	t.Cleanup(func() {
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}

func do(t testing.TB, b *bubble.Bubble, f func()) {
	t.Helper()
	if err := b.Do(f); err != nil {
		t.Fatal(err)
	}
}

// This pins two things that Go does not document: that synctest.Test takes a
// blank testing.T, and that time.Now has no monotonic reading in a bubble.
func TestTimePassesOnlyInAStep(t *testing.T) {
	b := open(t)
	var woke atomic.Bool
	var inside bool
	var now time.Time
	do(t, b, func() { time.AfterFunc(time.Hour, func() { woke.Store(true) }) })
	do(t, b, func() { inside, now = bubble.Inside(), time.Now() })
	if !inside || bubble.Inside() || !now.Equal(start) || woke.Load() {
		t.Fatalf("inside: %v at %v; outside: %v; woke: %v", inside, now, bubble.Inside(), woke.Load())
	}
	do(t, b, func() { time.Sleep(time.Hour) })
	if !woke.Load() {
		t.Fatal("the step returned before the timer of its last instant had run")
	}
}

func TestSettleIsRepeatedWhileItActs(t *testing.T) {
	calls := 0
	b := bubble.Open(bubble.Config{Start: start, Patience: time.Minute, Settle: func() bool { calls++; return calls < 3 }})
	defer b.Close()
	if do(t, b, func() {}); calls != 3 {
		t.Fatalf("Settle was called %d times", calls)
	}
}

func TestOutsideHasTheCauseAndValuesButNoDeadline(t *testing.T) {
	type key struct{}
	b, late := open(t), errors.New("late")
	do(t, b, func() {
		ctx, cancel := context.WithTimeoutCause(context.WithValue(context.Background(), key{}, 1), time.Minute, late)
		defer cancel()
		err := b.Outside(ctx, func(ctx context.Context) {
			_, hasDeadline := ctx.Deadline()
			if hasDeadline || bubble.Inside() || ctx.Value(key{}) != 1 || ctx.Err() != nil {
				t.Errorf("deadline %v, inside %v, value %v, error %v", hasDeadline, bubble.Inside(), ctx.Value(key{}), ctx.Err())
			}
			if err := b.Enter(ctx, func(ctx context.Context) { <-ctx.Done() }); err != nil || !errors.Is(context.Cause(ctx), late) {
				t.Errorf("after Enter: %v, with the cause %v", err, context.Cause(ctx))
			}
		})
		if err != nil || time.Since(start) != time.Minute {
			t.Errorf("Outside gave %v after %v", err, time.Since(start))
		}
	})
}

func TestEnterTurnsARealDeadlineIntoVirtualTime(t *testing.T) {
	b := open(t)
	do(t, b, func() {
		_ = b.Outside(context.Background(), func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, time.Hour)
			defer cancel()
			_ = b.Enter(ctx, func(ctx context.Context) { <-ctx.Done() })
		})
		if took := time.Since(start); took.Round(time.Minute) != time.Hour {
			t.Errorf("it took %v", took)
		}
	})
}

func TestAContextThatOutlivesItsHandOffCannotMoveTime(t *testing.T) {
	b := open(t)
	kept := make(chan context.Context, 1)
	do(t, b, func() { _ = b.Outside(context.Background(), func(ctx context.Context) { kept <- ctx }) })
	if err := b.Enter(<-kept, func(context.Context) { t.Error("it ran") }); !errors.Is(err, bubble.ErrReturned) {
		t.Fatal(err)
	}
}

func TestPanicsAndGoexitCrossTheWall(t *testing.T) {
	b := open(t)
	if p, ok := errors.AsType[*bubble.Panic](b.Do(func() { panic("in") })); !ok || p.Value != "in" {
		t.Errorf("a panic inside gave %v", p)
	}
	do(t, b, func() {
		if p, ok := errors.AsType[*bubble.Panic](b.Outside(context.Background(), func(context.Context) { panic("out") })); !ok || p.Value != "out" {
			t.Errorf("a panic outside gave %v", p)
		}
		for range 2 { // the second reuses the runner
			if err := b.Outside(context.Background(), func(context.Context) { runtime.Goexit() }); !errors.Is(err, bubble.ErrGoexit) {
				t.Errorf("Goexit gave %v", err)
			}
		}
	})
}

func TestAStepFromOutsideMayNeedALockHeldAcrossAHandOff(t *testing.T) {
	b, taken := open(t), make(chan struct{})
	var mu sync.Mutex
	stepped := make(chan error, 1)
	do(t, b, func() {
		mu.Lock()
		defer mu.Unlock()
		_ = b.Outside(context.Background(), func(context.Context) {
			go func() {
				stepped <- b.Do(func() {
					close(taken)
					mu.Lock()
					defer mu.Unlock()
				})
			}()
			<-taken
		})
	})
	if err := <-stepped; err != nil {
		t.Fatal(err)
	}
}

func blockHere(ctx context.Context) { <-ctx.Done() }

func TestAStallShowsItsCulpritAndLeavesNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	b := bubble.Open(bubble.Config{Start: start, Patience: 400 * time.Millisecond})
	stall, ok := errors.AsType[*bubble.Stall](b.Do(func() { _ = b.Outside(context.Background(), blockHere) }))
	if !ok || !strings.Contains(stall.Stacks, "blockHere") || strings.Count(stall.Stacks, "\ngoroutine ") > 0 {
		t.Fatalf("the stall is %v", stall)
	}
	b.Interrupt(bubble.ErrClosed)
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	if err := b.Do(func() {}); !errors.Is(err, bubble.ErrClosed) {
		t.Fatalf("a step after Close gave %v", err)
	}
}

func TestCloseReportsALeak(t *testing.T) {
	b := bubble.Open(bubble.Config{Start: start, Patience: time.Minute})
	do(t, b, func() { go time.Sleep(time.Hour) })
	if err := b.Close(); !errors.Is(err, bubble.ErrLeak) {
		t.Fatal(err)
	}
}

func BenchmarkStep(b *testing.B) {
	parked := open(b)
	for b.Loop() {
		_ = parked.Do(func() {})
	}
}

func BenchmarkOutside(b *testing.B) {
	parked := open(b)
	do(b, parked, func() {
		for range b.N {
			_ = parked.Outside(context.Background(), func(context.Context) {})
		}
	})
}
