package timer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/value"
)

// cron is a six-field cron expression in Spring's dialect. No Go library agrees with
// Camunda on it. robfig/cron and gdgvda/cron take either day field where Camunda takes
// both. netresearch/go-cron comes closest, but refuses "/5" and the weekday "L", takes
// "22-2" and "?" for an hour, and none has the messages that a deployment answers with.
type cron struct {
	seconds, minutes, hours, monthDays, months, weekDays matcher
}

// matcher reports whether a field's value is n on a day.
type matcher func(n int, day time.Time) bool

type cronField struct {
	least, most int
	names       []string // from least on
}

var (
	sixty      = cronField{least: 0, most: 59}
	hourField  = cronField{least: 0, most: 23}
	dayField   = cronField{least: 1, most: 31}
	monthField = cronField{1, 12, []string{"JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"}}
	weekField  = cronField{0, 7, []string{"", "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"}}
)

var nicknames = map[string]string{
	"@yearly": "0 0 0 1 1 *", "@annually": "0 0 0 1 1 *", "@monthly": "0 0 0 1 * *", "@weekly": "0 0 0 * * 0",
	"@daily": "0 0 0 * * *", "@midnight": "0 0 0 * * *", "@hourly": "0 0 * * * *",
}

func parseCron(text string) (*cron, error) {
	parts := strings.Fields(strings.ToUpper(cmp.Or(nicknames[text], text)))
	switch len(parts) {
	case 0:
		return nil, malformed("Empty expression!")
	case 6:
	default:
		return nil, malformed("Cron expression contains %d parts but we expect one of [6]", len(parts))
	}
	c := new(cron)
	targets := [...]*matcher{&c.seconds, &c.minutes, &c.hours, &c.monthDays, &c.months, &c.weekDays}
	for i, f := range [...]*cronField{&sixty, &sixty, &hourField, &dayField, &monthField, &weekField} {
		var options []matcher
		for item := range strings.SplitSeq(parts[i], ",") {
			option, err := f.parse(item)
			if err != nil {
				return nil, err
			}
			options = append(options, option)
		}
		*targets[i] = func(n int, day time.Time) bool {
			return slices.ContainsFunc(options, func(m matcher) bool { return m(n, day) })
		}
	}
	if parts[3] == "?" && parts[5] == "?" {
		c.months = func(int, time.Time) bool { return false }
	}
	return c, nil
}

func badCron(format string, args ...any) error {
	return malformed("Failed to parse cron expression. "+format, args...)
}

func (f *cronField) parse(item string) (matcher, error) {
	isDay := f == &dayField || f == &weekField
	switch {
	case item == "?" && !isDay:
		return nil, badCron("Invalid expression: ?")
	case item == "?":
		item = "*"
	case f == &dayField && strings.ContainsAny(item, "LW"):
		return monthDay(item)
	case f == &weekField && item == "L":
		item = "7"
	case f == &weekField && strings.ContainsAny(item, "L#"):
		return weekDay(item)
	}
	from, to, step, err := f.progression(item)
	matches := func(n int) bool { return n >= from && n <= to && (n-from)%step == 0 }
	if f != &weekField {
		return func(n int, _ time.Time) bool { return matches(n) }, err
	}
	if to < from {
		to += 7
	}
	return func(n int, _ time.Time) bool { return matches(n) || matches(n%7) || to > 7 && matches(n+7) }, err
}

// progression reads *, a value or a range, with an optional /step.
func (f *cronField) progression(item string) (from, to, step int, err error) {
	bounds, period, hasStep := strings.Cut(item, "/")
	first, last, isRange := strings.Cut(bounds, "-")
	from, to, step = f.least, f.most, 1
	if bounds != "*" && (bounds != "" || !hasStep) {
		if from, err = f.value(first); !isRange && !hasStep {
			to = from
		}
	}
	if isRange && err == nil {
		if to, err = f.value(last); err == nil && to < from && f != &weekField {
			err = badCron("Invalid range! [%d,%d]", from, to)
		}
	}
	if hasStep && err == nil {
		if step, err = strconv.Atoi(period); err != nil {
			err = uncommonCron(item)
		} else if step < 1 || step > f.most {
			err = badCron("Period %d not in range [%d, %d]", step, f.least, f.most)
		}
	}
	return from, to, step, err
}

