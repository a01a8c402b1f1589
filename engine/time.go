package engine

import (
	"errors"
	"time"
)

// timeLayout is the only form of a date that Camunda reads by default.
const timeLayout = "2006-01-02T15:04:05.000-0700"

// An engine may be set to write dates otherwise. These are the forms that leave
// no doubt about the zone; each takes any fraction of a second.
var quotedLayouts = [...]string{`"2006-01-02T15:04:05Z0700"`, `"` + time.RFC3339 + `"`}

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
	for _, layout := range quotedLayouts {
		if t.Time, err = time.Parse(layout, string(data)); err == nil {
			return nil
		}
	}
	return errors.New("a date is not in the engine's default format, yyyy-MM-dd'T'HH:mm:ss.SSSZ")
}

// millis rounds up, so that a short duration does not become "none".
func millis(d time.Duration) int64 {
	if d%time.Millisecond > 0 {
		return d.Milliseconds() + 1
	}
	return d.Milliseconds()
}
