package value

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// FromJSON returns the variable that Camunda makes of a JSON value sent with no type.
func FromJSON(document []byte) (Value, error) {
	v, err := parseJSON(string(document))
	if err != nil {
		return Value{}, err
	}
	return v.Variable()
}

// ParseNode reads the first JSON value in document, as Spin does.
func ParseNode(document string) (Value, error) {
	v, err := parseJSON(document)
	if err != nil {
		return Value{}, Throw(FormatException, "SPIN/JACKSON-JSON-01001 Unable to parse input into json node")
	}
	return v.AsNode(), nil
}

// parseJSON makes the objects that Jackson does: ArrayList, LinkedHashMap, and the narrowest integer.
func parseJSON(document string) (Value, error) {
	r := jsonReader{decoder: jsontext.NewDecoder(strings.NewReader(document),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	v, err := r.value()
	// Jackson ignores what follows the first value, unless that runs on from a number or a word.
	next, size := utf8.DecodeRuneInString(document[r.decoder.InputOffset():])
	if err == nil && size > 0 && (v.IsNumber() && !strings.ContainsRune(" \t\r\n", next) ||
		v.kind <= Boolean && (unicode.IsLetter(next) || unicode.IsDigit(next) || next == '_')) {
		return Value{}, fmt.Errorf("unexpected %q in JSON", next)
	}
	return v, err
}

type jsonReader struct {
	decoder *jsontext.Decoder
	names   map[string]string
	// The unfinished arrays and objects share these, so that each is allocated once, at its size.
	items   []Value
	entries []Entry
}

func (r *jsonReader) value() (Value, error) {
	token, err := r.decoder.ReadToken()
	switch {
	case err != nil:
		return Value{}, err
	case r.decoder.StackDepth() > maxDepth:
		return Value{}, fmt.Errorf("JSON nests more than %d deep", maxDepth)
	}
	switch token.Kind() {
	case 'n':
		return Value{}, nil
	case 't', 'f':
		return OfBoolean(token.Bool()), nil
	case '"':
		text := token.String()
		if len(text) == 1 { // Go shares the memory of these, which javaser would take for one object
			text = strings.Clone(text)
		}
		return OfString(text), nil
	case '0':
		return parseNumber(token.String()), nil
	case '[':
		return r.array()
	case '{':
		return r.object()
	}
	return Value{}, errors.New("JSON has no value")
}

func parseNumber(text string) Value {
	if strings.ContainsAny(text, ".eE") {
		f, _ := strconv.ParseFloat(text, 64) // out of range is infinite, as in Java
		return OfDouble(f)
	}
	switch n, err := strconv.ParseInt(text, 10, 64); {
	case err != nil:
		return ofText(BigInteger, text)
	case n == int64(int32(n)):
		return OfInteger(int32(n))
	default:
		return OfLong(n)
	}
}

func (r *jsonReader) array() (Value, error) {
	start := len(r.items)
	for r.decoder.PeekKind() != ']' {
		item, err := r.value()
		if err != nil {
			return Value{}, err
		}
		r.items = append(r.items, item)
	}
	list := OfList(append([]Value(nil), r.items[start:]...))
	r.items = r.items[:start]
	_, err := r.decoder.ReadToken()
	return list, err
}

func (r *jsonReader) object() (Value, error) {
	start := len(r.entries)
	for r.decoder.PeekKind() != '}' {
		name, err := r.name()
		if err != nil {
			return Value{}, err
		}
		item, err := r.value()
		if err != nil {
			return Value{}, err
		}
		r.entries = append(r.entries, Entry{OfString(name), item})
	}
	m := &Mapping{class: LinkedHashMap, entries: make([]Entry, 0, len(r.entries)-start)}
	for _, e := range r.entries[start:] {
		m.put(e.Key, e.Value)
	}
	r.entries = r.entries[:start]
	_, err := r.decoder.ReadToken()
	return ofRef(Map, m), err
}

// name reads a member's name. Equal names are one string, as in Jackson.
func (r *jsonReader) name() (string, error) {
	quoted, err := r.decoder.ReadValue()
	if name, ok := r.names[string(quoted)]; ok || err != nil {
		return name, err
	}
	if r.names == nil {
		r.names = map[string]string{}
	}
	name, _ := jsontext.AppendUnquote(nil, quoted) // bad UTF-8 is replaced
	r.names[string(quoted)] = string(name)
	return r.names[string(quoted)], nil
}

// AppendJSON appends v as the REST API writes a deserialized value. For Json
// and Xml that is the properties of the Spin object, without its content.
func (v Value) AppendJSON(dst []byte) ([]byte, error) {
	object, err := v.Java()
	if err != nil {
		return dst, err
	}
	if _, found := object.find(func(v Value) bool { return v.kind == DateTime }); found {
		return dst, ErrUnwritable
	}
	return appendJSON(dst, object, restStyle), nil
}

// ErrUnwritable is the error for a Joda DateTime, which the REST API's Jackson has no module for.
var ErrUnwritable = errors.New("the object cannot be written as JSON")

// ToNode returns the Spin node that Jackson maps the Java object v to.
func (v Value) ToNode() (Value, error) {
	if err := v.checkPlain(); err != nil {
		return Value{}, err
	}
	return ParseNode(string(appendJSON(nil, v, spinStyle)))
}

// checkPlain refuses an object that Jackson would write as a bean, in an order that varies.
func (v Value) checkPlain() error {
	if part, found := v.find(func(v Value) bool { return v.kind >= Node && v.kind != BigInteger || v.kind == XML }); found {
		return Unsupported("mapping a %s to JSON", part.Class())
	}
	return nil
}

// jsonStyle tells Camunda's two JSON writers apart.
type jsonStyle bool

const (
	spinStyle jsonStyle = false
	restStyle jsonStyle = true
)

func appendJSON(dst []byte, v Value, style jsonStyle) []byte {
	switch v.kind {
	case String:
		return appendQuoted(dst, v.Text())
	case Bytes:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Text())), '"')
	case Double:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return appendQuoted(dst, v.String())
		}
	case Date:
		if style == spinStyle {
			return strconv.AppendInt(dst, v.bits, 10)
		}
		return v.Time().AppendFormat(dst, `"2006-01-02T15:04:05.000-0700"`)
	case XML:
		return append(dst, `{"dataFormatName":"application/xml"}`...)
	case Node:
		return appendNodeFlags(dst, v.NodeType())
	case List:
		return appendJoined(dst, "[]", ",", v.Collection().Items, func(dst []byte, item Value) []byte {
			return appendJSON(dst, item, style)
		})
	case Map:
		return appendJoined(dst, "{}", ",", v.Mapping().Entries(), func(dst []byte, e Entry) []byte {
			return appendJSON(append(appendQuoted(dst, e.Key.String()), ':'), e.Value, style)
		})
	}
	return v.AppendString(dst)
}

