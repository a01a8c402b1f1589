package juel

import (
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

// Names is what an expression's text tells of its variables and beans.
// Each list is in order of first use, without repeats.
type Names struct {
	// Identifiers are the variables and beans that it names.
	Identifiers []string
	// Required are the variables and beans without which it fails: the identifiers, and
	// any getVariable('x') whose null it cannot take, unless it also asks whether they exist.
	Required []string
	// Written are the variables that it gives to setVariable.
	Written []string
	// Calls are the methods that it calls on an identifier, which may thus be a bean.
	Calls []Call
}

// A Call is a method that is called on a variable or a bean.
type Call struct{ Receiver, Method string }

// Names reads the names in e.
func (e *Expression) Names() Names {
	s := survey{asked: map[string]bool{}}
	s.visit(e.root, true)
	required := slices.DeleteFunc(s.Required, func(name string) bool { return s.asked[name] })
	return Names{distinct(s.Identifiers), distinct(required), distinct(s.Written), distinct(s.Calls)}
}

type survey struct {
	Names
	asked map[string]bool // read in a way that allows for their absence
}

// visit notes the names in n, whose user may or may not take a null.
func (s *survey) visit(n *node, takesNull bool) {
	switch {
	case n.op == opIdentifier && !isSupplied(n.name):
		s.Identifiers, s.Required = append(s.Identifiers, n.name), append(s.Required, n.name)
	case n.op == opMethod:
		s.method(n, takesNull)
	}
	for i, operand := range n.operands {
		switch n.op {
		case opGroup, opProperty: // which pass a null on
			s.visit(operand, takesNull || i > 0)
		default:
			s.visit(operand, i > 0 || n.op != opMethod && n.op != opFunction)
		}
	}
}

func (s *survey) method(n *node, takesNull bool) {
	base, method, arguments := n.operands[0], n.operands[1].constant.String(), n.operands[2:]
	if base.op == opIdentifier && !isSupplied(base.name) {
		s.Calls = append(s.Calls, Call{base.name, method})
	}
	if len(arguments) == 0 || arguments[0].constant.Kind() != value.String {
		return
	}
	switch name, method := arguments[0].constant.Text(), strings.TrimSuffix(method, "Local"); {
	case method == "setVariable":
		s.Written = append(s.Written, name)
	case method == "getVariable" && !takesNull:
		s.Required = append(s.Required, name)
	case method == "getVariable", method == "hasVariable":
		s.asked[name] = true
	}
}

// isSupplied reports whether the engine gives an identifier its value.
func isSupplied(name string) bool {
	return name == "execution" || name == "externalTask" || name == "task" || name == currentUser
}

func distinct[T comparable](all []T) []T {
	if len(all) < 2 {
		return all
	}
	seen := make(map[T]bool, len(all))
	return slices.DeleteFunc(all, func(item T) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}
