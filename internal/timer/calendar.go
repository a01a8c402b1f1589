package timer

import (
	"fmt"
	"time"
)

const dayMillis = 24 * 60 * 60 * 1000

// AddMonths adds months as Java does: 31 January and a month is 28 February.
func AddMonths(t time.Time, months int) time.Time {
	year, month, day := t.Date()
	month += time.Month(months)
	return t.AddDate(0, months, min(day, DaysIn(year, month))-day)
}

// DaysIn returns the length of a month.
func DaysIn(year int, month time.Month) int { return date(year, month+1, 0).Day() }

// DaysInYear returns the length of a year.
func DaysInYear(year int) int { return date(year, time.December, 31).YearDay() }

// WeeksIn returns the number of ISO weeks in a year.
func WeeksIn(year int) int {
	_, week := date(year, time.December, 28).ISOWeek()
	return week
}

// Weekday returns the ISO day of the week: Monday is 1 and Sunday 7.
func Weekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// IllegalField is the class of the exception whose message CheckField returns.
const IllegalField = "org.joda.time.IllegalFieldValueException"

// CheckField returns Joda's complaint about a value outside a field's range, or "".
func CheckField(name string, n, least, most int) string {
	if n >= least && n <= most {
		return ""
	}
	return fmt.Sprintf("Value %d for %s must be in the range [%d,%d]", n, name, least, most)
}
