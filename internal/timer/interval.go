package timer

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/value"
)

// interval is an ISO 8601 interval: [R[n]/] and then a period, start/period, period/end or start/end.
type interval struct {
	repeats    bool
	times      int
	period     period
	start, end *time.Time
}

func parseInterval(text string, now time.Time) (i interval, err error) {
	parts := fields(text, "/")
	if len(parts) == 0 || len(parts) > 3 {
		return i, malformed("ENGINE-09028 Cannot parse duration '%s'.", text)
	}
	if count, ok := strings.CutPrefix(parts[0], "R"); ok {
		i.repeats, i.times, parts = true, math.MaxInt32, parts[1:]
		if count != "" {
			n, err := strconv.ParseInt(count, 10, 32)
			if i.times = int(n); err != nil {
				return i, notANumber(count)
			}
		}
	}
	hasPeriod, err := i.readParts(parts)
	switch {
	case err != nil:
	case i.start != nil && i.start.Year() <= 1582:
		err = value.Unsupported("an interval that starts in the Julian calendar, as '%s' does,", text)
	case !hasPeriod:
		i.period = spanning(i.end.UnixMilli() - i.start.UnixMilli())
	case i.start == nil && i.end == nil:
		i.start = new(now.UTC().Truncate(time.Millisecond))
	}
	return i, err
}

func (i *interval) readParts(parts []string) (hasPeriod bool, err error) {
	for n, bound := range [...]**time.Time{&i.start, &i.end} {
		switch {
		case n == len(parts) && hasPeriod:
		case n == len(parts):
			return false, malformed("Index %d out of bounds for length %d", n, n)
		case strings.HasPrefix(parts[n], "P") && !hasPeriod:
			i.period, err = parsePeriod(parts[n])
			hasPeriod = true
		default:
			var t time.Time
			t, err = ParseDateTime(parts[n])
			*bound = new(t.UTC())
		}
		if err != nil {
			break
		}
	}
	return hasPeriod, err
}

// after returns the occurrence that follows now, and false if there is none. The last
// one is returned again at its own instant, which is why such a job can repeat without end.
func (i interval) after(now time.Time) (time.Time, bool) {
	now = now.Truncate(time.Millisecond)
	var due time.Time
	switch {
	case !i.repeats && i.end != nil:
		return *i.end, true
	case !i.repeats:
		return i.period.addTo(*i.start), true
	case i.start != nil:
		due = stride(*i.start, i.period, i.times, now, func(current, _ time.Time) bool { return !current.After(now) })
	default:
		due = stride(*i.end, i.period.negated(), i.times, now, func(_, next time.Time) bool { return next.After(now) })
	}
	if due.Before(now) {
		return time.Time{}, false
	}
	return due, true
}

// maxStrides is more months than lie between any dates that the engine can store.
const maxStrides = 1 << 18

// stride takes up to times steps from t while more allows them. Steps of one
// length are skipped up to near now, so that a cycle's age costs nothing.
func stride(t time.Time, step period, times int, now time.Time, more func(current, next time.Time) bool) time.Time {
	if step.years == 0 && step.months == 0 {
		if step.millis == 0 {
			return t
		}
		skipped := max(0, min((now.UnixMilli()-t.UnixMilli())/step.millis-1, int64(times)))
		t, times = period{millis: skipped * step.millis}.addTo(t), times-int(skipped)
	}
	for range min(times, maxStrides) {
		next := step.addTo(t)
		if !more(t, next) {
			break
		}
		t = next
	}
	return t
}
