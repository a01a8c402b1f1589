package javaser_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/internal/javaser"
)

var moment = time.Date(2025, time.January, 31, 9, 0, 0, 0, time.UTC)

// streams returns what Java 17's ObjectOutputStream wrote, by name.
func streams(tb testing.TB) map[string][]byte {
	tb.Helper()
	table, err := os.ReadFile("testdata/streams.txt")
	if err != nil {
		tb.Fatal(err)
	}
	all := map[string][]byte{}
	for line := range strings.Lines(string(table)) {
		name, encoded, _ := strings.Cut(line, " ")
		if all[name], err = base64.StdEncoding.DecodeString(encoded); err != nil {
			tb.Fatal(err)
		}
	}
	return all
}

func ExampleDecode() {
	stream, _ := base64.StdEncoding.DecodeString(
		"rO0ABXNyABNqYXZhLnV0aWwuQXJyYXlMaXN0eIHSHZnHYZ0DAAFJAARzaXpleHAAAAACdwQAAAACdAABYXQAAWJ4")
	fmt.Println(javaser.Decode(stream))
	// Output: [a b] <nil>
}

func TestDecode(t *testing.T) {
	type object = map[string]any
	one := int64(1)
	for name, want := range map[string]any{
		"scalars":     []any{nil, true, true, one, one, one, int64(1000), int64(1000), one, 1.5, "a\x00é😀", moment, []byte{1, 2}},
		"linked":      object{"b": []any{}, "a": "b"},
		"tree":        object{"b": []any{}, "a": "b"},
		"strings":     []any{"a", "b"},
		"ints":        []any{one, int64(2)},
		"bigInteger":  json.Number("-12345678901234567890123"),
		"bigDecimals": []any{json.Number("-0.050"), json.Number("1E+3")},
		"dateTime":    moment,
		"collections": slices.Repeat([]any{[]any{one}}, 12),
		"maps":        slices.Repeat([]any{object{"a": one}}, 5),
		"empties":     []any{[]any{}, []any{}, object{}, []any{}, object{}},
		"numberKeys":  object{"1": "a"},
		"bean":        object{"id": int64(7), "name": "tea", "colour": "RED", "weight": 0.1, "grade": "A", "tags": []any{"x"}},
		"uuid":        "123e4567-e89b-12d3-a456-426614174000",
		"times":       []any{moment.Add(5), moment.Add(-9 * time.Hour), moment.Add(123 * time.Millisecond)},
	} {
		if got, err := javaser.Decode(streams(t)[name]); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v; want %#v", name, got, err, want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	var deep javaser.Encoder
	var nest func(int)
	nest = func(n int) {
		deep.Container("java.util.ArrayList", nil, min(n, 1), func() {
			if n > 0 {
				nest(n - 1)
			}
		})
	}
	nest(2000)
	all := streams(t)
	for want, stream := range map[string][]byte{
		"not a serialized Java object": []byte(`["a"]`),
		"contains itself":              all["cycle"],
		"more than 64 MiB":             all["doubling"],
		"other than an Instant":        all["duration"],
		"more than 1000 deep":          []byte(deep.Stream()),
		"cut short":                    append(slices.Clone(all["ints"][:len(all["ints"])-12]), 0x7f, 0xff, 0xff, 0xff),
	} {
		if _, err := javaser.Decode(stream); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for n := range len(all["bean"]) {
		if got, err := javaser.Decode(all["bean"][:n]); err == nil {
			t.Errorf("the first %d bytes decode to %v", n, got)
		}
	}
}

func TestEncoderWritesWhatJavaWrites(t *testing.T) {
	const b = "b"
	emptyList := func(e *javaser.Encoder) { e.Container("java.util.ArrayList", nil, 0, func() {}) }
	for name, write := range map[string]func(*javaser.Encoder){
		"scalars": func(e *javaser.Encoder) {
			e.Container("java.util.ArrayList", nil, 13, func() {
				e.Null()
				e.Boolean(true)
				e.Boolean(true)
				e.Short(1)
				for _, n := range []int32{1, 1, 1000, 1000} {
					e.Integer(n)
				}
				e.Long(1)
				e.Double(1.5)
				e.String("a\x00é😀")
				e.Date(moment)
				e.Bytes("\x01\x02")
			})
		},
		"linked": func(e *javaser.Encoder) {
			e.Container("java.util.LinkedHashMap", nil, 2, func() { e.String(b); emptyList(e); e.String("a"); e.String(b) })
		},
		"tree": func(e *javaser.Encoder) {
			e.Container("java.util.TreeMap", nil, 2, func() { e.String("a"); e.String(b); e.String(b); emptyList(e) })
		},
		"hash": func(e *javaser.Encoder) {
			e.Container("java.util.HashMap", nil, 1, func() { e.String("a"); e.Integer(1) })
		},
		"emptyHash": func(e *javaser.Encoder) { e.Container("java.util.HashMap", nil, 0, func() {}) },
		"strings": func(e *javaser.Encoder) {
			e.Container("[Ljava.lang.String;", nil, 2, func() { e.String("a"); e.String(b) })
		},
		"dateTime": func(e *javaser.Encoder) { e.DateTime(moment) },
		"bigInteger": func(e *javaser.Encoder) {
			n, _ := new(big.Int).SetString("-12345678901234567890123", 10)
			e.BigInteger(n)
		},
	} {
		var e javaser.Encoder
		if write(&e); e.Stream() != string(streams(t)[name]) {
			t.Errorf("%s:\n got %x\nwant %x", name, e.Stream(), streams(t)[name])
		}
	}
}

func TestLongStringRoundTrip(t *testing.T) {
	want := strings.Repeat("é😀", 10000)
	var e javaser.Encoder
	e.String(want)
	if got, err := javaser.Decode([]byte(e.Stream())); got != want {
		t.Errorf("the text changed: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, stream := range streams(f) {
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		v, _ := javaser.Decode(stream)
		switch v.(type) {
		case nil, bool, int64, float64, json.Number, string, time.Time, []byte, []any, map[string]any:
		default:
			t.Errorf("Decode returned a %T", v)
		}
	})
}