// appendQuoted escapes as Jackson does, with capital hexadecimal digits.
func appendQuoted(dst []byte, s string) []byte {
	const named, names = "\"\\\b\f\n\r\t", `"\bfnrt`
	dst = append(dst, '"')
	for i := range len(s) {
		if c := s[i]; c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if n := strings.IndexByte(named, c); n >= 0 {
			dst = append(dst, '\\', names[n])
		} else {
			dst = fmt.Appendf(dst, `\u%04X`, c)
		}
	}
	return append(dst, '"')
}

// NodeType returns Jackson's name for the type of a Node, such as OBJECT.
func (v Value) NodeType() string {
	switch v.content {
	case Null:
		return "NULL"
	case Boolean:
		return "BOOLEAN"
	case String:
		return "STRING"
	case List:
		return "ARRAY"
	case Map:
		return "OBJECT"
	default:
		return "NUMBER"
	}
}

func appendNodeFlags(dst []byte, t string) []byte {
	return fmt.Appendf(dst,
		`{"boolean":%t,"object":%t,"nodeType":%q,"array":%t,"null":%t,"number":%t,"dataFormatName":"application/json","string":%t,"value":%t}`,
		t == "BOOLEAN", t == "OBJECT", t, t == "ARRAY", t == "NULL", t == "NUMBER", t == "STRING", t != "OBJECT" && t != "ARRAY")
}
