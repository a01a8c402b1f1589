package bpmnfile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An EncodingError says why a file's bytes are not text.
type EncodingError struct {
	Line   int
	Reason string
	Remedy string
}

func (e *EncodingError) Error() string {
	return fmt.Sprintf("line %d: %s; %s", e.Line, e.Reason, e.Remedy)
}

const saveAsUTF8 = "save the file as UTF-8"

// Decode returns a model as UTF-8 that says so, with its lines unmoved. A byte
// order mark tells the encoding, or else the XML declaration. Decode returns
// data itself if that is clean. The error is an *EncodingError.
func Decode(data []byte) ([]byte, error) {
	label, _ := declaredEncoding(data)
	source, err := encodingOf(data, label)
	if err != nil {
		return nil, err
	}
	text := data
	if source != encoding.Nop || !bytes.HasPrefix(data, []byte("<")) {
		if text, _, err = transform.Bytes(unicode.BOMOverride(source.NewDecoder()), data); err != nil {
			return nil, &EncodingError{1, err.Error(), saveAsUTF8}
		}
	}
	if !utf8.Valid(text) {
		return nil, notUTF8(text)
	}
	if label, at := declaredEncoding(text); label != "" && !strings.EqualFold(label, "UTF-8") {
		text = slices.Concat(text[:at], []byte("UTF-8"), text[at+len(label):])
	}
	return text, nil
}

// Mislabelled reports whether a file is in UTF-16 and declares otherwise, or the
// reverse. Decode reads it, but Camunda refuses it as it stands.
func Mislabelled(data []byte) bool {
	head := data[:min(len(data), 400)]
	wide := bytes.Contains(head, []byte{0})
	label, _ := declaredEncoding(bytes.TrimLeft(bytes.ReplaceAll(head, []byte{0}, nil), "\uFEFF\uFFFD"))
	return label != "" && wide != strings.HasPrefix(strings.ToUpper(label), "UTF-16")
}

func encodingOf(data []byte, label string) (encoding.Encoding, error) {
	switch {
	case bytes.HasPrefix(data, []byte("<\x00")): // XML's rule for UTF-16 without a mark
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), nil
	case bytes.HasPrefix(data, []byte("\x00<")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), nil
	case label == "" || strings.HasPrefix(strings.ToUpper(label), "UTF"): // a label that reads as ASCII is not in UTF-16
		return encoding.Nop, nil
	}
	source, err := ianaindex.IANA.Encoding(javaNames.Replace(strings.ToLower(label)))
	if err != nil || source == nil {
		return nil, &EncodingError{1, fmt.Sprintf("the encoding %q is unknown", label), saveAsUTF8}
	}
	return source, nil
}

// javaNames turns the labels that only Java knows into IANA's.
var javaNames = strings.NewReplacer("cp125", "windows-125", "iso8859_", "iso-8859-", "iso8859-", "iso-8859-", "us-ascii", "us-ascii", "ascii", "us-ascii")

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]*)`)
})

// declaredEncoding returns the label in the XML declaration, if any, and its offset.
func declaredEncoding(text []byte) (label string, offset int) {
	match := declaration().FindSubmatchIndex(text[:min(len(text), 200)])
	if match == nil {
		return "", 0
	}
	return string(text[match[2]:match[3]]), match[2]
}

func notUTF8(text []byte) error {
	line := 0
	for chars := range bytes.Lines(text) {
		if line++; !utf8.Valid(chars) {
			break
		}
	}
	return &EncodingError{line, "the text is not UTF-8", saveAsUTF8 + `, or name its encoding on the first line, as in encoding="windows-1252"`}
}
