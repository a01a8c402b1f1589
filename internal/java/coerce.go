package java

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

// The conversions of the expression language, for operands and arguments.

// ToBoolean converts null, a Boolean or a String.
func ToBoolean(v value.Value) (bool, error) {
	switch v.Kind() {
	case value.Null, value.Boolean:
		return v.Bool(), nil
	case value.String:
		return strings.EqualFold(v.Text(), "true"), nil
	default:
		return false, cannotCoerce(v, "java.lang.Boolean")
	}
}

// ToString converts anything. Null is empty.
func ToString(v value.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.String()
}

// ToLong converts null, a number or a String.
func ToLong(v value.Value) (int64, error) {
	switch {
	case v.IsNumber() || isBlank(v):
		return v.Int(), nil
	case v.Kind() == value.String:
		if n, err := strconv.ParseInt(v.Text(), 10, 64); err == nil {
			return n, nil
		}
	}
	return 0, cannotCoerce(v, "java.lang.Long")
}

// ToDouble converts null, a number or a String.
func ToDouble(v value.Value) (float64, error) {
	switch {
	case v.IsNumber() || isBlank(v):
		return v.Float(), nil
	case v.Kind() == value.String:
		if f, ok := parseDouble(v.Text()); ok {
			return f, nil
		}
	}
	return 0, cannotCoerce(v, "java.lang.Double")
}

func isBlank(v value.Value) bool { return v.IsNull() || v.Kind() == value.String && v.Text() == "" }

// IntValue is Number.intValue: a Double is clamped, a Long is cut.
func IntValue(v value.Value) int32 {
	if v.Kind() == value.Double {
		return int32(min(max(v.Int(), math.MinInt32), math.MaxInt32))
	}
	return int32(v.Int())
}

// parseDouble accepts what Double.valueOf does.
func parseDouble(s string) (float64, bool) {
	s = trim(s)
	switch unsigned := strings.TrimLeft(s, "+-"); {
	case unsigned == "NaN" && len(s) <= len("-NaN"):
		return math.NaN(), true
	case unsigned == "Infinity":
	case strings.ContainsAny(s, "iInN_"): // Go's other spellings
		return 0, false
	case s != "" && strings.ContainsAny(s[len(s)-1:], "dDfF"):
		s = s[:len(s)-1]
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// Failure is a fault in JUEL's own words.
type Failure string

func (f Failure) Error() string { return string(f) }

func cannotCoerce(v value.Value, class string) error {
	switch {
	case v.Kind() == value.String:
		return Failure(fmt.Sprintf("Cannot coerce '%s' to class %s", v.Text(), class))
	case class != "java.lang.Boolean" && (v.Kind() == value.BigInteger || v.Class() == characterClass):
		return value.Unsupported("arithmetic on a %s", v.Class())
	default:
		return Failure(fmt.Sprintf("Cannot coerce from class %s to class %s", v.Class(), class))
	}
}
