package java

import (
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/internal/value"
)

// parameter is the type of a method's parameter, as its signature spells it.
// A type with no case below is one that no value of the fake has.
type parameter string

// fit says how well an argument suits a parameter; lower is better.
type fit uint8

const (
	exact fit = iota
	assignable
	coercible
	unfit
)

// boxes gives the kind of the wrapper of each primitive type that a value can have.
var boxes = map[parameter]value.Kind{"boolean": value.Boolean, "int": value.Integer, "long": value.Long}

func (p parameter) primitive() bool { return p[0] >= 'a' }

func (p parameter) numeric() bool { return p.primitive() || p == "Number" }

func (p parameter) fit(arg value.Value, strict bool) fit {
	switch kind := arg.Kind(); {
	case kind == value.Null:
		return assignable
	case kind <= value.Date && string(p) == kind.String():
		return exact
	case p.accepts(arg):
		return assignable
	}
	converted, ok := p.convert(arg)
	if !ok || strict && (!arg.IsNumber() || !converted.IsNumber() || arg.Float() != converted.Float()) {
		return unfit
	}
	return coercible
}

// accepts reports whether arg is an instance of p, or of its wrapper.
func (p parameter) accepts(arg value.Value) bool {
	kind := arg.Kind()
	switch p {
	case "Object":
		return true
	case "CharSequence":
		return kind == value.String
	case "Number":
		return arg.IsNumber()
	case "Collection":
		_, ok := arg.Items()
		return ok
	case "List":
		return kind == value.List && arg.Collection().IsList()
	case "char":
		return arg.Class() == characterClass
	default:
		return kind == boxes[p] || string(p) == kind.String()
	}
}

// convert returns arg as the type p. A char comes as a String.
func (p parameter) convert(arg value.Value) (value.Value, bool) {
	switch p {
	case "String":
		return value.OfString(ToString(arg)), true
	case "boolean", "Boolean":
		b, err := ToBoolean(arg)
		return value.OfBoolean(b), err == nil
	case "long":
		n, err := ToLong(arg)
		return value.OfLong(n), err == nil
	case "float":
		f, err := ToDouble(arg)
		return value.OfDouble(f), err == nil
	case "int":
		if arg.Kind() == value.String && arg.Text() != "" {
			n, err := strconv.ParseInt(arg.Text(), 10, 32)
			return value.OfInteger(int32(n)), err == nil
		}
		if c, ok := arg.Host().(character); ok {
			return value.OfInteger(int32(value.Units(string(c))[0])), true
		}
		return value.OfInteger(IntValue(arg)), arg.IsNumber() || isBlank(arg)
	case "char":
		if arg.IsNumber() || isBlank(arg) {
			return value.OfString(string(rune(uint16(IntValue(arg))))), true
		}
		return value.OfString(value.Truncate(arg.String(), 1)), arg.Kind() == value.String || p.accepts(arg)
	}
	if p.accepts(arg) {
		return arg, true
	}
	return value.Value{}, isBlank(arg)
}

// choose returns the overloads that suit args best: none, one, or several if the call is ambiguous.
func choose(overloads []*method, args []value.Value, strict bool) []*method {
	best, bestFit := []*method(nil), coercible
	for i, m := range overloads {
		if len(m.parameters) != len(args) {
			continue
		}
		worst := exact
		for i, p := range m.parameters {
			worst = max(worst, p.fit(args[i], strict))
		}
		switch {
		case worst > bestFit:
		case worst < bestFit || best == nil:
			best, bestFit = overloads[i:i+1:i+1], worst
		default:
			best = append(best, m)
		}
	}
	if len(best) < 2 {
		return best
	}
	return slices.DeleteFunc(slices.Clone(best), func(m *method) bool {
		return slices.ContainsFunc(best, func(rival *method) bool { return rival.outranks(m, args, bestFit) })
	})
}

// outranks reports whether m is more specific than rival in some parameter and less in none.
func (m *method) outranks(rival *method, args []value.Value, f fit) bool {
	better := false
	for i, p := range m.parameters {
		q := rival.parameters[i]
		byNumber := f == coercible && args[i].IsNumber()
		if q.narrower(p, byNumber) {
			return false
		}
		better = better || p.narrower(q, byNumber)
	}
	return better
}

func (p parameter) narrower(q parameter, preferNumeric bool) bool {
	switch {
	case p == q || p == "Object":
		return false
	case q == "Object":
		return true
	case q == "Number" && p.primitive() && p != "boolean" && p != "char":
		return true
	default:
		return preferNumeric && p.numeric() && !q.numeric()
	}
}
