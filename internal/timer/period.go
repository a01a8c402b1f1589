package timer

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// period is an ISO 8601 duration. In UTC only its months vary in length.
type period struct {
	years, months int
	millis        int64
}

// Java's calendars add the years, and then the months: 29 February and P1Y1M is 28 March.
func (p period) addTo(t time.Time) time.Time {
	t = t.UTC()
	if p.years != 0 || p.months != 0 {
		t = AddMonths(AddMonths(t, 12*p.years), p.months)
	}
	return time.UnixMilli(t.UnixMilli() + p.millis).UTC()
}

func (p period) negated() period { return period{-p.years, -p.months, -p.millis} }

// add takes n of the unit that letter stands for, before or after the T.
func (p *period) add(n int64, letter byte, inTime bool) {
	switch {
	case letter == 'Y':
		p.years += int(n)
	case letter == 'M' && !inTime:
		p.months += int(n)
	default:
		p.millis += n * [...]int64{7 * dayMillis, dayMillis, 3_600_000, 60_000, 1000}[strings.IndexByte("WDHMS", letter)]
	}
}

const decimalDigits = "0123456789"

// span splits s after its leading characters from a set.
func span(s, set string) (head, tail string) {
	tail = strings.TrimLeft(s, set)
	return s[:len(s)-len(tail)], tail
}

// fraction returns the first three decimals as milliseconds.
func fraction(decimals string) int64 {
	n, _ := strconv.ParseInt((decimals + "000")[:3], 10, 64)
	return n
}

// parsePeriod reads the duration of a timeDuration or a timeCycle: XML Schema's, or whole weeks alone.
func parsePeriod(text string) (period, error) {
	if weeks, unit := span(text[1:], decimalDigits); weeks != "" && unit == "W" {
		n, err := strconv.ParseInt(weeks, 10, 64)
		if err != nil {
			return period{}, notANumber(weeks)
		}
		return spanning(n * 7 * dayMillis), nil
	}
	var p period
	var badNumber error
	datePart, timePart, hasTime := strings.Cut(text[1:], "T")
	if datePart+timePart == "" || hasTime && timePart == "" {
		return p, malformed("%s", text)
	}
	for i, part := range [...]string{datePart, timePart} {
		for units := [...]string{"YMD", "HMS"}[i]; part != ""; {
			number, rest := span(part, decimalDigits+".")
			if number == "" || number[0] == '.' && i == 0 || rest == "" || !strings.Contains(units, rest[:1]) {
				return p, malformed("%s", text)
			}
			_, units, _ = strings.Cut(units, rest[:1])
			badNumber, part = cmp.Or(badNumber, p.addNumber(number, rest[0], i == 1)), rest[1:]
		}
	}
	return p, badNumber
}

func (p *period) addNumber(number string, letter byte, inTime bool) error {
	whole, decimals, hasPoint := strings.Cut(number, ".")
	switch {
	case hasPoint && letter != 'S':
		return notANumber(number)
	case number == ".":
		return malformed("No digits found.")
	case strings.Contains(decimals, "."):
		return malformed("Character array contains more than one decimal point.")
	}
	var n int32 // Java keeps the low bits of a larger number
	for _, digit := range whole {
		n = 10*n + digit - '0'
	}
	p.add(int64(n), letter, inTime)
	p.millis += fraction(decimals)
	return nil
}

func notANumber(text string) error { return malformed(`For input string: "%s"`, text) }

// spanning returns the period that Java makes of milliseconds: the calendar's distance from 1970.
// So five weeks are a month and four days.
func spanning(millis int64) period {
	if millis < 0 && millis != -millis {
		return spanning(-millis).negated()
	}
	t := time.UnixMilli(millis).UTC()
	return period{t.Year() - 1970, int(t.Month()) - 1, millis - date(t.Year(), t.Month(), 1).UnixMilli()}
}

// parseJodaPeriod reads the duration of a timeDate, which may have signs, weeks and small letters.
func parseJodaPeriod(text string) (period, error) {
	var p period
	rest := p.addFields(text[1:], "YMWD", false)
	if timePart, ok := cutFold(rest, "T"); ok {
		if rest = p.addFields(timePart, "HMS", true); rest == timePart {
			return p, invalidFormat(text, rest)
		}
	}
	if rest != "" {
		return p, invalidFormat(text, rest)
	}
	return p, nil
}

func (p *period) addFields(text, units string, inTime bool) string {
	for i := range len(units) {
		number, rest := span(text, "+-"+decimalDigits)
		var decimals string
		if units[i] == 'S' && rest != "" && (rest[0] == '.' || rest[0] == ',') {
			decimals, rest = span(rest[1:], decimalDigits)
			number = cmp.Or(number, "0")
		}
		n, err := strconv.ParseInt(number, 10, 32)
		if rest, ok := cutFold(rest, units[i:i+1]); ok && err == nil {
			p.add(n, units[i], inTime)
			if text = rest; number[0] == '-' {
				p.millis -= fraction(decimals)
			} else {
				p.millis += fraction(decimals)
			}
		}
	}
	return text
}

// cutFold is strings.CutPrefix in any letter case.
func cutFold(s, prefix string) (string, bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}
