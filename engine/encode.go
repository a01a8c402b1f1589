package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Vars are variables to send, by name. [ValueOf] gives each its type.
type Vars map[string]any

// MarshalJSON writes the variables in the engine's typed form, sorted by name.
func (vars Vars) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, name := range slices.Sorted(maps.Keys(vars)) {
		value, err := ValueOf(vars[name])
		if err != nil {
			return nil, fmt.Errorf("variable %q: %w", name, err)
		}
		typed, err := jsonv2.Marshal(&value, wireOptions)
		if err != nil {
			return nil, fmt.Errorf("variable %q: its raw value is not JSON", name)
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, quote(name)...), ':'), typed...)
	}
	return append(out, '}'), nil
}

// ValueOf gives a Go value its engine type:
//
//	nil, a nil pointer           Null
//	bool, string                 Boolean, String
//	int8, int16                  Short
//	int32, int64                 Integer, Long
//	other integers               Integer, or Long past 32 bits
//	float32, float64             Double
//	time.Time                    Date, to the millisecond
//	[]byte, File, XML            Bytes, File, Xml
//	JSON(v), json.RawMessage     Json
//	slices, maps, structs        Object: a Java list or map, stored as JSON
//	Value                        as it is
//
// A model reads a list or map as in ${order.items[0]}, and can loop over a list.
// A type that marshals itself to a JSON scalar is sent as that scalar.
func ValueOf(v any) (Value, error) {
	switch v := v.(type) {
	case nil:
		return Value{Type: TypeNull, Raw: json.RawMessage("null")}, nil
	case Value:
		return v, nil
	case time.Time:
		return Value{Type: TypeDate, Raw: quote(v.Format(timeLayout))}, nil
	case Time:
		return ValueOf(v.Time)
	case XML:
		return Value{Type: TypeXML, Raw: quote(string(v))}, nil
	case File:
		if v.Name == "" {
			return Value{}, errors.New("a File needs a Name")
		}
		data, err := jsonv2.Marshal(v.Data)
		return Value{Type: TypeFile, Raw: data, Info: ValueInfo{Filename: v.Name, MimeType: v.MimeType, Encoding: v.Encoding}}, err
	case jsonDocument, json.RawMessage:
		document, err := json.Marshal(v)
		return Value{Type: TypeJSON, Raw: quote(string(document))}, err
	case json.Number:
		return marshalledValue(v)
	}
	return reflectedValue(reflect.ValueOf(v))
}

func reflectedValue(v reflect.Value) (Value, error) {
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return ValueOf(nil)
		}
		if marshalsItself(v.Elem().Type()) || !marshalsItself(v.Type()) {
			return ValueOf(v.Elem().Interface())
		}
	}
	switch kind := v.Kind(); {
	case marshalsItself(v.Type()):
	case kind == reflect.Bool:
		return Value{Type: TypeBoolean, Raw: strconv.AppendBool(nil, v.Bool())}, nil
	case kind == reflect.String:
		return Value{Type: TypeString, Raw: quote(v.String())}, nil
	case v.CanInt():
		return integerValue(v.Int(), kind), nil
	case v.CanUint() && v.Uint() > math.MaxInt64:
		return Value{}, errors.New("the number does not fit a Long")
	case v.CanUint():
		return integerValue(int64(v.Uint()), kind), nil
	case v.CanFloat():
		return doubleValue(v.Float(), v.Type().Bits()), nil
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		data, err := jsonv2.Marshal(v.Bytes())
		return Value{Type: TypeBytes, Raw: data}, err
	case kind == reflect.Slice && v.IsNil(): // empty, as in Go: a model cannot loop over null
		return marshalledValue([]any{})
	case kind == reflect.Map && v.IsNil():
		return marshalledValue(struct{}{})
	}
	return marshalledValue(v.Interface())
}

func integerValue(n int64, kind reflect.Kind) Value {
	value := Value{Type: TypeInteger, Raw: strconv.AppendInt(nil, n, 10)}
	switch {
	case kind == reflect.Int8, kind == reflect.Int16:
		value.Type = TypeShort
	case kind == reflect.Int64, n < math.MinInt32, n > math.MaxInt32:
		value.Type = TypeLong
	}
	return value
}

func doubleValue(f float64, bits int) Value {
	text := strconv.FormatFloat(f, 'g', -1, bits)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Value{Type: TypeDouble, Raw: quote(strings.TrimPrefix(strings.Replace(text, "Inf", "Infinity", 1), "+"))}
	}
	return Value{Type: TypeDouble, Raw: json.RawMessage(text)}
}

// marshalledValue types v by the JSON that it becomes.
func marshalledValue(v any) (Value, error) {
	document, err := json.Marshal(v)
	if err != nil {
		return Value{}, err
	}
	info := ValueInfo{SerializationDataFormat: formatJSON}
	switch document[0] {
	case '[':
		info.ObjectTypeName = "java.util.ArrayList"
	case '{':
		info.ObjectTypeName = "java.util.LinkedHashMap"
	case '"':
		return Value{Type: TypeString, Raw: document}, nil
	case 't', 'f':
		return Value{Type: TypeBoolean, Raw: document}, nil
	case 'n':
		return ValueOf(nil)
	default:
		return numberValue(document)
	}
	return Value{Type: TypeObject, Raw: quote(string(document)), Info: info}, nil
}

func numberValue(number []byte) (Value, error) {
	n, err := strconv.ParseInt(string(number), 10, 64)
	switch {
	case err == nil:
		return integerValue(n, reflect.Int), nil
	case errors.Is(err, strconv.ErrRange) && !strings.ContainsAny(string(number), ".eE"):
		return Value{}, errors.New("the number does not fit a Long")
	}
	return Value{Type: TypeDouble, Raw: number}, nil
}

func marshalsItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[json.Marshaler]()) ||
		t.Implements(reflect.TypeFor[interface{ MarshalText() ([]byte, error) }]())
}

func quote(text string) json.RawMessage { return appendQuoted(make([]byte, 0, len(text)+2), text) }

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 becomes U+FFFD
	return out
}
