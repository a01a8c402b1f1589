// Package xmltree reads XML into a tree whose nodes know where they stand.
package xmltree

// A Position is a place in the text as Java's XML parser counts it: from 1, and
// with columns in UTF-16 units.
type Position struct{ Line, Column int }

// A Name is the name of an element or attribute.
type Name struct {
	Space  string // the namespace's URI
	Prefix string
	Local  string
}

// Qualified returns the name as it was written.
func (n Name) Qualified() string {
	if n.Prefix == "" {
		return n.Local
	}
	return n.Prefix + ":" + n.Local
}

// An Attr is an attribute other than a namespace declaration.
type Attr struct {
	Name
	Value string
}

// A Node is an element.
type Node struct {
	Name
	Attrs    []Attr
	Text     string // its own text; empty if that is only white space between children
	Parent   *Node
	Children []*Node

	Offset, Line int      // of the "<" of its start tag
	Opened       Position // just after its start tag
	Closed       Position // just after its end tag

	namespaces *namespaces
}

// Lookup returns the attribute with the given namespace and name.
func (n *Node) Lookup(space, local string) (value string, ok bool) {
	for i := range n.Attrs {
		if a := &n.Attrs[i]; a.Local == local && a.Space == space {
			return a.Value, true
		}
	}
	return "", false
}

// Get returns the attribute with the given name and no namespace, or "".
func (n *Node) Get(local string) string {
	value, _ := n.Lookup("", local)
	return value
}

// Has reports whether n has an attribute with the given name and no namespace.
func (n *Node) Has(local string) bool {
	_, ok := n.Lookup("", local)
	return ok
}

// Named returns the children with the given name, in any namespace. A nil node has none.
func (n *Node) Named(local string) []*Node {
	if n == nil {
		return nil
	}
	var found []*Node
	for i, child := range n.Children {
		switch {
		case child.Local != local:
		case found == nil:
			found = n.Children[i : i+1 : i+1] // the usual single match costs no allocation
		default:
			found = append(found, child)
		}
	}
	return found
}

// Namespace returns the URI that a prefix stands for at n.
func (n *Node) Namespace(prefix string) (uri string, ok bool) {
	for scope := n.namespaces; scope != nil; scope = scope.outer {
		if uri, ok := scope.uris[prefix]; ok {
			return uri, true
		}
	}
	if prefix == "xml" {
		return "http://www.w3.org/XML/1998/namespace", true
	}
	return "", prefix == ""
}

// namespaces holds the declarations of one element.
type namespaces struct {
	uris  map[string]string
	outer *namespaces
}
