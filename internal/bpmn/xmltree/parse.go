package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The limits on a document. Real models stay far below them.
const (
	MaxSize       = 16 << 20 // bytes
	MaxDepth      = 256      // nested elements
	MaxAttributes = 256      // on one element
)

// Parse reads a document from UTF-8 text, whatever encoding it declares.
// The error is a *SyntaxError.
func Parse(text []byte) (*Node, error) {
	if len(text) > MaxSize {
		return nil, &SyntaxError{Line: 1, Message: fmt.Sprintf("The file is larger than taskrig's limit of %d MiB.", MaxSize>>20)}
	}
	if declaration := []byte(`<?xml version="1.1"`); bytes.HasPrefix(text, declaration) {
		text = bytes.Replace(text, declaration, []byte(`<?xml version="1.0"`), 1) // the same for a model, but encoding/xml refuses it
	}
	p := parser{text: text, at: Position{1, 1}}
	if bytes.HasPrefix(text, []byte("\uFEFF")) {
		p.base, p.offset = len("\uFEFF"), len("\uFEFF")
	}
	if err := p.run(); err != nil {
		return nil, &SyntaxError{Line: p.at.Line, Message: err.Error(), Open: p.current}
	}
	return p.root, nil
}

type parser struct {
	text   []byte
	base   int // where the document starts, after a byte order mark
	offset int
	at     Position

	root, current *Node
	open          []frame
	chars         []byte  // the text of the open elements, outermost first
	children      []*Node // their children, likewise
}

// A frame says where an open element's share of chars and children starts.
type frame struct{ chars, children int }

func (p *parser) run() error {
	decoder := xml.NewDecoder(bytes.NewReader(p.text[p.base:]))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		start, line := p.offset, p.at.Line
		token, err := decoder.RawToken()
		p.advance(p.base + int(decoder.InputOffset()))
		if err != nil {
			return p.explain(err, p.text[start:p.offset])
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = p.startElement(token, start, line)
		case xml.EndElement:
			err = p.endElement(token)
		case xml.CharData:
			err = p.charData(token)
		case xml.ProcInst:
			if start > p.base && strings.EqualFold(token.Target, "xml") {
				err = errLateDeclaration
			}
		case xml.Directive:
			err = errDoctype
		}
		if err != nil {
			return err
		}
	}
}

// advance moves the position on to the given offset.
func (p *parser) advance(to int) {
	at := p.at
	for i := p.offset; i < to; i++ {
		switch c := p.text[i]; {
		case c == '\n' && i > 0 && p.text[i-1] == '\r':
		case c == '\n' || c == '\r':
			at = Position{at.Line + 1, 1}
		case c >= 0xF0: // a surrogate pair
			at.Column += 2
		case c&0xC0 != 0x80:
			at.Column++
		}
	}
	p.at, p.offset = at, to
}

func (p *parser) startElement(tag xml.StartElement, start, line int) error {
	switch {
	case p.current == nil && p.root != nil:
		return errSecondRoot
	case len(p.open) == MaxDepth:
		return messagef("Elements are nested deeper than taskrig's limit of %d.", MaxDepth)
	case len(tag.Attr) > MaxAttributes:
		return messagef("An element has more attributes than taskrig's limit of %d.", MaxAttributes)
	}
	n := &Node{
		Name:   Name{Prefix: tag.Name.Space, Local: tag.Name.Local},
		Parent: p.current, Offset: start, Line: line, Opened: p.at,
	}
	raw := p.text[start:p.offset]
	if !attributesApart(raw) {
		return badStartTag(n.Qualified())
	}
	if err := n.bind(normalized(tag.Attr, raw)); err != nil {
		return err
	}
	if p.root == nil {
		p.root = n
	}
	p.children = append(p.children, n)
	p.open = append(p.open, frame{len(p.chars), len(p.children)})
	p.current = n
	return nil
}

func (p *parser) endElement(tag xml.EndElement) error {
	n := p.current
	switch {
	case n == nil && p.root == nil:
		return errBeforeRoot
	case n == nil:
		return errSecondRoot
	case tag.Name.Local != n.Local || tag.Name.Space != n.Prefix:
		return messagef(`The element type "%s" must be terminated by the matching end-tag "</%[1]s>".`, n.Qualified())
	}
	f := p.open[len(p.open)-1]
	if children := p.children[f.children:]; len(children) > 0 {
		n.Children = slices.Clone(children)
	}
	if chars := p.chars[f.chars:]; n.Children == nil || !isSpace(chars) {
		n.Text = string(chars)
	}
	n.Closed = p.at
	p.open, p.chars, p.children = p.open[:len(p.open)-1], p.chars[:f.chars], p.children[:f.children]
	p.current = n.Parent
	return nil
}

func (p *parser) charData(chars []byte) error {
	switch {
	case p.current != nil:
		p.chars = append(p.chars, chars...)
	case isSpace(chars):
	case p.root == nil:
		return errProlog
	default:
		return errTrailer
	}
	return nil
}

// explain words an error of the tokenizer, which had read raw of the token at fault.
func (p *parser) explain(err error, raw []byte) error {
	switch {
	case !errors.Is(err, io.EOF):
		return reword(err, raw, p.root == nil, p.current)
	case p.root == nil:
		return errEmpty
	case p.current != nil:
		return errTruncated
	}
	return nil
}

func isSpace(chars []byte) bool {
	for _, c := range chars {
		if c > ' ' {
			return false
		}
	}
	return true
}
