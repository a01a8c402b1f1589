package value

import (
	"math/big"
	"strings"

	"github.com/taskrig/taskrig/internal/javaser"
)

// encode writes v in Java's serialization format.
func encode(e *javaser.Encoder, v Value) error {
	switch v.kind {
	case Null:
		e.Null()
	case Boolean:
		e.Boolean(v.Bool())
	case Short:
		e.Short(int16(v.bits))
	case Integer:
		e.Integer(int32(v.bits))
	case Long:
		e.Long(v.bits)
	case Double:
		e.Double(v.Float())
	case String:
		e.String(v.Text())
	case Date:
		e.Date(v.Time())
	case DateTime:
		e.DateTime(v.Time())
	case Bytes:
		if v.content == File {
			return &conversionError{"serialize", v.Class()}
		}
		e.Bytes(v.Text())
	case BigInteger:
		n, _ := new(big.Int).SetString(v.Text(), 10)
		e.BigInteger(n)
	case List, Map:
		return encodeContainer(e, v)
	case Host:
		return notSerializable(v)
	default:
		return &conversionError{"serialize", v.Class()}
	}
	return nil
}

// notSerializable refuses what has no one right answer: for an object that Java cannot
// serialize, Camunda falls back on JSON or on XML, as it happened to choose when it started.
func notSerializable(v Value) error {
	return Unsupported("storing a %s in a variable (use a String, a Json or a Java collection instead)", v.Class())
}

func encodeContainer(e *javaser.Encoder, v Value) (err error) {
	var size int
	if v.kind == List {
		size = len(v.Collection().Items)
	} else {
		size = v.Mapping().Len()
	}
	known := e.Container(v.Class(), v.ref, size, func() {
		for part := range v.parts {
			if err = encode(e, part); err != nil {
				return
			}
		}
	})
	if known {
		return err
	}
	if part, found := v.find(func(v Value) bool { return v.kind == Node }); found {
		return encode(e, part)
	}
	if strings.Contains(v.Class(), "$") {
		return &conversionError{"serialize", v.Class()}
	}
	return Unsupported("storing a %s in a variable", v.Class())
}

// parts yields the items of a List, or the keys and values of a Map in turn.
func (v Value) parts(yield func(Value) bool) {
	switch v.kind {
	case List:
		for _, item := range v.Collection().Items {
			if !yield(item) {
				return
			}
		}
	case Map:
		for _, e := range v.Mapping().Entries() {
			if !yield(e.Key) || !yield(e.Value) {
				return
			}
		}
	}
}

// find returns v or the first value inside it that matches.
func (v Value) find(matches func(Value) bool) (Value, bool) {
	if matches(v) {
		return v, true
	}
	for part := range v.parts {
		if found, ok := part.find(matches); ok {
			return found, true
		}
	}
	return Value{}, false
}
