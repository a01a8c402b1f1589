// Package jsonpath evaluates the common part of Jayway JsonPath, the dialect
// behind Spin's jsonPath. It differs from RFC 9535 in its results, its order
// and its errors, so no Go library can stand in.
package jsonpath

import (
	"errors"

	"github.com/taskrig/taskrig/internal/value"
)

var (
	// ErrMalformed is the error of a path that Jayway refuses too.
	ErrMalformed = errors.New("malformed JsonPath")
	// ErrNotFound is the error of a path that names something absent.
	ErrNotFound = errors.New("nothing at the JsonPath")
	// ErrNotFilterable is the error of a filter on a value that is neither array nor object.
	ErrNotFilterable = errors.New("JsonPath filters a primitive")
)

// Path is a compiled path.
type Path []step

type step struct {
	// apply appends what the step selects from v. Its error counts only if v is the one possible input.
	apply func(out []value.Value, v value.Value) ([]value.Value, error)
	// many marks a step after which the result is a list of whatever matched.
	many bool
}

// Read returns what the path selects from plain JSON.
func (p Path) Read(document value.Value) (value.Value, error) {
	current, many := []value.Value{document}, false
	for _, s := range p {
		var next []value.Value
		for _, v := range current {
			var err error
			if next, err = s.apply(next, v); err != nil && !many {
				return value.Value{}, err
			}
		}
		current, many = next, many || s.many
	}
	switch {
	case many:
		return value.OfList(current), nil
	case len(current) == 0:
		return value.Value{}, ErrNotFound
	default:
		return current[0], nil
	}
}

func children(v value.Value) []value.Value {
	items, _ := v.Items()
	if m := v.Mapping(); m != nil {
		for _, e := range m.Entries() {
			items = append(items, e.Value)
		}
	}
	return items
}

func member(name string) step {
	return step{apply: func(out []value.Value, v value.Value) ([]value.Value, error) {
		if m := v.Mapping(); m != nil {
			if found, ok, _ := m.Get(value.OfString(name)); ok {
				return append(out, found), nil
			}
		}
		return out, ErrNotFound
	}}
}

var wildcard = step{many: true, apply: func(out []value.Value, v value.Value) ([]value.Value, error) {
	return append(out, children(v)...), nil
}}

// descend applies a step to a value and to everything in it.
func descend(s step) step {
	return step{many: true, apply: func(out []value.Value, v value.Value) ([]value.Value, error) {
		return s.walk(out, v), nil
	}}
}

func (s step) walk(out []value.Value, v value.Value) []value.Value {
	out, _ = s.apply(out, v) // where it does not apply, it selects nothing
	for _, child := range children(v) {
		out = s.walk(out, child)
	}
	return out
}

// ofArray makes a step that applies only to arrays.
func ofArray(many bool, pick func(out, items []value.Value) []value.Value) step {
	return step{many: many, apply: func(out []value.Value, v value.Value) ([]value.Value, error) {
		items, ok := v.Items()
		if !ok {
			return out, ErrNotFound
		}
		return pick(out, items), nil
	}}
}

// fromStart resolves an index, which counts from the end if it is negative.
func fromStart(index, length int) int {
	if index < 0 {
		return index + length
	}
	return index
}

func indexes(all []int) step {
	return ofArray(len(all) > 1, func(out, items []value.Value) []value.Value {
		for _, i := range all {
			if i = fromStart(i, len(items)); i >= 0 && i < len(items) {
				out = append(out, items[i])
			}
		}
		return out
	})
}

func slice(from, to int) step {
	return ofArray(true, func(out, items []value.Value) []value.Value {
		from, to := max(fromStart(from, len(items)), 0), min(fromStart(to, len(items)), len(items))
		if from >= to {
			return out
		}
		return append(out, items[from:to]...)
	})
}

func filter(keep predicate) step {
	return step{many: true, apply: func(out []value.Value, v value.Value) ([]value.Value, error) {
		candidates, isArray := v.Items()
		if v.Kind() == value.Map {
			candidates = []value.Value{v}
		} else if !isArray {
			return out, ErrNotFilterable
		}
		for _, candidate := range candidates {
			if keep(candidate) {
				out = append(out, candidate)
			}
		}
		return out, nil
	}}
}

var length = step{apply: func(out []value.Value, v value.Value) ([]value.Value, error) {
	if v.Kind() != value.List && v.Kind() != value.Map {
		return append(out, value.Value{}), nil
	}
	return append(out, value.OfInteger(int32(len(children(v))))), nil
}}
