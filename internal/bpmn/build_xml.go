package bpmn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

type node = xmltree.Node

// CamundaNamespace is the namespace of Camunda 7's extensions.
const CamundaNamespace = "http://camunda.org/schema/1.0/bpmn"

// IsExtensionNamespace reports whether uri is Camunda 7's namespace for
// extensions, or that of its ancestor or one of its forks.
func IsExtensionNamespace(uri string) bool {
	switch uri {
	case CamundaNamespace, "http://activiti.org/bpmn",
		"http://operaton.org/schema/1.0/bpmn", "http://fluxnova.finos.org/schema/1.0/bpmn":
		return true
	}
	return false
}

// lookupExt returns an extension attribute of n.
func lookupExt(n *node, name string) (value string, ok bool) {
	for i := range n.Attrs {
		if a := &n.Attrs[i]; a.Local == name && IsExtensionNamespace(a.Space) && (!ok || a.Space == CamundaNamespace) {
			value, ok = a.Value, true
		}
	}
	return value, ok
}

func ext(n *node, name string) string {
	value, _ := lookupExt(n, name)
	return value
}

func hasExt(n *node, name string) bool {
	_, ok := lookupExt(n, name)
	return ok
}

// extChildren returns n's children with the given name in an extension namespace.
func extChildren(n *node, name string) []*node {
	foreign := func(child *node) bool { return !IsExtensionNamespace(child.Space) }
	children := n.Named(name)
	if slices.ContainsFunc(children, foreign) {
		return slices.DeleteFunc(slices.Clone(children), foreign)
	}
	return children
}

// child returns n's one child with the given name, or nil.
func (b *builder) child(n *node, name string) *node { return b.single(n.Named(name)) }

// extChild is child in an extension namespace.
func (b *builder) extChild(n *node, name string) *node { return b.single(extChildren(n, name)) }

// extensions returns n's extensionElements, or nil.
func extensions(n *node) *node { return first(n.Named("extensionElements")) }

func (b *builder) single(nodes []*node) *node {
	if len(nodes) > 1 {
		b.abort(nodes[1], "Parsing exception: multiple elements with tag name "+nodes[1].Local+" found")
	}
	return first(nodes)
}

func first(nodes []*node) *node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// orNull returns an attribute as Java prints it.
func orNull(n *node, name string) string {
	if value, ok := n.Lookup("", name); ok {
		return value
	}
	return "null"
}

// localID resolves a reference of the form "id" or "prefix:id" to an id in this file.
func (b *builder) localID(reference string) string {
	if prefix, id, found := strings.Cut(reference, ":"); found {
		if uri, _ := b.root.Namespace(prefix); uri == b.model.TargetNamespace {
			return id
		}
	}
	return reference
}

// expr registers an expression that stands at n.
func (b *builder) expr(n *node, text string) *Expr {
	e := &Expr{Text: text, Line: n.Line, Index: len(b.model.Expressions)}
	b.model.Expressions = append(b.model.Expressions, e)
	if check := b.options.CheckExpression; check != nil {
		if err := check(e); err != nil {
			b.abort(n, err.Error())
		}
	}
	return e
}

// attrExpr returns an attribute as an expression, or nil.
func (b *builder) attrExpr(n *node, name string) *Expr {
	if text, ok := n.Lookup("", name); ok {
		return b.expr(n, text)
	}
	return nil
}

// extExpr returns an extension attribute as an expression, or nil.
func (b *builder) extExpr(n *node, name string) *Expr {
	if text, ok := lookupExt(n, name); ok {
		return b.expr(n, text)
	}
	return nil
}

func (b *builder) priority(n *node, name string) *Expr {
	text, ok := lookupExt(n, name)
	if !ok {
		return nil
	}
	if _, err := strconv.ParseInt(text, 10, 32); err != nil && !startsAsExpression(text) {
		b.fail(n, "Value '"+text+"' for attribute '"+name+"' is not a valid number")
	}
	return b.expr(n, text)
}

// commaExprs returns the items of a list as expressions.
func (b *builder) commaExprs(n *node, list string) []*Expr {
	var exprs []*Expr
	for _, item := range splitCommas(list) {
		exprs = append(exprs, b.expr(n, item))
	}
	return exprs
}

// splitCommas splits a list at the commas that stand outside expressions.
func splitCommas(list string) []string {
	var items []string
	start, inExpression := 0, false
	for i, c := range list {
		switch {
		case c == '$' || c == '{' || c == '}':
			inExpression = c != '}'
		case c == ',' && !inExpression:
			items, start = append(items, trim(list[start:i])), i+1
		}
	}
	if start < len(list) {
		items = append(items, trim(list[start:]))
	}
	return items
}

func documentation(n *node) string {
	var text strings.Builder
	for _, part := range n.Named("documentation") {
		if text.Len() > 0 {
			text.WriteString("\n\n")
		}
		text.WriteString(trim(part.Text))
	}
	return text.String()
}

// trim is Java's, which leaves a no-break space alone.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

func startsAsExpression(text string) bool {
	text = trim(text)
	return strings.HasPrefix(text, "${") || strings.HasPrefix(text, "#{")
}

// IsLiteral reports whether e is plain text, with nothing to evaluate.
func (e *Expr) IsLiteral() bool {
	for i := 1; i < len(e.Text); i++ {
		if e.Text[i] == '{' && (e.Text[i-1] == '$' || e.Text[i-1] == '#') && (i < 2 || e.Text[i-2] != '\\') {
			return false
		}
	}
	return true
}
