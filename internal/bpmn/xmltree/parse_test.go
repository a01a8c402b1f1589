package xmltree_test

import (
	"errors"
	"testing"

	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

func TestPositionsAndText(t *testing.T) {
	for name, lineBreak := range map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"} {
		root, err := xmltree.Parse([]byte("\uFEFF<a xmlns='urn:a'>" + lineBreak + "<b" + lineBreak + "x='ü😀'>1" + lineBreak + "<![CDATA[<2>]]><!-- no --></b></a>"))
		if err != nil {
			t.Fatal(err)
		}
		b := root.Children[0]
		if b.Space != "urn:a" || b.Line != 2 || b.Opened != (xmltree.Position{Line: 3, Column: 9}) || b.Text != "1\n<2>" || root.Text != "" {
			t.Errorf("%s: got %+v", name, b)
		}
	}
}

func TestFaultsAroundTheRoot(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "Premature end of file.",
		`{"a":1}`:                       "Content is not allowed in prolog.",
		"<a/>x":                         "Content is not allowed in trailing section.",
		"<a/><a/>":                      "The markup in the document following the root element must be well-formed.",
		"<a><b/>":                       "XML document structures must start and end within the same entity.",
		"\n<?xml version='1.0'?><a/>":   `The processing instruction target matching "[xX][mM][lL]" is not allowed.`,
		`<!DOCTYPE a [<!ENTITY e "">]>`: `DOCTYPE is disallowed when the feature "http://apache.org/xml/features/disallow-doctype-decl" set to true.`,
	} {
		_, err := xmltree.Parse([]byte(text))
		if syntax, ok := errors.AsType[*xmltree.SyntaxError](err); !ok || syntax.Message != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
