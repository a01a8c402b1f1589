package java

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/taskrig/taskrig/internal/value"
)

const (
	characterClass = "java.lang.Character"

	// maxText stops code that multiplies text before it fills the memory.
	maxText = 64 << 20
)

type character string

func (character) Class() string    { return characterClass }
func (c character) String() string { return string(c) }

// IsWhitespace is Character.isWhitespace, which leaves out the no-break spaces.
func IsWhitespace(r rune) bool {
	return r >= 0x1c && r <= 0x1f || unicode.IsSpace(r) && r != 0x85 && r != 0xa0 && r != 0x2007 && r != 0x202f
}

func trim(s string) string { return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }) }

func stringMethods() methods {
	change := func(f func(string) string) body {
		return func(c call) (value.Value, error) { return text(f(c.this.Text())) }
	}
	strip := func(f func(string, func(rune) bool) string) body {
		return change(func(s string) string { return f(s, IsWhitespace) })
	}
	test := func(f func(s, other string) bool) body {
		return func(c call) (value.Value, error) { return boolean(f(c.this.Text(), c.text(0))) }
	}
	return methods{
		"length()":  func(c call) (value.Value, error) { return integer(value.Length(c.this.Text())) },
		"isEmpty()": func(c call) (value.Value, error) { return boolean(c.this.Text() == "") },
		"isBlank()": func(c call) (value.Value, error) { return boolean(strings.TrimFunc(c.this.Text(), IsWhitespace) == "") },

		"trim()":          change(trim),
		"strip()":         strip(strings.TrimFunc),
		"stripLeading()":  strip(strings.TrimLeftFunc),
		"stripTrailing()": strip(strings.TrimRightFunc),
		"toLowerCase()":   change(func(s string) string { return cases.Lower(language.Und).String(s) }),
		"toUpperCase()":   change(func(s string) string { return cases.Upper(language.Und).String(s) }),

		"startsWith(String)":       test(strings.HasPrefix),
		"endsWith(String)":         test(strings.HasSuffix),
		"equalsIgnoreCase(String)": test(strings.EqualFold),
		"contains(CharSequence)":   needs("s")(test(strings.Contains)),

		"indexOf(String)":     func(c call) (value.Value, error) { return indexOf(c, 0) },
		"indexOf(int)":        func(c call) (value.Value, error) { return indexOf(c, 0) },
		"indexOf(String,int)": func(c call) (value.Value, error) { return indexOf(c, c.int(1)) },
		"indexOf(int,int)":    func(c call) (value.Value, error) { return indexOf(c, c.int(1)) },
		"lastIndexOf(String)": lastIndexOf,
		"lastIndexOf(int)":    lastIndexOf,

		"charAt(int)":        charAt,
		"substring(int)":     func(c call) (value.Value, error) { return substring(c, value.Length(c.this.Text())) },
		"substring(int,int)": func(c call) (value.Value, error) { return substring(c, c.int(1)) },

		"concat(String)": func(c call) (value.Value, error) {
			return bounded(len(c.this.Text())+len(c.text(0)), func() string { return c.this.Text() + c.text(0) })
		},
		"repeat(int)":                        repeat,
		"replace(char,char)":                 replace,
		"replace(CharSequence,CharSequence)": needs("target", "replacement")(replace),
		"join(CharSequence,Collection)":      join,
		"join(CharSequence,CharSequence)":    nil,
	}
}

// needs guards a method whose CharSequence parameters have these names against null.
func needs(names ...string) func(body) body {
	return func(b body) body {
		return func(c call) (value.Value, error) {
			for i, name := range names {
				if c.args[i].IsNull() {
					return throw(value.NullPointer, `Cannot invoke "java.lang.CharSequence.toString()" because %q is null`, name)
				}
			}
			return b(c)
		}
	}
}

func bounded(size int, build func() string) (value.Value, error) {
	if size > maxText {
		return void(value.Unsupported("a String of more than %d MiB", maxText>>20))
	}
	return text(build())
}

// sought returns the text or the code point to look for, and false if it is no character.
func sought(arg value.Value) (string, bool) {
	if arg.Kind() == value.String {
		return arg.Text(), true
	}
	return string(rune(arg.Int())), utf8.ValidRune(rune(arg.Int()))
}

func indexOf(c call, from int) (value.Value, error) {
	s, length := c.this.Text(), value.Length(c.this.Text())
	from = min(max(from, 0), length)
	part, ok := sought(c.args[0])
	before, _, found := strings.Cut(value.Substring(s, from, length), part)
	if !ok || !found {
		return integer(-1)
	}
	return integer(from + value.Length(before))
}

func lastIndexOf(c call) (value.Value, error) {
	part, ok := sought(c.args[0])
	i := strings.LastIndex(c.this.Text(), part)
	if !ok || i < 0 {
		return integer(-1)
	}
	return integer(value.Length(c.this.Text()[:i]))
}

func charAt(c call) (value.Value, error) {
	i := c.int(0)
	if i < 0 || i >= value.Length(c.this.Text()) {
		if strings.ContainsFunc(c.this.Text(), func(r rune) bool { return r > unicode.MaxLatin1 }) {
			return throw(value.StringIndex, "index %d, length %d", i, value.Length(c.this.Text()))
		}
		return throw(value.StringIndex, "String index out of range: %d", i)
	}
	return value.OfHost(character(value.Substring(c.this.Text(), i, i+1))), nil
}

func substring(c call, end int) (value.Value, error) {
	begin, length := c.int(0), value.Length(c.this.Text())
	if begin < 0 || begin > end || end > length {
		return throw(value.StringIndex, "begin %d, end %d, length %d", begin, end, length)
	}
	return text(value.Substring(c.this.Text(), begin, end))
}

func repeat(c call) (value.Value, error) {
	if c.int(0) < 0 {
		return throw(value.IllegalArgument, "count is negative: %d", c.int(0))
	}
	return bounded(len(c.this.Text())*c.int(0), func() string { return strings.Repeat(c.this.Text(), c.int(0)) })
}

func replace(c call) (value.Value, error) {
	s, from, to := c.this.Text(), c.text(0), c.text(1)
	return bounded(len(s)+strings.Count(s, from)*(len(to)-len(from)), func() string { return strings.ReplaceAll(s, from, to) })
}

// join is static, but an expression can reach it only through some String.
func join(c call) (value.Value, error) {
	items, ok := c.args[1].Items()
	if !ok || c.args[0].IsNull() {
		return throw(value.NullPointer, "")
	}
	parts := make([]string, len(items))
	for i, item := range items {
		if !item.IsNull() && item.Kind() != value.String {
			return void(value.BadCast(item.Class(), "java.lang.CharSequence"))
		}
		parts[i] = item.String()
	}
	return text(strings.Join(parts, c.text(0)))
}

func stringsOf(texts []string) []value.Value {
	items := make([]value.Value, len(texts))
	for i, s := range texts {
		items[i] = value.OfString(s)
	}
	return items
}
