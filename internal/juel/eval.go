package juel

import (
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// currentUser names the authenticated user, of which the fake has none.
const currentUser = "authenticatedUserId"

type function struct {
	parameters int
	call       func(scope Scope, argument value.Value) (value.Value, error)
}

var functions = map[string]function{
	"now":               {0, func(s Scope, _ value.Value) (value.Value, error) { return value.OfDate(s.Now()), nil }},
	"dateTime":          {0, func(s Scope, _ value.Value) (value.Value, error) { return value.OfDateTime(s.Now()), nil }},
	"currentUser":       {0, func(Scope, value.Value) (value.Value, error) { return value.Value{}, nil }},
	"currentUserGroups": {0, func(Scope, value.Value) (value.Value, error) { return value.Value{}, nil }},
	"S":                 {1, func(_ Scope, v value.Value) (value.Value, error) { return java.S(v) }},
	"JSON":              {1, func(_ Scope, v value.Value) (value.Value, error) { return java.JSON(v) }},
	"XML":               {1, func(_ Scope, v value.Value) (value.Value, error) { return java.XML(v) }},
}

type evaluator struct {
	java.Runtime
	arguments []value.Value // a stack, for the calls in progress
}

func (e *evaluator) eval(n *node) (value.Value, error) {
	switch n.op {
	case opConstant:
		return n.constant, nil
	case opIdentifier:
		return e.identifier(n)
	case opConcat:
		return e.concat(n)
	case opNot, opAnd, opOr, opChoice:
		return e.logic(n)
	}

	var first value.Value
	if len(n.operands) > 0 {
		var err error
		if first, err = e.eval(n.operands[0]); err != nil {
			return first, err
		}
	}
	switch n.op {
	case opGroup:
		return first, nil
	case opFunction:
		return functions[n.name].call(e.Scope, first)
	case opNegate:
		return negate(first)
	case opEmpty:
		return value.OfBoolean(isEmpty(first)), nil
	case opProperty:
		if first.IsNull() {
			return first, nil
		}
	case opMethod:
		if first.IsNull() {
			return first, java.Missing(ErrUnknownProperty, "Target unreachable, base expression '%s' resolved to null", n.operands[0].name)
		}
	}

	second, err := e.eval(n.operands[1])
	switch {
	case err != nil:
		return second, err
	case n.op == opProperty:
		return e.property(first, second)
	case n.op == opMethod:
		return e.method(first, second, n.operands[2:])
	case n.op >= opAdd:
		return arithmetic(n.op, first, second)
	default:
		holds, err := compare(n.op, first, second)
		return value.OfBoolean(holds), err
	}
}

func (e *evaluator) identifier(n *node) (value.Value, error) {
	if n.name == currentUser {
		return value.Value{}, nil
	}
	v, found, err := e.Lookup(n.name)
	if !found {
		return v, &UnknownIdentifierError{Name: n.name, Receiver: n.receiver}
	}
	return v, err
}

func (e *evaluator) concat(n *node) (value.Value, error) {
	var text strings.Builder
	for _, part := range n.operands {
		v, err := e.eval(part)
		if err != nil {
			return v, err
		}
		text.WriteString(java.ToString(v))
	}
	return value.OfString(text.String()), nil
}

func (e *evaluator) truth(n *node) (bool, error) {
	v, err := e.eval(n)
	if err != nil {
		return false, err
	}
	return java.ToBoolean(v)
}

func (e *evaluator) logic(n *node) (value.Value, error) {
	holds, err := e.truth(n.operands[0])
	switch {
	case err != nil:
	case n.op == opChoice && holds:
		return e.eval(n.operands[1])
	case n.op == opChoice:
		return e.eval(n.operands[2])
	case n.op == opNot:
		holds = !holds
	case holds == (n.op == opAnd):
		holds, err = e.truth(n.operands[1])
	}
	return value.OfBoolean(holds), err
}

func (e *evaluator) property(base, key value.Value) (value.Value, error) {
	switch c := base.Collection(); {
	case key.IsNull():
		return key, nil
	case base.Kind() == value.Map:
		v, _, err := base.Mapping().Get(key)
		return v, err
	case base.Kind() == value.Bytes && base.Class() == "[B":
		return value.Value{}, value.Unsupported("indexing a byte array")
	case c != nil && (c.IsList() || c.Class == value.StringArray):
		i, err := index(key)
		if err != nil || i < 0 || i >= len(c.Items) {
			return value.Value{}, err
		}
		return c.Items[i], nil
	default:
		return e.Property(base, key.String())
	}
}

func index(key value.Value) (int, error) {
	switch {
	case key.IsNumber():
		return int(java.IntValue(key)), nil
	case key.Kind() != value.String:
		return 0, value.Throw(value.IllegalArgument, "")
	}
	i, err := strconv.ParseInt(key.Text(), 10, 32)
	if err != nil {
		return 0, java.Failure(`For input string: "` + key.Text() + `"`)
	}
	return int(i), nil
}

func (e *evaluator) method(this, name value.Value, arguments []*node) (value.Value, error) {
	if name.IsNull() {
		return name, java.Missing(ErrUnknownProperty, "Cannot find method 'null' in '%s'", this)
	}
	start := len(e.arguments)
	defer func() {
		clear(e.arguments[start:])
		e.arguments = e.arguments[:start]
	}()
	for _, argument := range arguments {
		v, err := e.eval(argument)
		if err != nil {
			return v, err
		}
		e.arguments = append(e.arguments, v)
	}
	return e.Call(this, name.String(), e.arguments[start:])
}
