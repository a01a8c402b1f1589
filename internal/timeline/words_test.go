package timeline_test

import (
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/internal/timeline"
)

func TestSpan(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 1500 * time.Millisecond: "1.5s", 10 * time.Second: "10s", 10 * time.Minute: "10m", time.Hour: "1h",
		time.Hour + 10*time.Second: "1h0m10s", 90 * time.Minute: "1h30m", 48 * time.Hour: "2d", 52 * time.Hour: "2d4h",
	} {
		if got := timeline.Span(d).String(); got != want {
			t.Errorf("%v is %q, not %q", d, got, want)
		}
	}
}

func TestOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\tb\x1b[2Jc":          "a b [2Jc",
		strings.Repeat("é", 5000): strings.Repeat("é", 240) + "...",
	} {
		if got := timeline.OneLine(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
