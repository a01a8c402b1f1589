package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
)

// A SyntaxError says why a text is not XML, for common faults in the words of Java's parser.
type SyntaxError struct {
	Line    int
	Message string
	Open    *Node // the innermost element that was open, if any
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// A message is a whole sentence, unlike the text of most Go errors.
type message string

func (m message) Error() string { return string(m) }

func messagef(format string, args ...any) error { return message(fmt.Sprintf(format, args...)) }

const (
	errEmpty           message = "Premature end of file."
	errTruncated       message = "XML document structures must start and end within the same entity."
	errProlog          message = "Content is not allowed in prolog."
	errTrailer         message = "Content is not allowed in trailing section."
	errBeforeRoot      message = "The markup in the document preceding the root element must be well-formed."
	errSecondRoot      message = "The markup in the document following the root element must be well-formed."
	errContent         message = "The content of elements must consist of well-formed character data or markup."
	errLateDeclaration message = `The processing instruction target matching "[xX][mM][lL]" is not allowed.`
	errDoctype         message = `DOCTYPE is disallowed when the feature "http://apache.org/xml/features/disallow-doctype-decl" set to true.`
)

func badStartTag(element string) error {
	return messagef(`Element type "%s" must be followed by either attribute specifications, ">" or "/>".`, element)
}

func repeatedAttribute(name Name, n *Node) error {
	if name.Space != "" {
		return messagef(`Attribute "%s" bound to namespace "%s" was already specified for element "%s".`, name.Local, name.Space, n.Qualified())
	}
	return messagef(`Attribute "%s" was already specified for element "%s".`, name.Local, n.Qualified())
}

// reword translates an error of encoding/xml, given what it had read of the token.
func reword(err error, raw []byte, inProlog bool, open *Node) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	if !ok {
		return err
	}
	element, attribute := namesIn(raw)
	says := func(prefix string) bool { return strings.HasPrefix(syntax.Msg, prefix) }
	switch {
	case inProlog && !bytes.HasPrefix(raw, []byte("<")):
		return errProlog
	case says("unexpected EOF"):
		return errTruncated
	case says("invalid character entity &"):
		return badEntity(strings.TrimPrefix(syntax.Msg, "invalid character entity &"))
	case says("unescaped <"):
		return messagef(`The value of attribute "%s" associated with an element type "%s" must not contain the '<' character.`, attribute, element)
	case says("unquoted or missing attribute value"):
		return messagef(`Open quote is expected for attribute "%s" associated with an  element type  "%s".`, attribute, element)
	case says("unescaped ]]>"):
		return message(`The character sequence "]]>" must not appear in content unless used to mark the end of a CDATA section.`)
	case says("expected attribute name"), says("expected /> in element"):
		return badStartTag(element)
	case says("expected element name after <") && inProlog:
		return errBeforeRoot
	case says("expected element name after <"), says("invalid XML name") && attribute == "":
		return errContent
	case says("invalid characters between </") && open != nil:
		return messagef(`The end-tag for element type "%s" must end with a '>' delimiter.`, open.Qualified())
	case says(`invalid sequence "--"`):
		return message(`The string "--" is not permitted within comments.`)
	}
	return messagef("The XML is not well-formed: %s.", syntax.Msg)
}

func badEntity(reference string) error {
	name, unterminated := strings.CutSuffix(reference, " (no semicolon)")
	switch name = strings.TrimSuffix(name, ";"); {
	case name == "":
		return message("The entity name must immediately follow the '&' in the entity reference.")
	case unterminated:
		return messagef(`The reference to entity "%s" must end with the ';' delimiter.`, name)
	}
	return messagef(`The entity "%s" was referenced, but not declared.`, name)
}

// namesIn returns the names of the element and the last attribute in part of a start tag.
func namesIn(raw []byte) (element, attribute string) {
	rest := strings.TrimPrefix(string(raw), "<")
	end := strings.IndexAny(rest+" ", " \t\r\n/>")
	element, rest = rest[:end], rest[end:]
	for {
		name, value, found := strings.Cut(rest, "=")
		if !found {
			return element, attribute
		}
		attribute, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if value == "" {
			return element, attribute
		}
		_, rest, _ = strings.Cut(value[1:], value[:1])
	}
}
