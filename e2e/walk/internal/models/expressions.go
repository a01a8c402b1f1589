package models

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	expression = regexp.MustCompile(`[$#]\{((?:'[^']*'|"[^"]*"|[^}])*)\}`)
	token      = regexp.MustCompile(`'[^']*'|"[^"]*"|\d+(?:\.\d+)?|[\pL_][\pL\w]*|[=!<>]=|&&|\|\||\S`)
	identifier = regexp.MustCompile(`^[\pL_]`)

	comparisons = strings.Fields("== != < > <= >= eq ne lt gt le ge")
	logic       = strings.Fields("! not && and || or ?")
	arithmetic  = strings.Fields("+ - * / % div mod")
	// reserved are JUEL's words, and the names that the engine provides.
	reserved = slices.Concat(comparisons, logic, arithmetic, strings.Fields(
		"true false null empty instanceof execution task externalTask authenticatedUserId "+
			"loopCounter nrOfInstances nrOfActiveInstances nrOfCompletedInstances"))
)

// tokens is an expression, cut up just well enough to guess from.
type tokens []string

func (t tokens) at(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i]
}

// scan learns from each expression in text, and returns the shape that it met last.
func (v Variables) scan(text string, expected []any) (last *shape) {
	for _, match := range expression.FindAllStringSubmatch(text, -1) {
		t := tokens(token.FindAllString(match[1], -1))
		for i := range t {
			if root, next := v.root(t, i); root != nil {
				last, next = root.follow(t, next)
				last.infer(t, i, next, expected)
			}
		}
	}
	return last
}

// root returns the variable that token i begins to read, if any, and where it ends.
func (v Variables) root(t tokens, i int) (*shape, int) {
	if name, ok := literal(t.at(i + 4)).(string); ok && t[i] == "execution" && strings.HasPrefix(t.at(i+2), "getVariable") && !slices.Contains(reserved, name) {
		return v.of(name), i + 6
	}
	if !identifier.MatchString(t[i]) || t.at(i-1) == "." || t.at(i+1) == "(" || slices.Contains(reserved, t[i]) {
		return nil, 0
	}
	return v.of(t[i]), i + 1
}

// follow walks a chain of properties and calls, and returns what it leads to and where it ends.
func (s *shape) follow(t tokens, i int) (*shape, int) {
	root := s
	for {
		member := t.at(i + 1)
		switch key, named := literal(member).(string); {
		case t.at(i) == "[" && named:
			s, i = s.fields.of(key), i+3
		case t.at(i) == "[":
			s.list()
			s, i = s.item, i+3
		case t.at(i) != ".":
			return s, i
		case t.at(i+2) != "(":
			s, i = s.fields.of(member), i+2
		default:
			s = s.call(root, member, literal(t.at(i+3)))
			i += slices.Index(append(slices.Clone(t[i:]), ")"), ")") + 1
		}
	}
}

// call notes what a method says about its receiver, and returns the shape of its result.
func (s *shape) call(root *shape, method string, argument any) *shape {
	key, named := argument.(string)
	switch {
	case named && (method == "prop" || method == "hasProp"):
		root.isJSON = true
		if field := s.fields.of(key); method == "prop" {
			return field
		}
	case named && (method == "get" || method == "containsKey"):
		if field := s.fields.of(key); method == "get" {
			return field
		}
	case method == "elements":
		root.isJSON = true
		s.list()
		return s
	case method == "size" || method == "get":
		if s.list(); method == "get" {
			return s.item
		}
	case named:
		s.compared = append(s.compared, key, key, "other")
	case strings.HasSuffix(strings.ToLower(method), "value") || method == "toString":
		return s
	}
	return &shape{fields: Variables{}}
}

// infer guesses values from the tokens before start and from end on.
func (s *shape) infer(t tokens, start, end int, expected []any) {
	before, after := t.at(start-1), t.at(end)
	switch {
	case slices.Contains(comparisons, after):
		s.compare(after, t.at(end+1))
	case slices.Contains(comparisons, before):
		s.compare(before, t.at(start-2))
	case before == "empty":
		s.expected = append(s.expected, nil, true)
	case slices.Contains(arithmetic, before) || slices.Contains(arithmetic, after):
		s.compared = append(s.compared, 1, 2)
	case slices.Contains(logic, after) || before != "?" && slices.Contains(logic, before):
		s.compared = append(s.compared, booleans...)
	default:
		s.compared = append(s.compared, expected...)
	}
}

func (s *shape) compare(operator, other string) {
	switch value := literal(other).(type) {
	case string:
		s.compared = append(s.compared, value, value, value, "other")
	case bool:
		s.compared = append(s.compared, booleans...)
	case int:
		s.compared = append(s.compared, value-1, value, value+1)
	case json.Number:
		s.compared = append(s.compared, value, 0, 1_000_000)
	default:
		if other == "null" {
			s.expected = append(s.expected, nil, "set")
		} else if !slices.Contains([]string{"==", "!=", "eq", "ne"}, operator) {
			s.compared = append(s.compared, 1, 2, 3)
		}
	}
}

// literal returns the value of a token, or nil if it is no literal.
func literal(token string) any {
	if n, err := strconv.Atoi(token); err == nil {
		return n
	}
	switch {
	case token == "true" || token == "false":
		return token == "true"
	case len(token) >= 2 && (token[0] == '\'' || token[0] == '"'):
		return token[1 : len(token)-1]
	case token != "" && '0' <= token[0] && token[0] <= '9' && json.Valid([]byte(token)):
		return json.Number(token)
	}
	return nil
}
