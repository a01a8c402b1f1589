package jsonpath

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/internal/value"
)

// predicate is the condition of a filter.
type predicate func(candidate value.Value) bool

func (p *parser) or() predicate {
	left := p.and()
	if !p.token("||") {
		return left
	}
	right := p.or()
	return func(v value.Value) bool { return left(v) || right(v) }
}

func (p *parser) and() predicate {
	left := p.condition()
	if !p.token("&&") {
		return left
	}
	right := p.and()
	return func(v value.Value) bool { return left(v) && right(v) }
}

func (p *parser) condition() predicate {
	switch {
	case p.token("!"):
		inner := p.condition()
		return func(v value.Value) bool { return !inner(v) }
	case p.token("("):
		inner := p.or()
		p.require(p.token(")"))
		return inner
	}
	p.require(p.token("@"))
	path := p.path()
	p.require(!slices.ContainsFunc(path, func(s step) bool { return s.many }))
	for _, operator := range [...]string{"==", "!=", "<=", ">=", "<", ">"} {
		if p.token(operator) {
			literal := p.literal()
			return func(v value.Value) bool {
				found, err := path.Read(v)
				if err != nil {
					return operator == "!="
				}
				return holds(found, operator, literal)
			}
		}
	}
	return func(v value.Value) bool {
		_, err := path.Read(v)
		return err == nil
	}
}

func (p *parser) literal() value.Value {
	if text, ok := p.quoted(); ok {
		return value.OfString(text)
	}
	node, err := value.ParseNode(p.until(") &|"))
	p.require(err == nil && node.NodeType() != "ARRAY" && node.NodeType() != "OBJECT")
	return node.Content()
}

func holds(a value.Value, operator string, b value.Value) bool {
	if operator == "==" || operator == "!=" {
		return equal(a, b) == (operator == "==")
	}
	var order int
	switch {
	case a.IsNumber() && b.IsNumber():
		order = compareNumbers(a, b)
	case a.Kind() == value.String && b.Kind() == value.String:
		order = value.CompareText(a.Text(), b.Text())
	default:
		return false
	}
	if order == 0 {
		return len(operator) == 2
	}
	return order < 0 == (operator[0] == '<')
}

// equal is loose, as Jayway's is: a number found equals the text of that number, and the reverse.
func equal(a, b value.Value) bool {
	switch {
	case a.IsNumber() && b.IsNumber():
		return compareNumbers(a, b) == 0
	case a.IsNumber() && b.Kind() == value.String:
		f, err := strconv.ParseFloat(b.Text(), 64)
		return err == nil && f == a.Float()
	case a.Kind() == value.String && b.IsNumber():
		return a.Text() == b.String()
	default:
		return value.Equal(a, b)
	}
}

func compareNumbers(a, b value.Value) int {
	if a.IsInteger() && b.IsInteger() {
		return cmp.Compare(a.Int(), b.Int())
	}
	return cmp.Compare(a.Float(), b.Float())
}
