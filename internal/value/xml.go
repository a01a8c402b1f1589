package value

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// ParseXML reads a document as Spin does. The result is an Xml value with the text
// that Spin writes, except that mixed content, comments and CDATA keep theirs.
func ParseXML(document string) (Value, error) {
	root, plain := readXML(document)
	switch {
	case root == nil:
		return Value{}, Throw("org.camunda.spin.xml.SpinXmlDataFormatException", "SPIN/DOM-XML-01009 Unable to parse input into DOM document")
	case !plain || strings.Contains(document, "<![CDATA["):
		return OfXML(document), nil
	}
	var out strings.Builder
	out.WriteString(`<?xml version="1.0" encoding="UTF-8"?>`)
	root.write(&out, "")
	return OfXML(out.String()), nil
}

type element struct {
	xml.StartElement
	text     []byte
	children []*element
}

// readXML returns the root, or nil if the document is malformed, and whether
// every element holds either text or elements and nothing else.
func readXML(document string) (root *element, plain bool) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // it is text already
	open, plain := []*element{{}}, true
	for len(open) <= maxDepth {
		token, err := decoder.RawToken()
		current := open[len(open)-1]
		if errors.Is(err, io.EOF) && len(open) == 1 && len(current.children) == 1 && current.blank() {
			return current.children[0], plain
		}
		switch token := token.(type) {
		case xml.StartElement:
			child := &element{StartElement: token}
			current.children, open = append(current.children, child), append(open, child)
		case xml.EndElement:
			if token.Name != current.Name {
				return nil, false
			}
			plain, open = plain && (current.blank() || current.children == nil), open[:len(open)-1]
		case xml.CharData:
			current.text = append(current.text, token...)
		case xml.Comment, xml.ProcInst:
			plain = plain && len(open) == 1
		default: // a fault, or a DOCTYPE, which Spin refuses
			return nil, false
		}
	}
	return nil, false
}

func (e *element) blank() bool { return strings.Trim(string(e.text), " \t\r\n") == "" }

var (
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
)

func qualified(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

func (e *element) write(out *strings.Builder, indent string) {
	own := strings.TrimSuffix("xmlns:"+e.Name.Space, ":")
	order := func(a xml.Attr) string { // namespaces come first, and the element's own before those
		switch name := qualified(a.Name); {
		case name == own:
			return ""
		case strings.HasPrefix(name, "xmlns"):
			return " " + name
		default:
			return name
		}
	}
	slices.SortFunc(e.Attr, func(a, b xml.Attr) int { return strings.Compare(order(a), order(b)) })
	out.WriteString(indent + "<" + qualified(e.Name))
	for _, a := range e.Attr {
		out.WriteString(" " + qualified(a.Name) + `="` + escapeAttribute.Replace(a.Value) + `"`)
	}
	switch {
	case e.children != nil:
		out.WriteString(">\n")
		for _, child := range e.children {
			child.write(out, indent+"  ")
		}
		out.WriteString(indent)
	case e.blank():
		out.WriteString("/>\n")
		return
	default:
		out.WriteString(">" + escapeText.Replace(string(e.text)))
	}
	out.WriteString("</" + qualified(e.Name) + ">\n")
}
