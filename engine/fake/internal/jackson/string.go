package jackson

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/value"
)

// JSON libraries replace a lone surrogate, which Camunda keeps and returns.

const (
	escapeLetters = `"\bfnrt`
	escapedBytes  = "\"\\\b\f\n\r\t"
	hexDigits     = "0123456789ABCDEF"
)

// unquote returns the content of a valid JSON string.
func unquote(quoted string) string {
	before, rest, escaped := strings.Cut(quoted[1:len(quoted)-1], `\`)
	if !escaped {
		return before
	}
	var text strings.Builder
	text.Grow(len(quoted))
	for ; escaped; before, rest, escaped = strings.Cut(rest, `\`) {
		text.WriteString(before)
		rest = writeUnescaped(&text, rest)
	}
	text.WriteString(before)
	return text.String()
}

// writeUnescaped writes the character whose escape, less its backslash, starts s, and returns the rest.
func writeUnescaped(text *strings.Builder, s string) string {
	if s[0] != 'u' {
		c := s[0]
		if i := strings.IndexByte(escapeLetters, c); i >= 0 {
			c = escapedBytes[i]
		}
		text.WriteByte(c)
		return s[1:]
	}
	r, rest := codeUnit(s[1:]), s[5:]
	if !utf16.IsSurrogate(r) {
		text.WriteRune(r)
		return rest
	}
	if strings.HasPrefix(rest, `\u`) {
		if pair := utf16.DecodeRune(r, codeUnit(rest[2:])); pair != utf8.RuneError {
			text.WriteRune(pair)
			return rest[6:]
		}
	}
	text.WriteString(value.Surrogate(r))
	return rest
}

func codeUnit(hex string) rune {
	n, _ := strconv.ParseUint(hex[:4], 16, 16) // the decoder has checked the digits
	return rune(n)
}

// plain marks the bytes that stand for themselves in a JSON string.
var plain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string) []byte {
	dst = append(slices.Grow(dst, len(s)+len(s)/4), '"') // room for some escapes: a large text would grow many times
	for {
		n := 0
		for n < len(s) && plain[s[n]] {
			n++
		}
		dst, s = append(dst, s[:n]...), s[n:]
		if s == "" {
			return append(dst, '"')
		}
		dst, n = appendSpecial(dst, s)
		s = s[n:]
	}
}

// appendSpecial appends the first character of s, and returns its size in s.
func appendSpecial(dst []byte, s string) ([]byte, int) {
	if i := strings.IndexByte(escapedBytes, s[0]); i >= 0 {
		return append(dst, '\\', escapeLetters[i]), 1
	}
	r, size := value.DecodeRune(s)
	if r < ' ' || utf16.IsSurrogate(r) {
		return append(dst, '\\', 'u', hexDigits[r>>12], hexDigits[r>>8&15], hexDigits[r>>4&15], hexDigits[r&15]), size
	}
	return utf8.AppendRune(dst, r), size
}
