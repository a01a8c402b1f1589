package java

import (
	"strings"
	"sync"
	"time"

	"github.com/taskrig/taskrig/internal/timer"
	"github.com/taskrig/taskrig/internal/value"
)

func field(of func(time.Time) int) body {
	return func(c call) (value.Value, error) { return integer(of(c.this.Time())) }
}

func millis(c call) (value.Value, error) { return value.OfLong(c.this.Int()), nil }

func dateMethods() methods {
	order := func(sign int) body {
		return func(c call) (value.Value, error) {
			if c.args[0].IsNull() {
				return throw(value.NullPointer, `Cannot invoke "Object.getClass()" because "date" is null`)
			}
			return boolean(c.this.Time().Compare(c.args[0].Time()) == sign)
		}
	}
	return methods{
		"getTime()":    millis,
		"before(Date)": order(-1),
		"after(Date)":  order(+1),
		"getYear()":    field(func(t time.Time) int { return t.Year() - 1900 }),
		"getMonth()":   field(func(t time.Time) int { return int(t.Month()) - 1 }),
		"getDate()":    field(time.Time.Day),
		"getDay()":     field(func(t time.Time) int { return int(t.Weekday()) }),
		"getHours()":   field(time.Time.Hour),
		"getMinutes()": field(time.Time.Minute),
		"getSeconds()": field(time.Time.Second),
		"toInstant()": func(c call) (value.Value, error) {
			layout := "2006-01-02T15:04:05.000Z"
			if c.this.Time().Nanosecond() == 0 {
				layout = time.RFC3339
			}
			return value.OfHost(printable{"java.time.Instant", c.this.Time().Format(layout)}), nil
		},
	}
}

// printable is an object that the fake can only print and compare.
type printable struct{ class, text string }

func (p printable) Class() string  { return p.class }
func (p printable) String() string { return p.text }

func dateTime(t time.Time) (value.Value, error) { return value.OfDateTime(t), nil }

func dateTimeMethods() methods {
	all := methods{
		"getMillis()":       millis,
		"compareTo(Object)": compareTo,
		"toDate()":          func(c call) (value.Value, error) { return value.OfDate(c.this.Time()), nil },
		"toString(String)":  func(c call) (value.Value, error) { return formatDateTime(c.this.Time(), c.text(0)) },
		"toLocalDate()": func(c call) (value.Value, error) {
			return value.OfHost(printable{"org.joda.time.LocalDate", c.this.Time().Format(time.DateOnly)}), nil
		},
		"parse(String)": func(c call) (value.Value, error) {
			t, err := timer.ParseDateTime(c.text(0))
			if _, offset := t.Zone(); offset != 0 {
				return void(value.Unsupported("a DateTime outside UTC, such as '%s',", c.text(0)))
			}
			return value.OfDateTime(t), err
		},
		"withMillis(long)":       func(c call) (value.Value, error) { return dateTime(time.UnixMilli(c.args[0].Int())) },
		"withTimeAtStartOfDay()": func(c call) (value.Value, error) { return dateTime(c.this.Time().Truncate(24 * time.Hour)) },
		"withTime(int,int,int,int)": func(c call) (value.Value, error) {
			return withFields(c, "HourOfDay", "MinuteOfHour", "SecondOfMinute", "MillisOfSecond")
		},
		"withDate(int,int,int)":       func(c call) (value.Value, error) { return withFields(c, "Year", "MonthOfYear", "DayOfMonth") },
		"toString(DateTimeFormatter)": nil,
	}
	for name, f := range dateTimeFields() {
		all["get"+name+"()"] = field(f.get)
		all["with"+name+"(int)"] = func(c call) (value.Value, error) { return withFields(c, name) }
	}
	for verb, sign := range map[string]int{"plus": +1, "minus": -1} {
		all[verb+"(long)"] = func(c call) (value.Value, error) { return dateTime(millisecond(c.this.Time(), sign*c.int(0))) }
		all[verb+"(ReadablePeriod)"], all[verb+"(ReadableDuration)"] = nil, nil
		for name, add := range map[string]unit{
			"Years": year, "Months": timer.AddMonths, "Weeks": week, "Days": day,
			"Hours": hour, "Minutes": minute, "Seconds": second, "Millis": millisecond,
		} {
			all[verb+name+"(int)"] = func(c call) (value.Value, error) { return dateTime(add(c.this.Time(), sign*c.int(0))) }
		}
	}
	for name, sign := range map[string]int{"isBefore": -1, "isEqual": 0, "isAfter": +1} {
		order := func(c call) (value.Value, error) {
			other := value.OfDate(c.Scope.Now())
			if len(c.args) > 0 && !c.args[0].IsNull() {
				other = c.args[0]
			}
			return boolean(c.this.Time().Compare(other.Time()) == sign)
		}
		all[name+"(long)"], all[name+"(DateTime)"], all[name+"Now()"] = order, order, order
	}
	return all
}

// unit adds n of itself to a time.
type unit func(t time.Time, n int) time.Time

func millisecond(t time.Time, n int) time.Time { return time.UnixMilli(t.UnixMilli() + int64(n)).UTC() }
func second(t time.Time, n int) time.Time      { return millisecond(t, 1000*n) }
func minute(t time.Time, n int) time.Time      { return second(t, 60*n) }
func hour(t time.Time, n int) time.Time        { return minute(t, 60*n) }
func day(t time.Time, n int) time.Time         { return hour(t, 24*n) }
func week(t time.Time, n int) time.Time        { return day(t, 7*n) }
func year(t time.Time, n int) time.Time        { return timer.AddMonths(t, 12*n) }

type dateTimeField struct {
	get   func(time.Time) int
	unit  unit
	least int
	most  func(time.Time) int
}

var dateTimeFields = sync.OnceValue(func() map[string]dateTimeField {
	always := func(n int) func(time.Time) int { return func(time.Time) int { return n } }
	return map[string]dateTimeField{
		"Year":           {time.Time.Year, year, -292275054, always(292278993)},
		"MonthOfYear":    {func(t time.Time) int { return int(t.Month()) }, timer.AddMonths, 1, always(12)},
		"WeekOfWeekyear": {func(t time.Time) int { _, n := t.ISOWeek(); return n }, week, 1, func(t time.Time) int { y, _ := t.ISOWeek(); return timer.WeeksIn(y) }},
		"DayOfYear":      {time.Time.YearDay, day, 1, func(t time.Time) int { return timer.DaysInYear(t.Year()) }},
		"DayOfMonth":     {time.Time.Day, day, 1, func(t time.Time) int { return timer.DaysIn(t.Year(), t.Month()) }},
		"DayOfWeek":      {timer.Weekday, day, 1, always(7)},
		"HourOfDay":      {time.Time.Hour, hour, 0, always(23)},
		"MinuteOfHour":   {time.Time.Minute, minute, 0, always(59)},
		"SecondOfMinute": {time.Time.Second, second, 0, always(59)},
		"MillisOfSecond": {func(t time.Time) int { return t.Nanosecond() / 1e6 }, millisecond, 0, always(999)},
	}
})

// withFields sets each named field to its argument.
func withFields(c call, names ...string) (value.Value, error) {
	t := c.this.Time()
	for i, name := range names {
		f := dateTimeFields()[name]
		if problem := timer.CheckField(strings.ToLower(name[:1])+name[1:], c.int(i), f.least, f.most(t)); problem != "" {
			return throw(timer.IllegalField, "%s", problem)
		}
		t = f.unit(t, c.int(i)-f.get(t))
	}
	return dateTime(t)
}
