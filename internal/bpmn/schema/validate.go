package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

// A Reference is a use of an id.
type Reference struct {
	ID   string
	Node *xmltree.Node
}

// Validate calls report for each violation in the document, in Camunda's order,
// with the node at fault and the position that Camunda gives. It returns the
// first use of each id that nothing has. Like any validator it collapses the
// white space in typed values, in place.
func Validate(root *xmltree.Node, report func(*xmltree.Node, xmltree.Position, string)) (dangling []Reference) {
	v := validator{grammar: loadGrammar(), onViolation: report, ids: map[string]bool{}}
	declared := v.global(root)
	if declared == nil {
		v.report(root, root.Opened, "cvc-elt.1.a: Cannot find the declaration of element '%s'.", root.Qualified())
	}
	v.element(root, declared)
	for _, reference := range v.references {
		if !v.ids[reference.ID] {
			v.ids[reference.ID] = true
			dangling = append(dangling, reference)
		}
	}
	return dangling
}

type validator struct {
	*grammar
	onViolation func(*xmltree.Node, xmltree.Position, string)
	ids         map[string]bool
	references  []Reference
	lastValue   string // Java's validator takes it for the value of a simple element that has children
}

func (v *validator) report(n *xmltree.Node, at xmltree.Position, format string, args ...any) {
	v.onViolation(n, at, fmt.Sprintf(format, args...))
}

func (v *validator) global(n *xmltree.Node) *complexType { return v.elements[name{n.Space, n.Local}] }

// element checks n against its declared type. Without one, only known elements inside it are checked.
func (v *validator) element(n *xmltree.Node, declared *complexType) {
	v.lastValue = ""
	t := v.actualType(n, declared)
	if t == nil {
		v.lax(n)
		return
	}
	if t.abstract {
		v.report(n, n.Opened, "cvc-type.2: The type definition cannot be abstract for element %s.", n.Qualified())
	}
	if _, set := n.Lookup(XSI, "nil"); set {
		v.report(n, n.Opened, "cvc-elt.3.1: Attribute '%s,nil' must not appear on element '%s', because the {nillable} property of '%[2]s' is false.",
			XSI, n.Qualified())
	}
	v.attributes(n, t)
	v.content(n, t)
}

func (v *validator) lax(n *xmltree.Node) {
	for _, child := range n.Children {
		v.element(child, v.global(child))
	}
}

// actualType heeds an xsi:type.
func (v *validator) actualType(n *xmltree.Node, declared *complexType) *complexType {
	text, typed := n.Lookup(XSI, "type")
	if !typed {
		return declared
	}
	text, valid := v.value(n, n.Opened, qName, text)
	if !valid {
		v.report(n, n.Opened, "cvc-elt.4.1: The value '%s' of attribute '%s,type' of element '%s' is not a valid QName.", text, XSI, n.Qualified())
		return declared
	}
	prefix, local, prefixed := strings.Cut(text, ":")
	if !prefixed {
		prefix, local = "", text
	}
	space, _ := n.Namespace(prefix)
	t := v.types[name{space, local}]
	switch {
	case space == "http://www.w3.org/2001/XMLSchema" && declared == nil:
	case t == nil:
		v.report(n, n.Opened, "cvc-elt.4.2: Cannot resolve '%s' to a type definition for element '%s'.", text, n.Qualified())
		return declared
	case declared != nil && !t.derivesFrom(declared):
		v.report(n, n.Opened, "cvc-elt.4.3: Type '%s' is not validly derived from the type definition, '%s', of element '%s'.",
			text, declared.name.local, n.Qualified())
	}
	return t
}

var qName = simpleType{name: "QName"}

func (v *validator) attributes(n *xmltree.Node, t *complexType) {
	for i := range n.Attrs {
		a := &n.Attrs[i]
		var kind simpleType
		known := slices.IndexFunc(t.attrs, func(known attribute) bool { return known.name == a.Local })
		switch {
		case a.Space == "" && known >= 0:
			kind = t.attrs[known].kind
		case a.Space == XSI && a.Local == "type":
			kind = qName
		case a.Space == XSI, t.open && a.Space != "" && a.Space != t.openBeyond():
		default:
			v.report(n, n.Opened, "cvc-complex-type.3.2.2: Attribute '%s' is not allowed to appear in element '%s'.", a.Qualified(), n.Qualified())
		}
		var valid bool
		if a.Value, valid = v.value(n, n.Opened, kind, a.Value); !valid {
			v.report(n, n.Opened, "cvc-attribute.3: The value '%s' of attribute '%s' on element '%s' is not valid with respect to its type, '%s'.",
				a.Value, a.Qualified(), n.Qualified(), kind.name)
		}
	}
	for _, a := range t.attrs {
		if a.required && !n.Has(a.name) {
			v.report(n, n.Opened, "cvc-complex-type.4: Attribute '%s' must appear on element '%s'.", a.name, n.Qualified())
		}
	}
}

// openBeyond returns the one namespace whose attributes an open type does not take.
func (t *complexType) openBeyond() string {
	for t.base != nil {
		t = t.base
	}
	return t.name.space
}

// simpleElement checks an element that holds only a value.
func (v *validator) simpleElement(n *xmltree.Node, t simpleType) {
	for _, a := range n.Attrs {
		if a.Space != XSI {
			v.report(n, n.Opened, "cvc-type.3.1.1: Element '%s' is a simple type, so it cannot have attributes, excepting those whose "+
				"namespace name is identical to '%s' and whose [local name] is one of 'type', 'nil', 'schemaLocation' or "+
				"'noNamespaceSchemaLocation'. However, the attribute, '%s' was found.", n.Qualified(), XSI, a.Qualified())
		}
	}
	v.lax(n)
	if n.Children != nil {
		v.report(n, n.Closed, "cvc-type.3.1.2: Element '%s' is a simple type, so it must have no element information item [children].", n.Qualified())
		n.Text = v.lastValue
	}
	v.lastValue = n.Text
	var valid bool
	if n.Text, valid = v.value(n, n.Closed, t, n.Text); !valid {
		v.report(n, n.Closed, "cvc-type.3.1.3: The value '%s' of element '%s' is not valid.", n.Text, n.Qualified())
	}
}
