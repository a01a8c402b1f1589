package worker

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A field is a struct field that stands for a variable.
type field struct {
	name                       string
	index                      []int
	omitEmpty, omitZero, local bool
}

var fieldsByType sync.Map // reflect.Type to []field

// fieldsOf reads json tags. As there, an embedded struct without a name lends its
// fields, and of two with one name the shallower counts.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldsByType.Load(t); ok {
		return cached.([]field)
	}
	all := collectFields(t, nil, []reflect.Type{t})
	slices.SortStableFunc(all, func(a, b field) int { return len(a.index) - len(b.index) })
	var fields []field
	for _, f := range all {
		if !slices.ContainsFunc(fields, func(other field) bool { return other.name == f.name }) {
			fields = append(fields, f)
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}

func collectFields(t reflect.Type, path []int, outer []reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		tag, index := f.Tag.Get("json"), slices.Concat(path, f.Index)
		name, options, _ := strings.Cut(tag, ",")
		embedded := f.Type
		if embedded.Kind() == reflect.Pointer && f.IsExported() {
			embedded = embedded.Elem()
		}
		switch {
		case tag == "-":
		case f.Anonymous && name == "" && embedded.Kind() == reflect.Struct:
			if !slices.Contains(outer, embedded) {
				fields = append(fields, collectFields(embedded, index, append(outer, embedded))...)
			}
		case f.IsExported():
			flags := strings.Split(options, ",")
			fields = append(fields, field{
				name: cmp.Or(name, f.Name), index: index, local: f.Tag.Get("camunda") == "local",
				omitEmpty: slices.Contains(flags, "omitempty"), omitZero: slices.Contains(flags, "omitzero"),
			})
		}
	}
	return fields
}

func (f field) omits(v reflect.Value) bool {
	switch kind := v.Kind(); {
	case f.omitEmpty && (kind == reflect.Slice || kind == reflect.Map):
		return v.Len() == 0
	case f.omitZero, f.omitEmpty && kind != reflect.Struct:
		return v.IsZero()
	}
	return false
}
