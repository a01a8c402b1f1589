package juel

import (
	"cmp"
	"strconv"
	"unique"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

const maxDepth = 1000

type op uint8

const (
	opConstant op = iota
	opIdentifier
	opGroup
	opConcat
	opChoice
	opProperty // of operands[0], named by operands[1]
	opMethod   // likewise; the other operands are its arguments
	opFunction
	opNot
	opNegate
	opEmpty
	opOr
	opAnd
	opEqual
	opNotEqual
	opLess
	opLessOrEqual
	opGreater
	opGreaterOrEqual
	opAdd
	opSubtract
	opMultiply
	opDivide
	opRemainder
)

var unaryOperators = map[string]op{"!": opNot, "-": opNegate, "empty": opEmpty}

var binaryOperators = map[string]struct {
	op         op
	precedence int
}{
	"||": {opOr, 1}, "&&": {opAnd, 2}, "==": {opEqual, 3}, "!=": {opNotEqual, 3},
	"<": {opLess, 4}, "<=": {opLessOrEqual, 4}, ">": {opGreater, 4}, ">=": {opGreaterOrEqual, 4},
	"+": {opAdd, 5}, "-": {opSubtract, 5}, "*": {opMultiply, 6}, "/": {opDivide, 6}, "%": {opRemainder, 6},
}

type node struct {
	op       op
	receiver bool // of an identifier: a method is called on it
	height   int
	name     string // of an identifier or a function; and how an error names the node
	constant value.Value
	operands []*node
}

type parser struct {
	*Expression
	scanner
	token         token
	depth         int
	badFunction   error // reported only if the syntax is right
	firstFunction string
}

func parse(source string) *parser {
	p := &parser{Expression: &Expression{source: source}, scanner: scanner{source: source}}
	p.root = p.template()
	return p
}

func (p *parser) advance() token {
	current := p.token
	p.token = p.next()
	return current
}

func (p *parser) accept(symbol string) bool {
	if p.token.symbol != symbol {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected("'" + symbol + "'")
	}
}

func (p *parser) unexpected(expected string) {
	p.fail("syntax", p.token.start, "'"+p.token.text+"'", expected)
	p.advance()
}

func (p *parser) tooDeep() {
	p.stop(value.Unsupported("an expression that nests more than %d deep", maxDepth))
	p.advance()
}

func (p *parser) branch(op op, name string, operands ...*node) *node {
	n := &node{op: op, name: name, operands: operands}
	for _, operand := range operands {
		n.height = max(n.height, operand.height+1)
	}
	if n.height > maxDepth {
		p.tooDeep()
	}
	return n
}

func constant(v value.Value) *node { return &node{op: opConstant, constant: v} }

// template parses the whole source. Its expressions must all open alike.
func (p *parser) template() *node {
	var parts []*node
	opener := ""
	for p.advance(); p.token.symbol != endOfInput; {
		if p.token.symbol == plainText {
			// The engine has one String for equal texts, which shows in a serialized list.
			parts = append(parts, constant(value.OfString(unique.Make(p.advance().text).Value())))
			continue
		}
		if opener == "" {
			opener = p.token.symbol
		}
		p.expect(opener)
		parts = append(parts, p.expression())
		p.expect("}")
	}
	p.literal = opener == ""
	switch len(parts) {
	case 0:
		return constant(value.OfString(""))
	case 1:
		return parts[0]
	default:
		return p.branch(opConcat, "", parts...)
	}
}

func (p *parser) expression() *node {
	n := p.binary(1)
	if !p.accept("?") {
		return n
	}
	defer p.nest()()
	yes := p.expression()
	p.expect(":")
	return p.branch(opChoice, "", n, yes, p.expression())
}

// nest counts a level of recursion until its result is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxDepth {
		p.tooDeep()
	}
	return func() { p.depth-- }
}

func (p *parser) binary(weakest int) *node {
	n := p.unary()
	for {
		operator := binaryOperators[p.token.symbol]
		if operator.precedence < weakest {
			return n
		}
		p.advance()
		n = p.branch(operator.op, "", n, p.binary(operator.precedence+1))
	}
}

func (p *parser) unary() *node {
	defer p.nest()()
	if op, ok := unaryOperators[p.token.symbol]; ok {
		p.advance()
		return p.branch(op, "", p.unary())
	}
	n := p.primary()
	for {
		switch {
		case p.accept("."):
			name := p.token.text
			if !p.accept(identifier) {
				p.unexpected(identifier)
			}
			n = p.member(n, ". "+name, constant(value.OfString(name)))
		case p.accept("["):
			key := p.expression()
			p.expect("]")
			n = p.member(n, "[...]", key)
		default:
			return n
		}
	}
}

func (p *parser) member(base *node, name string, key *node) *node {
	if p.token.symbol != "(" {
		return p.branch(opProperty, name, base, key)
	}
	base.receiver = true
	arguments := p.arguments()
	p.mutates = p.mutates || key.op != opConstant || java.Mutates(key.constant.String(), len(arguments))
	return p.branch(opMethod, "<method>", append([]*node{base, key}, arguments...)...)
}

func (p *parser) arguments() (all []*node) {
	p.expect("(")
	switch p.token.symbol {
	case identifier, quotedText, integer, float, "true", "false", "null", "(", "-", "!", "empty":
		for more := true; more; more = p.accept(",") {
			all = append(all, p.expression())
		}
	}
	p.expect(")")
	return all
}

func (p *parser) primary() *node {
	var v value.Value
	switch t := p.token; t.symbol {
	case identifier:
		return p.named()
	case "(":
		p.advance()
		inner := p.expression()
		p.expect(")")
		return p.branch(opGroup, "(...)", inner)
	case "null":
	case "true", "false":
		v = value.OfBoolean(t.symbol == "true")
	case quotedText:
		v = value.OfString(t.text)
	case float:
		f, _ := strconv.ParseFloat(t.text, 64) // out of range is infinite, as in Java
		v = value.OfDouble(f)
	case integer:
		n, err := strconv.ParseInt(t.text, 10, 64)
		if err != nil {
			p.unexpected(integer)
		}
		v = value.OfLong(n)
	default:
		p.unexpected("<IDENTIFIER>|<STRING>|<FLOAT>|<INTEGER>|'true'|'false'|'null'|'-'|'!'|'not'|'empty'|'('")
	}
	n := constant(v)
	n.name = p.advance().text
	return n
}

// named parses an identifier or the call of a function, whose name may have a prefix.
func (p *parser) named() *node {
	name := p.advance().text
	if p.token.symbol == ":" {
		ahead := p.scanner
		if local := ahead.next(); local.symbol == identifier && ahead.next().symbol == "(" {
			name += p.advance().text + p.advance().text
		} else if ahead.err != nil {
			p.stop(ahead.err)
		}
	}
	if p.token.symbol != "(" {
		return &node{op: opIdentifier, name: name}
	}
	p.firstFunction = cmp.Or(p.firstFunction, name)
	n := p.branch(opFunction, name, p.arguments()...)
	switch f, ok := functions[name]; {
	case p.badFunction != nil:
	case !ok:
		p.badFunction = java.Failure("Could not resolve function '" + name + "'")
	case f.parameters != len(n.operands):
		p.badFunction = java.Failure("Parameters for function '" + name + "' do not match")
	}
	return n
}
