// Package xmltree edits XML in place, so that all else stays as its author saved it.
package xmltree

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// Node is an element. Names are local: namespaces play no part.
type Node struct {
	Name     string
	Attrs    []xml.Attr
	Text     string
	Parent   *Node
	Children []*Node

	start, content, end int // offsets of the start tag, of what follows it, and past the end tag
}

// Document is parsed text and the edits made to it.
type Document struct {
	Nodes []*Node // in document order

	source string
	edits  []edit
}

type edit struct {
	start, end int
	text       string
}

// Parse reads UTF-8 text.
func Parse(source string) (*Document, error) {
	doc := &Document{source: source}
	decoder := xml.NewDecoder(strings.NewReader(source))
	open := &Node{}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return doc, nil
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			node := &Node{Name: token.Name.Local, Attrs: token.Attr, Parent: open, start: start, content: int(decoder.InputOffset())}
			open.Children = append(open.Children, node)
			doc.Nodes = append(doc.Nodes, node)
			open = node
		case xml.EndElement:
			open.end = int(decoder.InputOffset())
			open = open.Parent
		case xml.CharData:
			open.Text += string(token)
		}
	}
}

// Attr returns an attribute's value, or "" if there is none.
func (n *Node) Attr(name string) string {
	for _, attr := range n.Attrs {
		if attr.Name.Local == name && attr.Name.Space != "xmlns" {
			return attr.Value
		}
	}
	return ""
}

// Find returns the first descendant of that name, or nil.
func (n *Node) Find(name string) *Node {
	for _, child := range n.Children {
		if child.Name == name {
			return child
		}
		if found := child.Find(name); found != nil {
			return found
		}
	}
	return nil
}

// Replace puts text in the place of a node; "" removes it.
func (d *Document) Replace(n *Node, text string) {
	d.edits = append(d.edits, edit{n.start, n.end, text})
}

// SetText replaces what stands between a node's tags.
func (d *Document) SetText(n *Node, text string) {
	if n.end > n.content {
		d.edits = append(d.edits, edit{n.content, strings.LastIndex(d.source[:n.end], "<"), text})
	}
}

// Append adds text after a node's last child.
func (d *Document) Append(n *Node, text string) {
	if n.end > n.content {
		end := strings.LastIndex(d.source[:n.end], "<")
		d.edits = append(d.edits, edit{end, end, text})
	}
}

var attribute = regexp.MustCompile(`\s+(?:[^\s=:]+:)?([^\s=:]+)\s*=\s*(?:"[^"]*"|'[^']*')`)

// SetAttrs removes the named attributes of a node, and adds those that text spells out.
func (d *Document) SetAttrs(n *Node, text string, remove ...string) {
	tag := d.source[n.start:n.content]
	for _, at := range attribute.FindAllStringSubmatchIndex(tag, -1) {
		if slices.Contains(remove, tag[at[2]:at[3]]) {
			d.edits = append(d.edits, edit{n.start + at[0], n.start + at[1], ""})
		}
	}
	if text != "" {
		end := n.start + len(strings.TrimRight(tag, "/>"))
		d.edits = append(d.edits, edit{end, end, " " + text})
	}
}

// String returns the edited text. An edit inside a replaced node has no effect.
func (d *Document) String() string {
	slices.SortStableFunc(d.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, e := range d.edits {
		if e.start >= done {
			out.WriteString(d.source[done:e.start])
			out.WriteString(e.text)
			done = e.end
		}
	}
	return out.String() + d.source[done:]
}

// Escape makes text safe inside an element or a double-quoted attribute.
func Escape(text string) string { return escaper.Replace(text) }

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
