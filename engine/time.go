package engine

import (
	"fmt"
	"time"
)

// timeLayout is the only form of a date that Camunda reads by default.
const timeLayout = "2006-01-02T15:04:05.000-0700"

// Time is a [time.Time] in Camunda's JSON form. Null is the zero time.
type Time struct{ time.Time }

// MarshalJSON implements [encoding/json.Marshaler].
func (t Time) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return append(t.AppendFormat([]byte{'"'}, timeLayout), '"'), nil
}

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (t *Time) UnmarshalJSON(data []byte) (err error) {
	if string(data) == "null" {
		*t = Time{}
		return nil
	}
	if t.Time, err = time.Parse(`"`+timeLayout+`"`, string(data)); err != nil {
		return fmt.Errorf("a date is not in the engine's default format, %s", "yyyy-MM-dd'T'HH:mm:ss.SSSZ")
	}
	return nil
}

// millis rounds up, so that a short duration does not become "none".
func millis(d time.Duration) int64 {
	if d%time.Millisecond > 0 {
		return d.Milliseconds() + 1
	}
	return d.Milliseconds()
}
