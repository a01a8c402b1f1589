package java

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/value"
)

func patternMethods() methods {
	return methods{
		"matches(String)": func(c call) (value.Value, error) {
			pattern, err := compile(c.text(0))
			if err != nil {
				return void(err)
			}
			pattern.Longest()
			match := pattern.FindStringIndex(c.this.Text())
			return boolean(match != nil && match[0] == 0 && match[1] == len(c.this.Text()))
		},
		"replaceAll(String,String)":   func(c call) (value.Value, error) { return replaceMatches(c, true) },
		"replaceFirst(String,String)": func(c call) (value.Value, error) { return replaceMatches(c, false) },
		"split(String)":               func(c call) (value.Value, error) { return split(c, 0) },
		"split(String,int)":           func(c call) (value.Value, error) { return split(c, c.int(1)) },
	}
}

// compile accepts the patterns that Go and Java read alike. Go's cannot backtrack, so none can hang the engine.
func compile(source string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile(source)
	if err != nil || readsDifferently(source) {
		return nil, value.Unsupported("the regular expression '%s', which is malformed or beyond RE2,", source)
	}
	return pattern, nil
}

// readsDifferently finds what Go takes for plain text and Java does not: a brace that
// starts no repetition, and a class within a class.
func readsDifferently(source string) bool {
	inClass := false
	for i := 0; i < len(source); i++ {
		switch rest := source[i:]; {
		case strings.HasPrefix(rest, `\p{`), strings.HasPrefix(rest, `\P{`), strings.HasPrefix(rest, `\x{`):
			i += 2
		case rest[0] == '\\':
			i++
		case inClass && (rest[0] == '[' || strings.HasPrefix(rest, "&&")):
			return true
		case rest[0] == '[' || rest[0] == ']':
			inClass = rest[0] == '['
		case rest[0] == '{' && !inClass:
			count, _, closed := strings.Cut(rest[1:], "}")
			if !closed || count == "" || count[0] == ',' || strings.Trim(count, ",0123456789") != "" {
				return true
			}
		}
	}
	return false
}

// matchesOf adds to Go's matches the ones that only Java finds: the empty ones right after another.
func matchesOf(source, s string) ([][]int, error) {
	pattern, err := compile(source)
	if err != nil {
		return nil, err
	}
	found := pattern.FindAllStringSubmatchIndex(s, -1)
	afterOne, err := regexp.Compile(`\A(?s:.)(?:` + source + `)`)
	if err != nil || !pattern.MatchString("") {
		return found, nil //nolint:nilerr // a pattern that ends inside \Q matches no empty text
	}
	var all [][]int
	for i, match := range found {
		all = append(all, match)
		end := match[1]
		if match[0] == end || i+1 < len(found) && found[i+1][0] == end {
			continue
		}
		if _, size := utf8.DecodeLastRuneInString(s[:end]); afterOne.MatchString(s[end-size:]) {
			empty := make([]int, len(match))
			empty[0], empty[1] = end, end
			all = append(all, empty)
		}
	}
	return all, nil
}

func replaceMatches(c call, all bool) (value.Value, error) {
	s := c.this.Text()
	matches, err := matchesOf(c.text(0), s)
	if err != nil {
		return void(err)
	}
	if !all {
		matches = matches[:min(1, len(matches))]
	}
	var out []byte
	done := 0
	for _, match := range matches {
		if out, err = expand(append(out, s[done:match[0]]...), c.text(1), s, match); err != nil {
			return void(err)
		}
		if done = match[1]; len(out) > maxText {
			break
		}
	}
	return bounded(len(out), func() string { return string(out) + s[done:] })
}

// expand appends a replacement, in which $1 is a group and a backslash escapes.
func expand(out []byte, template, s string, match []int) ([]byte, error) {
	isDigit := func(i int) bool { return i < len(template) && template[i] >= '0' && template[i] <= '9' }
	for i := 0; i < len(template) && len(out) <= maxText; i++ {
		switch c, last := template[i], i+1 == len(template); {
		case c == '\\' && last:
			return nil, value.Throw(value.IllegalArgument, "character to be escaped is missing")
		case c == '\\':
			i++
			out = append(out, template[i])
		case c != '$':
			out = append(out, c)
		case last:
			return nil, value.Throw(value.IllegalArgument, "Illegal group reference: group index is missing")
		case template[i+1] == '{':
			return nil, value.Unsupported("a named group in the replacement '%s'", template)
		case !isDigit(i + 1):
			return nil, value.Throw(value.IllegalArgument, "Illegal group reference")
		default:
			i++
			group := int(template[i] - '0')
			for ; isDigit(i+1) && 2*(10*group+int(template[i+1]-'0')) < len(match); i++ {
				group = 10*group + int(template[i+1]-'0')
			}
			if 2*group >= len(match) {
				return nil, value.Throw(value.IndexOutOfBounds, "No group %d", group)
			}
			if match[2*group] >= 0 {
				out = append(out, s[match[2*group]:match[2*group+1]]...)
			}
		}
	}
	return out, nil
}

func split(c call, limit int) (value.Value, error) {
	s := c.this.Text()
	matches, err := matchesOf(c.text(0), s)
	if err != nil {
		return void(err)
	}
	var parts []string
	done := 0
	for _, match := range matches {
		if match[1] > 0 && (limit <= 0 || len(parts) < limit-1) {
			parts, done = append(parts, s[done:match[0]]), match[1]
		}
	}
	parts = append(parts, s[done:])
	for limit == 0 && done > 0 && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return value.OfCollection(value.StringArray, stringsOf(parts)), nil
}
