package juel

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// token is a piece of the source. Its symbol is one of those below, or else
// the keyword or punctuation itself, with the sign for an operator that has a word too.
type token struct {
	symbol string
	text   string
	start  int
}

const (
	endOfInput = "<EOF>"
	plainText  = "<TEXT>"
	identifier = "<IDENTIFIER>"
	quotedText = "<STRING>"
	integer    = "<INTEGER>"
	float      = "<FLOAT>"
)

var keywords = map[string]string{
	"null": "null", "true": "true", "false": "false", "empty": "empty", "instanceof": "instanceof",
	"div": "/", "mod": "%", "not": "!", "and": "&&", "or": "||",
	"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
}

// scanner keeps its first error, after which the input is at its end.
type scanner struct {
	source string
	offset int
	inside bool // between ${ and }
	err    error
}

// fail records a "lexical" or a "syntax" error.
func (s *scanner) fail(kind string, at int, encountered, expected string) {
	if s.err != nil {
		return
	}
	position := strconv.Itoa(value.Length(s.source[:at]))
	for i := len(position) - 3; i > 0; i -= 3 { // Java groups the digits
		position = position[:i] + "," + position[i:]
	}
	s.stop(java.Failure(fmt.Sprintf("Error parsing '%s': %s error at position %s, encountered %s, expected %s",
		s.source, kind, position, encountered, expected)))
}

func (s *scanner) stop(err error) {
	if s.err == nil {
		s.err, s.offset = err, len(s.source)
	}
}

func (s *scanner) next() token {
	if s.inside {
		s.offset = len(s.source) - len(strings.TrimLeftFunc(s.source[s.offset:], java.IsWhitespace))
	}
	start, rest := s.offset, s.source[s.offset:]
	var t token
	var length int
	switch {
	case rest == "":
	case s.inside:
		t, length = s.code(rest)
		s.inside = t.symbol != "}"
	case opensExpression(rest):
		t, length, s.inside = token{symbol: rest[:2], text: rest[:2]}, 2, true
	default:
		t, length = scanText(rest)
	}
	if length == 0 {
		return token{endOfInput, "null", s.offset}
	}
	t.start, s.offset = start, start+length
	return t
}

func opensExpression(s string) bool { return strings.HasPrefix(s, "${") || strings.HasPrefix(s, "#{") }

func scanText(rest string) (token, int) {
	end := 1
	for end < len(rest) && (rest[end-1] == '\\' || !opensExpression(rest[end:])) {
		end++
	}
	return token{symbol: plainText, text: strings.ReplaceAll(strings.ReplaceAll(rest[:end], `\${`, "${"), `\#{`, "#{")}, end
}

func (s *scanner) code(rest string) (token, int) {
	first, size := utf8.DecodeRuneInString(rest)
	switch pair := rest[:min(2, len(rest))]; {
	case pair == "==" || pair == "!=" || pair == "<=" || pair == ">=" || pair == "&&" || pair == "||":
		return token{symbol: pair, text: pair}, 2
	case digits(strings.TrimPrefix(rest, ".")) > 0:
		return scanNumber(rest)
	case strings.ContainsRune("+-*/%?:[](),.!<>}", first):
		return token{symbol: rest[:1], text: rest[:1]}, 1
	case first == '"' || first == '\'':
		return s.quoted(rest)
	case startsName(first):
		name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, continuesName))]
		return token{symbol: cmp.Or(keywords[name], identifier), text: name}, len(name)
	}
	s.fail("lexical", s.offset, "invalid character '"+value.Truncate(rest[:size], 1)+"'", "expression token")
	return token{}, 0
}

func digits(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }

func scanNumber(rest string) (token, int) {
	symbol, end := integer, digits(rest)
	if strings.HasPrefix(rest[end:], ".") {
		symbol, end = float, end+1+digits(rest[end+1:])
	}
	if exponent := end + 1; exponent < len(rest) && rest[end]|' ' == 'e' {
		if rest[exponent] == '+' || rest[exponent] == '-' {
			exponent++
		}
		if n := digits(rest[exponent:]); n > 0 {
			symbol, end = float, exponent+n
		}
	}
	return token{symbol: symbol, text: rest[:end]}, end
}

func (s *scanner) quoted(rest string) (token, int) {
	quote := rest[:1]
	var text strings.Builder
	for i := 1; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == quote[0]:
			return token{symbol: quotedText, text: text.String()}, i + 1
		case c != '\\':
			text.WriteByte(c)
		case i+1 == len(rest):
			s.fail("lexical", s.offset, "unterminated string", quote+` or \`)
		case rest[i+1] == '\\' || rest[i+1] == quote[0]:
			i++
			text.WriteByte(rest[i])
		default:
			s.fail("lexical", s.offset, "invalid escape sequence "+value.Truncate(rest[i:], 2), `\`+quote+` or \\`)
			return token{}, 0
		}
	}
	s.fail("lexical", s.offset, "unterminated string", quote)
	return token{}, 0
}

// startsName is Character.isJavaIdentifierStart for one char.
func startsName(r rune) bool {
	return r <= 0xffff && (unicode.IsLetter(r) || unicode.In(r, unicode.Nl, unicode.Sc, unicode.Pc))
}

func continuesName(r rune) bool {
	return startsName(r) || r <= 0xffff && unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf) ||
		unicode.IsControl(r) && !java.IsWhitespace(r)
}
