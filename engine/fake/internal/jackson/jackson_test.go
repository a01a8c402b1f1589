package jackson

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func parse(t *testing.T, text string) *Document {
	t.Helper()
	var doc Document
	if err := doc.Parse([]byte(text)); err != nil {
		t.Fatalf("Parse(%s): %v", text, err)
	}
	return &doc
}

// The answers are Camunda 7.24's.
func TestCoercions(t *testing.T) {
	const refused = "refused"
	read := map[string]func(Node) string{
		"int":  func(n Node) string { return fmt.Sprint(n.Int(32)) },
		"bool": func(n Node) string { return fmt.Sprint(n.Bool()) },
		"text": Node.Text,
		"list": func(n Node) string { return fmt.Sprint(n.Texts()) },
	}
	for _, c := range []struct{ as, json, want string }{
		{"int", `1.9`, "1 true"}, {"int", `" 1 "`, "1 true"}, {"int", `""`, "0 false"}, {"int", `null`, "0 false"},
		{"int", `"1.5"`, refused}, {"int", `true`, refused}, {"int", `3000000000`, refused}, {"int", `[]`, refused},
		{"bool", `"True"`, "true"}, {"bool", `20`, "true"}, {"bool", `0`, "false"}, {"bool", `""`, "false"},
		{"bool", `"yes"`, refused}, {"bool", `1.0`, refused},
		{"text", `1.50`, "1.50"}, {"text", `true`, "true"}, {"text", `"a\/\n\u00e9\ud83d\ude00"`, "a/\né😀"}, {"text", `{}`, refused},
		{"list", `[1, "a"]`, "[1 a]"}, {"list", `""`, refused},
	} {
		doc := parse(t, `{"x": "shadowed", "other": {"x": [1]}, "x": `+c.json+`}`)
		got := read[c.as](doc.Root().Get("x"))
		if doc.Err() != nil {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s as %s = %s, want %s", c.json, c.as, got, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{``, `{`, `{"a":}`, `{} x`, `{} {}`, `[1}`, "\"\xff\"", strings.Repeat("[", 1001) + strings.Repeat("]", 1001)} {
		if err := new(Document).Parse([]byte(text)); err == nil {
			t.Errorf("Parse(%.20q) succeeded", text)
		}
	}
}

func TestLoneSurrogatesSurvive(t *testing.T) {
	const text = `"a\uD83D\u0001\uDE00\uD83D"`
	if got := AppendString(nil, parse(t, text).Root().Text()); string(got) != text {
		t.Errorf("got %s, want %s", got, text)
	}
}

func TestDates(t *testing.T) {
	for text, want := range map[string]string{
		"2025-01-31T09:00:00.007+0100":     `"2025-01-31T08:00:00.007+0000"`,
		"2025-01-31T09:00:00.123456-0030":  `"2025-01-31T09:32:03.456+0000"`,
		"2025-13-41T9:0:0.5+0100xx":        `"2026-02-10T08:00:00.005+0000"`,
		"2025-01-01T09:00:00.000GMT+01:00": `"2025-01-01T08:00:00.000+0000"`,
		"25-01-01T09:00:00.000 UTC":        `"0025-01-01T09:00:00.000+0000"`,
		"2025-01-31T09:00:00.000Z":         "",
		"2025-01-31T09:00:00.000+01:00":    "",
		"2025-01-31T09:00:00+0100":         "",
	} {
		var got string
		if date, ok := ParseDate(text); ok {
			got = string(AppendDate(nil, date.In(time.FixedZone("east", 3600))))
		}
		if got != want {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":null}],"c":"\u00e9\n"}`, `"\ud83d\ude00\\"`, ` [ 1 , ] `, `"\ud83d\u0041"`, `"\ud83d\u00"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var doc Document
		err := doc.Parse(data)
		if valid := json.Valid(data) && utf8.Valid(data); valid != (err == nil) && len(data) < maxDepth {
			t.Fatalf("Parse(%q) = %v, but valid = %v", data, err, valid)
		}
		if err != nil || !doc.Root().IsString() {
			return
		}
		var want, got string
		if json.Unmarshal(data, &want) != nil || json.Unmarshal(AppendString(nil, doc.Root().Text()), &got) != nil || got != want {
			t.Fatalf("%q comes back as %q, want %q", data, got, want)
		}
	})
}
