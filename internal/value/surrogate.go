package value

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A text from a client may hold half a surrogate pair, as a Java string can. It
// stands in the three bytes that UTF-8 would give it (WTF-8).

const surrogateSize = 3

// DecodeRune is [utf8.DecodeRuneInString], but also reads a lone surrogate.
func DecodeRune(s string) (r rune, size int) {
	if len(s) >= surrogateSize && s[0] == 0xED && s[1]&0xE0 == 0xA0 {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), surrogateSize
	}
	return utf8.DecodeRuneInString(s)
}

// Surrogate returns the text of a lone surrogate.
func Surrogate(r rune) string {
	return string([]byte{0xED, 0x80 | byte(r>>6)&0x3F, 0x80 | byte(r)&0x3F})
}

// Cut returns the first n UTF-16 units of s. Unlike [Truncate], it keeps the first half of a pair that it splits.
func Cut(s string, n int) string {
	end := 0
	for n > 0 && end < len(s) {
		r, size := DecodeRune(s[end:])
		if n -= units(r); n < 0 {
			first, _ := halves(r)
			return s[:end] + Surrogate(first)
		}
		end += size
	}
	return s[:end]
}

// ToUTF8 returns s as Java encodes it, with "?" for each lone surrogate.
func ToUTF8(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var text strings.Builder
	for s != "" {
		r, size := DecodeRune(s)
		if s = s[size:]; utf16.IsSurrogate(r) {
			r = '?'
		}
		text.WriteRune(r)
	}
	return text.String()
}

// units returns how many UTF-16 units a character or a lone surrogate takes.
func units(r rune) int { return max(utf16.RuneLen(r), 1) }
