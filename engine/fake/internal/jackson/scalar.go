package jackson

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Trim removes what Java's String.trim does.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

// IsNullText reports whether a trimmed string stands for null where a number, boolean or date is wanted.
func IsNullText(text string) bool { return text == "" || text == "null" }

// ParseBool reads a boolean in the three spellings that Jackson knows.
func ParseBool(text string) (b, ok bool) {
	switch text {
	case "true", "True", "TRUE":
		return true, true
	case "false", "False", "FALSE":
		return false, true
	}
	return false, false
}

// ParseDouble reads a decimal number, or Java's or XML's word for what is not finite.
func ParseDouble(text string) (float64, bool) {
	switch text {
	case "NaN":
		return math.NaN(), true
	case "Infinity", "+Infinity", "INF":
		return math.Inf(1), true
	case "-Infinity", "-INF":
		return math.Inf(-1), true
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, strings.Trim(text, "+-.0123456789eE") == "" && (err == nil || errors.Is(err, strconv.ErrRange))
}

// ParseBase64 reads padded groups of four, which white space may separate.
func ParseBase64(text string) ([]byte, bool) {
	data := make([]byte, 0, base64.StdEncoding.DecodedLen(len(text)))
	for field := range strings.FieldsSeq(text) {
		var err error
		if data, err = base64.StdEncoding.AppendDecode(data, []byte(field)); err != nil {
			return nil, false
		}
	}
	return data, true
}

// datePattern is SimpleDateFormat's lenient reading of yyyy-MM-dd'T'HH:mm:ss.SSSZ: fields
// have any width and carry over, the fraction counts milliseconds, and what follows is ignored.
var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,9})-(\d{1,9})-(\d{1,9})T(\d{1,9}):(\d{1,9}):(\d{1,9})\.(\d{1,9}) *` +
		`(?:([+-])([01]\d|2[0-3])([0-5]\d)|GMT([+-])([01]?\d|2[0-3]):([0-5]\d)|GMT|UTC)`)
})

// ParseDate reads a date in the REST API's format.
func ParseDate(text string) (time.Time, bool) {
	m := datePattern().FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, false
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // empty, and so 0, in the zone's other forms
		return n
	}
	offset := time.Duration(number(m[9]+m[12]))*time.Hour + time.Duration(number(m[10]+m[13]))*time.Minute
	if m[8]+m[11] == "-" {
		offset = -offset
	}
	t := time.Date(number(m[1]), time.Month(number(m[2])), number(m[3]), number(m[4]), number(m[5]), number(m[6]), 0, time.UTC)
	return t.Add(time.Duration(number(m[7]))*time.Millisecond - offset), true
}

// AppendDate appends t as a JSON string in the REST API's format.
func AppendDate(dst []byte, t time.Time) []byte {
	if t, dst = t.UTC(), append(dst, '"'); t.Unix() < firstYear {
		dst = t.AppendFormat(appendDayBC(dst, t), "T15:04:05Z")
	} else {
		dst = t.AppendFormat(dst, time.RFC3339) // the one layout that is not interpreted on each call
	}
	ms := t.Nanosecond() / int(time.Millisecond)
	dst = append(dst[:len(dst)-len("Z")], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10))
	return append(dst, `+0000"`...)
}

// firstYear is when the year 1 begins, in Unix seconds. Only a duration that overflows leads to an earlier date.
const firstYear = -62135596800

// appendDayBC appends a day as Java does: in the Julian calendar, with the year of its era.
func appendDayBC(dst []byte, t time.Time) []byte {
	// Julian years repeat every four, as those from 2001 to 2004 do. The Julian year 1 begins two days early.
	const daysInFourYears = 1461
	days := (t.Truncate(24*time.Hour).Unix()-firstYear)/(24*60*60) + 2
	cycles := -days/daysInFourYears + 1
	alike := time.Date(2001, time.January, 1+int(days+cycles*daysInFourYears), 0, 0, 0, 0, time.UTC)
	year := int64(alike.Year()-2000) - 4*cycles
	return fmt.Appendf(dst, "%04d-%s", max(year, 1-year), alike.Format("01-02"))
}
