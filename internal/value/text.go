package value

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Java measures, cuts and orders text in UTF-16 units. Half of a pair that
// an expression cuts becomes U+FFFD, as it does in any Go client.

// Length returns the length of s in Java, in UTF-16 units.
func Length(s string) (n int) {
	for s != "" {
		r, size := DecodeRune(s)
		n, s = n+units(r), s[size:]
	}
	return n
}

// Units returns s as Java's chars.
func Units(s string) []uint16 { return utf16.Encode([]rune(s)) }

// Truncate cuts s to at most n UTF-16 units.
func Truncate(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return Substring(s, 0, n)
}

// Substring returns the UTF-16 units of s from begin up to end or the end of s.
func Substring(s string, begin, end int) string {
	if begin >= end {
		return ""
	}
	from, splitsFirst := offset(s, begin)
	to, splitsLast := offset(s, end)
	half := string(utf8.RuneError)
	var before, after string
	if splitsFirst {
		before, from = half, from+utf8.UTFMax
	}
	if splitsLast {
		after = half
	}
	return before + s[from:to] + after
}

// offset returns the byte at which the character that holds a unit starts, and whether the unit is its second.
func offset(s string, unit int) (int, bool) {
	for i, r := range s {
		if unit < utf16.RuneLen(r) {
			return i, unit > 0
		}
		unit -= utf16.RuneLen(r)
	}
	return len(s), false
}

// CompareText returns what Java's String.compareTo does.
func CompareText(a, b string) int {
	for a != "" && b != "" {
		x, xSize := utf8.DecodeRuneInString(a)
		y, ySize := utf8.DecodeRuneInString(b)
		if x != y {
			xFirst, xSecond := halves(x)
			yFirst, ySecond := halves(y)
			if xFirst == yFirst {
				return int(xSecond - ySecond)
			}
			return int(xFirst - yFirst)
		}
		a, b = a[xSize:], b[ySize:]
	}
	return Length(a) - Length(b)
}

func halves(r rune) (first, second rune) {
	if utf16.RuneLen(r) == 1 {
		return r, 0
	}
	return utf16.EncodeRune(r)
}
