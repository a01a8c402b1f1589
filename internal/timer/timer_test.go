package timer_test

// Agreement with Camunda is tested in e2e/walk/expressions.

import (
	"fmt"
	"testing"
	"time"

	"github.com/taskrig/taskrig/internal/timer"
)

var now = time.Date(2031, time.January, 31, 9, 0, 0, 123e6, time.UTC)

func ExampleStartCycle() {
	cycle, due, _ := timer.StartCycle("R3/P1M", now)
	for more := true; more; due, more, _ = cycle.Next(due.Add(time.Millisecond)) {
		fmt.Println(due)
	}
	// Output:
	// 2031-02-28 09:00:00.123 +0000 UTC
	// 2031-03-28 09:00:00 +0000 UTC
	// 2031-04-28 09:00:00 +0000 UTC
}

func ExampleRetries() {
	retries, _ := timer.ParseRetries("PT1M,PT5M")
	for left := retries.Runs; left > 1; left-- {
		due, _ := retries.Due(left, now)
		fmt.Println(due.Sub(now))
	}
	// Output:
	// 1m0s
	// 5m0s
}

func TestLastOccurrenceRepeatsAtItsOwnInstant(t *testing.T) {
	cycle, _, _ := timer.StartCycle("R1/2031-02-01/PT1H", now)
	last := time.Date(2031, time.February, 1, 1, 0, 0, 0, time.UTC)
	if due, more, _ := cycle.Next(last); !more || !due.Equal(last) {
		t.Errorf("at its last occurrence the cycle is due at %v, %v", due, more)
	}
	if _, more, _ := cycle.Next(last.Add(time.Millisecond)); more {
		t.Error("the cycle goes on after its last occurrence")
	}
}

func TestOldCycleSkipsToNow(t *testing.T) {
	_, due, err := timer.StartCycle("R/1970-01-01/PT1S", now)
	if want := now.Truncate(time.Second).Add(time.Second); err != nil || !due.Equal(want) {
		t.Errorf("got %v, %v; want %v", due, err, want)
	}
}

func BenchmarkAfterDuration(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := timer.AfterDuration("PT5M", now); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzTimer(f *testing.F) {
	for _, text := range []string{
		"P1Y2M3DT4H5M6.789S", "P5W", "P-1w2dT1,5S", "2031-02-01T10:00:00.5+01:00", "2031-W05-3", "2031-100", "PT1M,PT5M",
		"R3/2031-01-01/P1M", "R/PT1H/2032-01-01", "R2/2031-01-01/2031-03-01", "0 0/5 9-17 LW JAN,3 ?", "1,2 * * ? * MON#2",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = timer.AfterDuration(text, now)
		_, _ = timer.AtDate(text, now)
		if retries, ok := timer.ParseRetries(text); ok {
			_, _ = retries.Due(retries.Runs, now)
		}
		cycle, first, err := timer.StartCycle(text, now)
		if err != nil {
			return
		}
		if next, more, _ := cycle.Next(first); first.Before(now) || more && next.Before(first) {
			t.Errorf("the cycle runs backwards: %v, then %v", first, next)
		}
	})
}
