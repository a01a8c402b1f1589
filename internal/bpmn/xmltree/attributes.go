package xmltree

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
)

// bind gives n its namespace declarations and attributes, and resolves their prefixes.
func (n *Node) bind(attrs []xml.Attr) error {
	if n.Parent != nil {
		n.namespaces = n.Parent.namespaces
	}
	var declared map[string]string
	n.Attrs = make([]Attr, 0, len(attrs))
	for _, a := range attrs {
		name := Name{Prefix: a.Name.Space, Local: a.Name.Local}
		prefix := name.Local
		switch {
		case name == Name{Local: "xmlns"}:
			prefix = ""
		case name.Prefix != "xmlns":
			n.Attrs = append(n.Attrs, Attr{name, a.Value})
			continue
		}
		if declared == nil {
			declared = map[string]string{}
			n.namespaces = &namespaces{declared, n.namespaces}
		}
		if _, again := declared[prefix]; again {
			name.Space = "http://www.w3.org/2000/xmlns/"
			return repeatedAttribute(name, n)
		}
		declared[prefix] = a.Value
	}

	var bound bool
	if n.Space, bound = n.Namespace(n.Prefix); !bound {
		return messagef(`The prefix "%s" for element "%s" is not bound.`, n.Prefix, n.Qualified())
	}
	for i := range n.Attrs {
		a := &n.Attrs[i]
		if a.Prefix != "" {
			if a.Space, bound = n.Namespace(a.Prefix); !bound {
				return messagef(`The prefix "%s" for attribute "%s" associated with an element type "%s" is not bound.`,
					a.Prefix, a.Qualified(), n.Qualified())
			}
		}
		if slices.ContainsFunc(n.Attrs[:i], func(b Attr) bool { return a.Local == b.Local && a.Space == b.Space }) {
			return repeatedAttribute(a.Name, n)
		}
	}
	return nil
}

// normalized turns line breaks and tabs in values into spaces, as XML demands and
// encoding/xml omits. Those written as "&#10;" stay, so it reads the raw tag again.
func normalized(attrs []xml.Attr, raw []byte) []xml.Attr {
	const breaks = "\t\n\r"
	if !bytes.ContainsAny(raw, breaks) ||
		!slices.ContainsFunc(attrs, func(a xml.Attr) bool { return strings.ContainsAny(a.Value, breaks) }) {
		return attrs
	}
	token, _ := xml.NewDecoder(strings.NewReader(toSpaces.Replace(string(raw)))).RawToken()
	if tag, ok := token.(xml.StartElement); ok {
		return tag.Attr
	}
	return attrs
}

var toSpaces = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

// attributesApart reports whether white space separates the attributes of a start
// tag, which encoding/xml does not ask.
func attributesApart(tag []byte) bool {
	var quote byte
	for i, c := range tag {
		switch {
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
			if next := tag[i+1]; next > ' ' && next != '>' && next != '/' {
				return false
			}
		}
	}
	return true
}
