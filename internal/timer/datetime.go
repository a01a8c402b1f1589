package timer

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/value"
)

// ParseDateTime reads an ISO 8601 date as leniently as Joda does: from a year
// alone to nanoseconds and an offset, by month, by week or by day of the year.
// The result is in the offset that the text has, else in UTC.
func ParseDateTime(text string) (time.Time, error) {
	r := dateReader{rest: text}
	day := r.date()
	var clock time.Duration
	offset := 0
	if rest, ok := cutFold(r.rest, "T"); ok {
		r.rest = rest
		clock, offset = r.clock(), r.offset()
	}
	switch {
	case text == "" || r.rest != "":
		return time.Time{}, invalidFormat(text, r.rest)
	case r.problem != "":
		return time.Time{}, value.Throw(IllegalField, `Cannot parse "%s": %s`, text, r.problem)
	}
	return day.Add(clock - time.Duration(offset)*time.Second).In(time.FixedZone("", offset)), nil
}

// invalidFormat is Joda's error for a text that it could read only up to rest.
func invalidFormat(text, rest string) error {
	const shown = 32
	read := value.Length(text) - value.Length(rest)
	if value.Length(rest) > shown+3 {
		text = value.Truncate(text, read+shown) + "..."
	}
	switch {
	case read == 0:
		return malformed(`Invalid format: "%s"`, text)
	case rest == "":
		return malformed(`Invalid format: "%s" is too short`, text)
	default:
		return malformed(`Invalid format: "%s" is malformed at "%s"`, text, value.Substring(text, read, len(text)))
	}
}

// dateReader takes each optional field if it is there, and leaves the rest.
type dateReader struct {
	rest    string
	problem string // the first field out of its range
}

// number reads a prefix and up to width digits.
func (r *dateReader) number(prefix string, width int) (int, bool) {
	rest, ok := cutFold(r.rest, prefix)
	digits, _ := span(rest[:min(width, len(rest))], decimalDigits)
	if !ok || digits == "" {
		return 0, false
	}
	r.rest = rest[len(digits):]
	n, _ := strconv.Atoi(digits)
	return n, true
}

func (r *dateReader) field(prefix string, width int, name string, least, most int) (int, bool) {
	n, ok := r.number(prefix, width)
	if !ok {
		return least, false
	}
	r.problem = cmp.Or(r.problem, CheckField(name, n, least, most))
	return n, true
}

func (r *dateReader) year() (int, bool) {
	for _, sign := range [...]string{"", "+", "-"} {
		if year, ok := r.number(sign, 9); ok {
			if sign == "-" {
				year = -year
			}
			r.problem = CheckField("year", year, -292275055, 292278994)
			return year, true
		}
	}
	return 1970, false
}

func (r *dateReader) date() time.Time {
	year, ok := r.year()
	if !ok {
		return date(year, time.January, 1)
	}
	if week, ok := r.field("-W", 2, "weekOfWeekyear", 1, WeeksIn(year)); ok {
		day, _ := r.field("-", 1, "dayOfWeek", 1, 7)
		return date(year, time.January, 4-Weekday(date(year, time.January, 4))+7*(week-1)+day)
	}
	if digits, _ := span(strings.TrimPrefix(r.rest, "-"), decimalDigits); len(digits) > 2 {
		day, _ := r.field("-", 3, "dayOfYear", 1, DaysInYear(year))
		return date(year, time.January, day)
	}
	month, _ := r.field("-", 2, "monthOfYear", 1, 12)
	day, _ := r.field("-", 2, "dayOfMonth", 1, DaysIn(year, time.Month(month)))
	return date(year, time.Month(month), day)
}

// clock reads hours, minutes and seconds, of which the last may have a fraction.
func (r *dateReader) clock() time.Duration {
	var total, last time.Duration
	for _, f := range [...]struct {
		prefix, name string
		most         int
		unit         time.Duration
	}{{"", "hourOfDay", 23, time.Hour}, {":", "minuteOfHour", 59, time.Minute}, {":", "secondOfMinute", 59, time.Second}} {
		n, ok := r.field(f.prefix, 2, f.name, 0, f.most)
		if !ok {
			break
		}
		total, last = total+time.Duration(n)*f.unit, f.unit
	}
	if last == 0 || r.rest == "" || r.rest[0] != '.' && r.rest[0] != ',' {
		return total
	}
	before := len(r.rest)
	n, _ := r.number(r.rest[:1], 9)
	for range before - len(r.rest) - 1 {
		last /= 10
	}
	return total + (time.Duration(n) * last).Truncate(time.Millisecond)
}

// offset reads Z, ±hh, ±hhmm or ±hh:mm, as seconds.
func (r *dateReader) offset() int {
	if rest, ok := cutFold(r.rest, "Z"); ok {
		r.rest = rest
		return 0
	}
	for _, form := range [...][2]string{
		{"-07:00:00", ""}, {"-070000", ""}, {"-07:00", ":"}, {"-0700", decimalDigits}, {"-07", ":" + decimalDigits},
	} {
		layout, continues := form[0], form[1]
		if len(r.rest) < len(layout) {
			continue
		}
		t, err := time.Parse(layout, r.rest[:len(layout)])
		unfinished, _ := span(r.rest[len(layout):], continues)
		if _, seconds := t.Zone(); err == nil && unfinished == "" && max(seconds, -seconds) < dayMillis/1000 {
			r.rest = r.rest[len(layout):]
			return seconds
		}
	}
	return 0
}