func (f *cronField) value(text string) (int, error) {
	if i := slices.Index(f.names, text); i >= 0 && text != "" {
		return f.least + i, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	switch {
	case err != nil && text != "" && strings.Trim(text, "ABCDEFGHIJKMNOPQRSTUVXYZ") == "" && !strings.ContainsAny(text, "LW0123456789"):
		return 0, badCron("Invalid chars in expression! Expression: %s Invalid chars: %s", text, text)
	case err != nil:
		return 0, uncommonCron(text)
	case int(n) < f.least || int(n) > f.most:
		return 0, badCron("Value %d not in range [%d, %d]", n, f.least, f.most)
	}
	return int(n), nil
}

func uncommonCron(item string) error {
	return value.Unsupported("'%s' in a cron expression, which is malformed or uncommon,", item)
}

// monthDay reads L (the last day), L-n, nW (the nearest working day) or LW.
func monthDay(item string) (matcher, error) {
	text, working := strings.CutSuffix(item, "W")
	var n int
	var err error
	before, fromEnd := strings.CutPrefix(text, "L")
	switch {
	case !fromEnd:
		n, err = dayField.value(text)
	case strings.HasPrefix(before, "-") && !working:
		n, err = dayField.value(before[1:])
	case before != "":
		err = uncommonCron(item)
	}
	return func(today int, day time.Time) bool {
		target, last := n, DaysIn(day.Year(), day.Month())
		if fromEnd {
			target = last - n
		}
		if working && target <= last {
			target = nearestWorkingDay(day.AddDate(0, 0, target-today), last)
		}
		return today == target
	}, err
}

func nearestWorkingDay(t time.Time, last int) int {
	switch day := t.Day(); {
	case t.Weekday() == time.Saturday && day == 1:
		return 3
	case t.Weekday() == time.Saturday:
		return day - 1
	case t.Weekday() == time.Sunday && day == last:
		return day - 2
	case t.Weekday() == time.Sunday:
		return day + 1
	default:
		return day
	}
}

// weekDay reads dL (the month's last such day) or d#n (its nth).
func weekDay(item string) (matcher, error) {
	name, ordinal, isNth := strings.Cut(strings.TrimSuffix(item, "L"), "#")
	want, err := weekField.value(name)
	nth, _ := strconv.Atoi(ordinal)
	if isNth && (nth < 1 || nth > 5) {
		err = uncommonCron(item)
	}
	return func(n int, day time.Time) bool {
		if isNth {
			return n%7 == want%7 && (day.Day()+6)/7 == nth
		}
		return n%7 == want%7 && day.Day()+7 > DaysIn(day.Year(), day.Month())
	}, err
}

// after returns the first matching second after now. If there is none, Camunda takes now.
func (c *cron) after(now time.Time) time.Time {
	const calendarRepeats = 40 // years within which every date falls on every weekday
	now = now.UTC().Truncate(time.Millisecond)
	t := now
	if c.mismatch(t) == 0 {
		t = t.Add(time.Second) // if this one matches too, it keeps its milliseconds
	}
	for limit := now.AddDate(calendarRepeats, 0, 0); t.Before(limit); {
		unit := c.mismatch(t)
		if unit == 0 {
			return t
		}
		t = t.Truncate(unit).Add(unit)
	}
	return now
}

// mismatch returns the largest unit in which t does not match, or 0.
func (c *cron) mismatch(t time.Time) time.Duration {
	switch {
	case !c.months(int(t.Month()), t) || !c.monthDays(t.Day(), t) || !c.weekDays(Weekday(t), t):
		return 24 * time.Hour
	case !c.hours(t.Hour(), t):
		return time.Hour
	case !c.minutes(t.Minute(), t):
		return time.Minute
	case !c.seconds(t.Second(), t):
		return time.Second
	default:
		return 0
	}
}
