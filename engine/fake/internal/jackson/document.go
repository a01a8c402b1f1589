// Package jackson reads and writes JSON as Camunda's REST API does through
// Jackson: it coerces scalars, ignores unknown members, and keeps the lone
// surrogates that a Java string can hold.
package jackson

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// errMalformed is the error of a text that is not JSON, or not of the shape that was asked of it.
var errMalformed = errors.New("malformed JSON")

// ErrTooDeep is the error of a text that nests past Jackson's limit. It has Jackson's words.
var ErrTooDeep = errors.New(
	"Document nesting depth (1001) exceeds the maximum allowed (1000, from `StreamReadConstraints.getMaxNestingDepth()`)")

// maxDepth is Jackson's limit on nesting.
const maxDepth = 1000

// lenient leaves to this package what Java reads differently: surrogates and repeated names.
var lenient = jsontext.AllowInvalidUTF8(true)

var lastNameWins = jsontext.AllowDuplicateNames(true)

// Document is one parsed JSON text. It can be reused, and then allocates only a copy of the text.
//
// Reading a [Node] as the wrong type gives the zero value and marks the
// document, so a caller reads all it needs and then asks [Document.Err] once.
type Document struct {
	text       string
	tokens     []token
	mismatched bool

	input   bytes.Buffer
	decoder jsontext.Decoder
}

// token is a value or a member's name, in the order of the text.
type token struct {
	start, end int32 // in the text
	next       int32 // the token after this value and all that it holds
}

// Parse replaces the document's content with data, which must be under 2 GiB.
func (d *Document) Parse(data []byte) error {
	d.text, d.tokens, d.mismatched = string(data), d.tokens[:0], false
	if !utf8.Valid(data) {
		return errMalformed
	}
	d.input = *bytes.NewBuffer(data) // the decoder reads a Buffer in place
	d.decoder.Reset(&d.input, lenient, lastNameWins)
	if err := d.scan(0); errors.Is(err, ErrTooDeep) {
		return err
	} else if err != nil {
		return errMalformed
	}
	if _, err := d.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errMalformed
	}
	return nil
}

// scan appends the tokens of the next value.
func (d *Document) scan(depth int) error {
	if kind := d.decoder.PeekKind(); kind != '{' && kind != '[' {
		raw, err := d.decoder.ReadValue()
		end := d.offset()
		d.tokens = append(d.tokens, token{end - int32(len(raw)), end, int32(len(d.tokens)) + 1})
		return err
	}
	if depth >= maxDepth {
		return ErrTooDeep
	}
	if _, err := d.decoder.ReadToken(); err != nil {
		return err
	}
	self := len(d.tokens)
	d.tokens = append(d.tokens, token{start: d.offset() - 1})
	for kind := d.decoder.PeekKind(); kind != '}' && kind != ']'; kind = d.decoder.PeekKind() {
		if err := d.scan(depth + 1); err != nil {
			return err
		}
	}
	_, err := d.decoder.ReadToken()
	d.tokens[self].end, d.tokens[self].next = d.offset(), int32(len(d.tokens))
	return err
}

func (d *Document) offset() int32 { return int32(d.decoder.InputOffset()) }

// Root returns the top value of a document that parsed.
func (d *Document) Root() Node { return Node{d, 0} }

// Err returns an error if any node was read as a type that it cannot be coerced to.
func (d *Document) Err() error {
	if d.mismatched {
		return errMalformed
	}
	return nil
}
