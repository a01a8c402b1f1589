package juel

import (
	"cmp"
	"math"
	"strings"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// both converts two operands, the left one first.
func both[T any](a, b value.Value, convert func(value.Value) (T, error)) (x, y T, err error) {
	if x, err = convert(a); err == nil {
		y, err = convert(b)
	}
	return x, y, err
}

func either(kind value.Kind, a, b value.Value) bool { return a.Kind() == kind || b.Kind() == kind }

// isFloating reports whether v makes arithmetic use Doubles: any text with a point or an e does.
func isFloating(v value.Value) bool {
	return v.Kind() == value.Double || v.Kind() == value.String && strings.ContainsAny(v.Text(), ".eE")
}

func arithmetic(op op, a, b value.Value) (value.Value, error) {
	if a.IsNull() && b.IsNull() {
		return value.OfLong(0), nil
	}
	if op == opDivide || isFloating(a) || isFloating(b) {
		x, y, err := both(a, b, java.ToDouble)
		switch op {
		case opDivide:
			return value.OfDouble(x / y), err
		case opRemainder:
			return value.OfDouble(math.Mod(x, y)), err
		default:
			return value.OfDouble(calculate(op, x, y)), err
		}
	}
	x, y, err := both(a, b, java.ToLong)
	switch {
	case err != nil || op != opRemainder:
		return value.OfLong(calculate(op, x, y)), err
	case y == 0:
		return value.Value{}, value.Throw("java.lang.ArithmeticException", "/ by zero")
	default:
		return value.OfLong(x % y), nil
	}
}

func calculate[T int64 | float64](op op, x, y T) T {
	switch op {
	case opAdd:
		return x + y
	case opSubtract:
		return x - y
	default:
		return x * y
	}
}

func negate(v value.Value) (value.Value, error) {
	switch kind := v.Kind(); {
	case kind == value.Short:
		return value.OfShort(-int16(v.Int())), nil
	case kind == value.Integer:
		return value.OfInteger(-int32(v.Int())), nil
	case isFloating(v):
		f, err := java.ToDouble(v)
		return value.OfDouble(-f), err
	case kind == value.Null || kind == value.Long || kind == value.String || kind == value.BigInteger:
		n, err := java.ToLong(v)
		return value.OfLong(-n), err
	default:
		return v, java.Failure("Cannot negate 'class " + v.Class() + "'")
	}
}

func isEmpty(v value.Value) bool {
	switch v.Kind() {
	case value.Null, value.String:
		return v.Text() == ""
	case value.List:
		return len(v.Collection().Items) == 0
	case value.Map:
		return v.Mapping().Len() == 0
	default:
		return false
	}
}

func compare(op op, a, b value.Value) (bool, error) {
	switch {
	case a.IsNull() || b.IsNull() || value.Same(a, b):
		same := a.IsNull() == b.IsNull()
		return same && (op == opEqual || op == opLessOrEqual || op == opGreaterOrEqual) || !same && op == opNotEqual, nil
	case either(value.BigInteger, a, b):
		return false, value.Unsupported("comparing a java.math.BigInteger")
	case op == opEqual || op == opNotEqual:
		equal, err := equals(a, b)
		return equal == (op == opEqual), err
	}
	n, err := order(a, b)
	switch op {
	case opLess:
		return n < 0, err
	case opLessOrEqual:
		return n <= 0, err
	case opGreater:
		return n > 0, err
	default:
		return n >= 0, err
	}
}

func equals(a, b value.Value) (bool, error) {
	switch {
	case either(value.Double, a, b):
		x, y, err := both(a, b, java.ToDouble)
		return value.Equal(value.OfDouble(x), value.OfDouble(y)), err
	case a.IsInteger() || b.IsInteger():
		x, y, err := both(a, b, java.ToLong)
		return x == y, err
	case either(value.Boolean, a, b):
		x, y, err := both(a, b, java.ToBoolean)
		return x == y, err
	case either(value.String, a, b):
		return a.String() == b.String(), nil
	default:
		return value.Equal(a, b), nil
	}
}

func order(a, b value.Value) (int, error) {
	switch {
	case either(value.Double, a, b):
		x, y, err := both(a, b, java.ToDouble)
		if math.IsNaN(x) || math.IsNaN(y) { // JUEL takes <= for "not >", so it holds for NaN
			return 0, err
		}
		return cmp.Compare(x, y), err
	case a.IsInteger() || b.IsInteger():
		x, y, err := both(a, b, java.ToLong)
		return cmp.Compare(x, y), err
	case either(value.String, a, b):
		return value.CompareText(a.String(), b.String()), nil
	case a.Comparable():
		return value.Compare(a, b)
	case b.Comparable():
		return value.Compare(b, a) // fails, as their classes differ
	default:
		return 0, java.Failure("Cannot compare 'class " + a.Class() + "' and 'class " + b.Class() + "'")
	}
}
