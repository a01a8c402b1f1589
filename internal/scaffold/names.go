package scaffold

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// A group is a block of constants whose names share a prefix. The prefix makes
// any text a valid name that is no keyword.
type group struct {
	Doc       string
	Constants []constant

	prefix string
	names  map[string]string // by value
	taken  map[string]int    // how often each name was asked for
}

type constant struct{ Name, Value, Remark string }

func newGroup(prefix, doc string) *group {
	return &group{Doc: doc, prefix: prefix, names: map[string]string{}, taken: map[string]int{}}
}

// add declares a constant for a value, once, and names it after the words.
func (g *group) add(value, words, remark string) {
	if _, known := g.names[value]; known {
		return
	}
	name := g.prefix + camelCase(strings.TrimPrefix(words, strings.ToLower(g.prefix)+"-"))
	if g.taken[name]++; g.taken[name] > 1 {
		name = fmt.Sprintf("%s_%d", name, g.taken[name]) // camelCase leaves no underscore, so this is free
	}
	g.names[value] = name
	g.Constants = append(g.Constants, constant{name, strconv.Quote(value), oneLine(remark)})
}

// ref returns Go source for a value: its constant, or else a literal.
func (g *group) ref(value string) string {
	if name, ok := g.names[value]; ok {
		return name
	}
	return strconv.Quote(value)
}

func camelCase(text string) string {
	const enough = 8
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var name []rune
	for _, word := range words[:min(len(words), enough)] {
		if word == strings.ToUpper(word) && len(words) > 1 {
			word = strings.ToLower(word)
		}
		letters := []rune(word)
		name = append(append(name, unicode.ToUpper(letters[0])), letters[1:]...)
	}
	if len(name) == 0 {
		return "Unnamed"
	}
	return string(name)
}

// telling returns the id if a person chose it, and otherwise the name.
func telling(id, name string) string {
	if bpmn.IsGeneratedID(id) && strings.ContainsFunc(name, unicode.IsLetter) {
		return name
	}
	return id
}

// oneLine makes any text safe in a line comment.
func oneLine(text string) string {
	const enough = 300
	letters := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(letters) > enough {
		return string(letters[:enough]) + "…"
	}
	return string(letters)
}
