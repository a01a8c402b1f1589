package value_test

// Agreement with Camunda is tested in e2e/walk/expressions.

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/internal/value"
)

func Example() {
	variable, _ := value.FromJSON([]byte(`{"b": [1, 2.5e7], "a": null}`))
	object, _ := variable.Java()
	fmt.Println(variable.Kind(), variable.ObjectInfo().TypeName, object)
	// Output: Object java.util.LinkedHashMap {b=[1, 2.5E7], a=null}
}

func TestFromJSONPicksTheType(t *testing.T) {
	for document, want := range map[string]value.Kind{
		"null": value.Null, "true": value.Boolean, "2147483647": value.Integer, "2147483648": value.Long,
		"1e2": value.Double, `"2025-01-31T09:00:00.000+0000"`: value.String, "[]": value.Object, "99999999999999999999": value.Object,
	} {
		if v, err := value.FromJSON([]byte(document)); err != nil || v.Kind() != want {
			t.Errorf("%s is a %v (%v), want a %v", document, v.Kind(), err, want)
		}
	}
	if _, err := value.FromJSON([]byte(strings.Repeat("[", 1001) + strings.Repeat("]", 1001))); err == nil {
		t.Error("JSON that nests too deep was read")
	}
}

func TestTypedNullKeepsItsTypeUntilItIsRead(t *testing.T) {
	info := value.ObjectInfo{TypeName: "com.acme.Order", Format: value.FormatJSON}
	null := value.OfObject("{}", info).AsNull().WithTransient(true)
	if !null.IsNull() || !null.Transient() || null.Kind() != value.Object || null.ObjectInfo() != info {
		t.Errorf("the null lost something: %#v", null)
	}
	if object, err := null.Java(); err != nil || object.Kind() != value.Null || object.Transient() {
		t.Errorf("an expression sees %#v, %v", object, err)
	}
}

// The answers are those of Camunda's REST API.
func TestAppendJSON(t *testing.T) {
	object := func(typeName, document string) value.Value {
		return value.OfObject(document, value.ObjectInfo{TypeName: typeName, Format: value.FormatJSON})
	}
	const unreadable = "Cannot deserialize object in variable 'v': "
	for want, v := range map[string]value.Value{
		`{"a":[1],"b":1}`: object("java.util.HashMap", `{"b": 1, "a": [1]}`),
		`"a"`:             object("java.lang.String", `"a"`),
		`"AQI="`:          value.OfBytes("\x01\x02"),
		`"NaN"`:           value.OfDouble(math.NaN()),

		`{"dataFormatName":"application/xml"}`: value.OfXML("<a/>"),
		`{"boolean":false,"object":false,"nodeType":"NUMBER","array":false,"null":false,"number":true,` +
			`"dataFormatName":"application/json","string":false,"value":true}`: value.OfJSON("1"),

		unreadable + "SPIN/JACKSON-JSON-01001 Unable to parse input into json node":                value.OfJSON("{"),
		unreadable + "SPIN/JACKSON-JSON-01007 Cannot construct java type from string 'com.acme.O'": object("com.acme.O", "{}"),
		unreadable + "begin 0, end 10, length 2":                                                   object("java.util.Map", "[]"),
	} {
		got, err := v.AppendJSON(nil)
		if err != nil {
			got = []byte(value.InVariable("v", err).Error())
		}
		if string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTextIsCountedInUTF16(t *testing.T) {
	const s = "é😀x"
	for want, got := range map[string]string{
		"4": strconv.Itoa(value.Length(s)), s: value.Truncate(s, 4), "é😀": value.Truncate(s, 3),
		"é\ufffd": value.Truncate(s, 2), "\ufffdx": value.Substring(s, 2, 4), "\ufffd": value.Substring(s, 2, 3),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLargeMapFindsItsKeys(t *testing.T) {
	const size = 100
	m := value.NewMap(value.LinkedHashMap).Mapping()
	for n := range int64(2 * size) {
		if err := m.Put(value.OfLong(n%size), value.OfLong(n)); err != nil {
			t.Fatal(err)
		}
	}
	m.Remove(value.OfLong(0))
	for n := range int64(size) {
		if v, found, _ := m.Get(value.OfLong(n)); found != (n > 0) || found && v.Int() != n+size {
			t.Errorf("key %d has %v, %v", n, v, found)
		}
	}
	if _, found, _ := m.Get(value.OfInteger(1)); found {
		t.Error("Integer 1 found Long 1")
	}
}

// BenchmarkLargeJSON shows what a 5 MB Json variable costs: once to read, and nothing after that.
func BenchmarkLargeJSON(b *testing.B) {
	const line = `{"id":123456,"name":"a product of some kind","price":12.5,"tags":["a","b"]}`
	document := "[" + strings.Repeat(line+",", 5<<20/len(line)) + line + "]"
	read := func(b *testing.B, variable func() value.Value) {
		b.Helper()
		b.ReportAllocs()
		for b.Loop() {
			if _, err := variable().Java(); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("first", func(b *testing.B) { read(b, func() value.Value { return value.OfJSON(document) }) })
	stored := value.OfJSON(document)
	b.Run("again", func(b *testing.B) { read(b, func() value.Value { return stored }) })
}
