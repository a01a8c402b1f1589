package timeline

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// A Span prints a duration briefly: 5m, 1h30m, 2d4h.
type Span time.Duration

func (s Span) String() string {
	const day = 24 * time.Hour
	d := time.Duration(s).Round(time.Millisecond)
	var days string
	if d >= day {
		if days = fmt.Sprintf("%dd", d/day); d%day == 0 {
			return days
		}
		d %= day
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return days + text
}

// OneLine makes a user's text fit a line of a table, and harmless on a terminal.
func OneLine(text string) string {
	const longest = 240
	line := []rune(strings.Join(strings.FieldsFunc(text[:min(len(text), 4*longest+4)], func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " "))
	if len(line) > longest {
		return string(line[:longest]) + "..."
	}
	return string(line)
}

// detail is a message that may be missing.
type detail string

func (d detail) String() string {
	if d == "" {
		return ""
	}
	return ": " + string(d)
}

type retries int

func (n retries) String() string {
	if n == 1 {
		return "1 retry"
	}
	return fmt.Sprintf("%d retries", int(n))
}

type renewals int

func (n *renewals) String() string {
	if *n == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d times in a row)", int(*n))
}
