package java

import (
	"fmt"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/timer"
	"github.com/taskrig/taskrig/internal/value"
)

// formatDateTime prints t by one of Joda's patterns, in English.
func formatDateTime(t time.Time, pattern string) (value.Value, error) {
	if pattern == "" {
		return throw(value.IllegalArgument, "Invalid pattern specification")
	}
	var out strings.Builder
	for rest, quoted := pattern, false; rest != ""; {
		c, length := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			out.WriteByte(c)
			length = 2
		case c == '\'':
			quoted = !quoted
		case quoted || c|' ' < 'a' || c|' ' > 'z':
			out.WriteByte(c)
		default:
			length = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			part, ok := formatField(t, c, length)
			if !ok {
				return void(value.Unsupported("'%s' in the date pattern '%s'", rest[:length], pattern))
			}
			out.WriteString(part)
		}
		rest = rest[length:]
	}
	return text(out.String())
}

func formatField(t time.Time, letter byte, width int) (string, bool) {
	number := func(n int) (string, bool) { return fmt.Sprintf("%0*d", width, n), n >= 0 }
	name := func(full string) (string, bool) {
		if width < 4 {
			return full[:3], true
		}
		return full, true
	}
	switch letter {
	case 'y', 'Y':
		if width == 2 {
			return number(t.Year() % 100)
		}
		return number(t.Year())
	case 'M':
		if width > 2 {
			return name(t.Month().String())
		}
		return number(int(t.Month()))
	case 'w':
		_, week := t.ISOWeek()
		return number(week)
	case 'D':
		return number(t.YearDay())
	case 'd':
		return number(t.Day())
	case 'e':
		return number(timer.Weekday(t))
	case 'E':
		return name(t.Weekday().String())
	case 'a':
		return t.Format("PM"), true
	case 'H':
		return number(t.Hour())
	case 'h':
		return number((t.Hour()+11)%12 + 1)
	case 'm':
		return number(t.Minute())
	case 's':
		return number(t.Second())
	case 'S':
		return (t.Format(".000")[1:] + strings.Repeat("0", width))[:width], true
	case 'Z':
		return [...]string{"+0000", "+00:00", "UTC"}[min(width, 3)-1], true
	}
	return "", false
}
