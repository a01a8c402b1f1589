package jackson

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"time"
)

// Node is a value in a [Document]. The zero Node is an absent member, and reads like null.
type Node struct {
	doc   *Document
	index int32
}

// Raw returns the node's JSON text.
func (n Node) Raw() string {
	if n.doc == nil {
		return "null"
	}
	t := n.doc.tokens[n.index]
	return n.doc.text[t.start:t.end]
}

// Exists tells a member that is null from one that is absent.
func (n Node) Exists() bool { return n.doc != nil }

// IsNull reports whether the node is null or absent.
func (n Node) IsNull() bool { return n.Raw()[0] == 'n' }

// IsString reports whether the node is a JSON string.
func (n Node) IsString() bool { return n.Raw()[0] == '"' }

// IsBool reports whether the node is true or false.
func (n Node) IsBool() bool { return n.Raw()[0] == 't' || n.Raw()[0] == 'f' }

// Reject marks the document as not of the shape that its reader needs.
func (n Node) Reject() { n.doc.mismatched = true }

// children returns the tokens that a container with the given opening holds.
func (n Node) children(opening byte) (first, end int32) {
	if n.Raw()[0] == opening {
		return n.index + 1, n.doc.tokens[n.index].next
	}
	if !n.IsNull() {
		n.Reject()
	}
	return 0, 0
}

// Get returns an object's last member of that name.
func (n Node) Get(name string) (member Node) {
	for i, end := n.children('{'); i < end; i = n.doc.tokens[i+1].next {
		quoted := Node{n.doc, i}.Raw()
		if len(quoted) >= len(name)+2 && unquote(quoted) == name {
			member = Node{n.doc, i + 1}
		}
	}
	return member
}

// Members returns an object's members, in order.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		for i, end := n.children('{'); i < end; i = n.doc.tokens[i+1].next {
			if !yield(Node{n.doc, i}.Text(), Node{n.doc, i + 1}) {
				return
			}
		}
	}
}

// Items returns an array's elements.
func (n Node) Items() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.children('['); i < end; i = n.doc.tokens[i].next {
			if !yield(Node{n.doc, i}) {
				return
			}
		}
	}
}

// sharedText is the size up to which a string may keep its whole document in memory.
const sharedText = 512

// Text returns a scalar as a string. Null is empty.
func (n Node) Text() string {
	text := n.Raw()
	switch text[0] {
	case 'n':
		return ""
	case '{', '[':
		n.Reject()
		return ""
	case '"':
		text = unquote(text)
	}
	if len(n.doc.text) > sharedText+2*len(text) {
		return strings.Clone(text)
	}
	return text
}

// Texts returns an array's elements as strings. It is nil only for null.
func (n Node) Texts() []string {
	if n.IsNull() {
		return nil
	}
	texts := []string{}
	for item := range n.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Int returns the node as a Java integer of that many bits, and false for null. A fraction is cut off.
func (n Node) Int(bits int) (int64, bool) {
	text := n.Raw()
	if n.IsString() {
		text = Trim(n.Text())
	}
	if IsNullText(text) {
		return 0, false
	}
	i, err := strconv.ParseInt(text, 10, bits)
	if err == nil {
		return i, true
	}
	if f, err := strconv.ParseFloat(n.Raw(), 64); err == nil && strings.ContainsAny(text, ".eE") && math.Abs(f) < math.Ldexp(1, bits-1) {
		return int64(f), true
	}
	n.Reject()
	return 0, false
}

// Bool returns the node as a boolean. Null is false, and any integer but 0 is true.
func (n Node) Bool() bool {
	text := n.Raw()
	if n.IsString() {
		text = Trim(n.Text())
	} else if strings.Trim(text, "-0123456789") == "" {
		return strings.Trim(text, "-0") != ""
	}
	b, ok := ParseBool(text)
	if !ok && !IsNullText(text) {
		n.Reject()
	}
	return b
}

// Time returns a formatted date or milliseconds since 1970, and false for null.
func (n Node) Time() (time.Time, bool) {
	if !n.IsString() {
		millis, ok := n.Int(64)
		return time.UnixMilli(millis), ok
	}
	text := Trim(n.Text())
	t, ok := ParseDate(text)
	if !ok && !IsNullText(text) {
		n.Reject()
	}
	return t, ok
}
