package engine_test

import (
	"encoding/json"
	"math"
	"math/big"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
)

func TestGoValuesGetTheirTypeAndComeBack(t *testing.T) {
	type status string
	moment := time.Date(2030, 1, 2, 3, 4, 5, 6e6, time.UTC)
	file := engine.File{Name: "a.txt", MimeType: "text/plain", Data: []byte("hi")}
	for _, c := range []struct {
		in       any
		wantType engine.Type
		wantRaw  string
		back     any
	}{
		{nil, "Null", `null`, nil},
		{(*int)(nil), "Null", `null`, nil},
		{true, "Boolean", `true`, true},
		{status("open"), "String", `"open"`, "open"},
		{int16(7), "Short", `7`, int64(7)},
		{new(7), "Integer", `7`, int64(7)},
		{1 << 40, "Long", `1099511627776`, int64(1 << 40)},
		{int64(math.MaxInt64), "Long", `9223372036854775807`, int64(math.MaxInt64)},
		{7.0, "Double", `7`, 7.0},
		{float32(0.1), "Double", `0.1`, 0.1},
		{math.Inf(-1), "Double", `"-Infinity"`, math.Inf(-1)},
		{&moment, "Date", `"2030-01-02T03:04:05.006+0000"`, moment},
		{[]byte("hi"), "Bytes", `"aGk="`, []byte("hi")},
		{file, "File", `"aGk="`, file},
		{engine.XML("<a/>"), "Xml", `"<a/>"`, "<a/>"},
		{engine.JSON(map[string]int64{"n": 1<<53 + 1}), "Json", `"{\"n\":9007199254740993}"`, map[string]any{"n": int64(1<<53 + 1)}},
		{json.RawMessage(`[1.5]`), "Json", `"[1.5]"`, []any{1.5}},
		{[]string(nil), "Object", `"[]"`, []any{}},
		{struct{ A int }{1}, "Object", `"{\"A\":1}"`, map[string]any{"A": int64(1)}},
		{netip.IPv6Loopback(), "String", `"::1"`, "::1"},
		{big.NewInt(5), "Integer", `5`, int64(5)},
	} {
		g := NewWithT(t)
		value, err := engine.ValueOf(c.in)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect([]any{value.Type, string(value.Raw)}).To(Equal([]any{c.wantType, c.wantRaw}))
		var back any
		g.Expect(value.Decode(&back)).To(Succeed())
		g.Expect([]any{back}).To(BeComparableTo([]any{c.back}))
	}
}

func TestValuesThatHaveNoEngineTypeAreRefused(t *testing.T) {
	for _, in := range []any{uint64(math.MaxUint64), json.Number("99999999999999999999"), func() {}, engine.File{}, json.RawMessage("{")} {
		if value, err := engine.ValueOf(in); err == nil {
			t.Errorf("%T became %+v", in, value)
		}
	}
}

func TestJavaDoublesFitIntegersOnlyWhenWhole(t *testing.T) {
	g := NewWithT(t)
	var n int
	g.Expect(engine.Value{Type: "Double", Raw: []byte("1.0E7")}.Decode(&n)).To(Succeed())
	g.Expect(n).To(Equal(10_000_000))
	g.Expect(engine.Value{Type: "Double", Raw: []byte("1.5")}.Decode(&n)).NotTo(Succeed())
}

func TestDecodeErrorsDoNotQuoteTheValue(t *testing.T) {
	for _, in := range []any{"4111", 4111, map[string]any{"Card": 4111}, engine.JSON("4111")} {
		value, _ := engine.ValueOf(in)
		for _, into := range []any{new(int8), new(time.Time), new(struct{ Card bool })} {
			if err := value.Decode(into); err != nil {
				NewWithT(t).Expect(err.Error()).NotTo(ContainSubstring("4111"))
			} else {
				t.Errorf("%#v fitted %T", in, into)
			}
		}
	}
}
