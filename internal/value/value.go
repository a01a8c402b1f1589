// Package value holds the fake engine's values: variables as Camunda stores
// them, and the Java objects that expressions and scripts see in their place.
//
// [Value.Java] turns a variable into its Java object, and [Value.Variable]
// turns it back. For primitives both are free. The engine's time zone is UTC.
package value

import (
	"math"
	"time"
	"unsafe"
)

// Kind is the type of a [Value].
type Kind uint8

// The kinds up to Object are Camunda's variable types; their values are
// immutable. The rest exist only while an expression or a script runs.
const (
	Null Kind = iota
	Boolean
	Short
	Integer
	Long
	Double
	String
	Date
	Bytes
	File
	JSON
	XML
	Object

	List       // java.util.List or Set, or an array
	Map        // java.util.Map
	Node       // a Spin JSON node
	DateTime   // org.joda.time.DateTime
	BigInteger // a JSON integer beyond 64 bits, as its digits
	Host       // an object of the engine, such as execution
)

var kindNames = [...]string{
	"Null", "Boolean", "Short", "Integer", "Long", "Double", "String", "Date", "Bytes", "File", "Json", "Xml", "Object",
	"List", "Map", "Node", "DateTime", "BigInteger", "Host",
}

// String returns the name that the REST API gives the type.
func (k Kind) String() string { return kindNames[k] }

// The serialization formats of an Object variable.
const (
	FormatJSON = "application/json"
	FormatJava = "application/x-java-serialized-object"
)

// Value is a variable's value or a Java object. The zero Value is Null.
// Copying one never copies its content. Compare with [Equal], not ==.
type Value struct {
	// Four words in four fields is the most that the compiler keeps in registers.
	_ [0]func() // forbids ==
	tag
	bits int64 // a Boolean, a number, a date's milliseconds, or the length of a text
	ref  any
}

type tag struct {
	kind      Kind
	content   Kind // of a Node: the kind that bits and ref describe; of Bytes: File if read from one
	null      bool
	transient bool
}

// textStart stands for a string without the allocation of putting one in an interface, as in log/slog.
type textStart *byte

func ofBits(kind Kind, bits int64) Value { return Value{tag: tag{kind: kind}, bits: bits} }
func ofRef(kind Kind, ref any) Value     { return Value{tag: tag{kind: kind}, ref: ref} }

func ofText(kind Kind, s string) Value {
	return Value{tag: tag{kind: kind}, bits: int64(len(s)), ref: textStart(unsafe.StringData(s))} //nolint:gosec // only Text reads it
}

type file struct {
	info FileInfo
	text string
}

// FileInfo describes a File variable. An empty MimeType or Encoding is absent.
type FileInfo struct{ Name, MimeType, Encoding string }

// ObjectInfo describes an Object variable.
type ObjectInfo struct{ TypeName, Format string }

// NullOf returns a null that keeps its type.
func NullOf(kind Kind) Value { return Value{tag: tag{kind: kind, null: kind != Null}} }

// OfBoolean returns a Boolean.
func OfBoolean(b bool) Value {
	if b {
		return ofBits(Boolean, 1)
	}
	return ofBits(Boolean, 0)
}

// OfShort returns a Short.
func OfShort(n int16) Value { return ofBits(Short, int64(n)) }

// OfInteger returns an Integer.
func OfInteger(n int32) Value { return ofBits(Integer, int64(n)) }

// OfLong returns a Long.
func OfLong(n int64) Value { return ofBits(Long, n) }

// OfDouble returns a Double.
func OfDouble(f float64) Value { return ofBits(Double, int64(math.Float64bits(f))) }

// OfString returns a String.
func OfString(s string) Value { return ofText(String, s) }

// OfDate returns a Date, cut to milliseconds.
func OfDate(t time.Time) Value { return ofBits(Date, t.UnixMilli()) }

// OfDateTime returns a Joda DateTime, cut to milliseconds.
func OfDateTime(t time.Time) Value { return ofBits(DateTime, t.UnixMilli()) }

// OfBytes returns a Bytes value with the raw (not base64) content.
func OfBytes(content string) Value { return ofText(Bytes, content) }

// OfFile returns a File with the raw (not base64) content.
func OfFile(content string, info FileInfo) Value { return ofRef(File, &file{info, content}) }

// OfJSON returns a Json variable. Like Camunda, it does not read the document.
func OfJSON(document string) Value { return ofRef(JSON, &serialized{text: document}) }

// OfXML returns an Xml variable. Like Camunda, it does not read the document.
func OfXML(document string) Value { return ofRef(XML, &serialized{text: document}) }

// OfObject returns an Object variable from its serialized form, which for
// [FormatJava] is the raw stream (not base64).
func OfObject(content string, info ObjectInfo) Value {
	return ofRef(Object, &serialized{info: info, text: content})
}

// HostObject is an object of the engine that an expression can hold.
type HostObject interface {
	// Class returns the name of its Java class.
	Class() string
}

// OfHost returns a Host. The object must be comparable.
func OfHost(object HostObject) Value { return ofRef(Host, object) }

// Host returns the object of a Host, and nil for anything else.
func (v Value) Host() HostObject {
	if v.kind != Host {
		return nil
	}
	object, _ := v.ref.(HostObject)
	return object
}

// AsNode returns the Spin node that holds v, which must be plain JSON: null, a
// Boolean, a number, a String, or a List or Map of these.
func (v Value) AsNode() Value {
	v.kind, v.content = Node, v.kind
	return v
}

// Content returns the plain JSON in a Node, and anything else as it is.
func (v Value) Content() Value {
	if v.kind == Node {
		v.kind, v.content = v.content, Null
	}
	return v
}

// AsNull returns a null with the kind and the file or object info of v.
func (v Value) AsNull() Value {
	null := NullOf(v.kind).WithTransient(v.transient)
	switch v.kind {
	case File:
		null.ref = &file{info: v.FileInfo()}
	case Object:
		null.ref = &serialized{info: v.ObjectInfo()}
	}
	return null
}

// WithTransient returns v marked as transient, or not.
func (v Value) WithTransient(transient bool) Value {
	v.transient = transient
	return v
}

// Kind returns the type of v, which a typed null keeps.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is Null or a typed null.
func (v Value) IsNull() bool { return v.kind == Null || v.null }

// Transient reports whether v lives for one command only.
func (v Value) Transient() bool { return v.transient }

// IsInteger reports whether the kind is Short, Integer or Long.
func (v Value) IsInteger() bool { return v.kind >= Short && v.kind <= Long }

// IsNumber reports whether the kind is Short, Integer, Long or Double.
func (v Value) IsNumber() bool { return v.kind >= Short && v.kind <= Double }

// Bool returns a Boolean's value.
func (v Value) Bool() bool { return v.bits != 0 }

// Int returns a number as Java's longValue does, or a date's milliseconds.
func (v Value) Int() int64 {
	if v.kind != Double {
		return v.bits
	}
	switch f := v.Float(); {
	case math.IsNaN(f):
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	default:
		return int64(f)
	}
}

// Float returns a number as Java's doubleValue does.
func (v Value) Float() float64 {
	if v.kind == Double {
		return math.Float64frombits(uint64(v.bits))
	}
	return float64(v.bits)
}

// Time returns a Date or a DateTime, in UTC.
func (v Value) Time() time.Time { return time.UnixMilli(v.bits).UTC() }

// Text returns a String, or the raw content of a Bytes, File, Json, Xml or Object variable.
func (v Value) Text() string {
	switch ref := v.ref.(type) {
	case textStart:
		return unsafe.String(ref, v.bits) //nolint:gosec // the two halves of a string, from ofText
	case *serialized:
		return ref.text
	case *file:
		return ref.text
	}
	return ""
}

// FileInfo returns a File's name and type.
func (v Value) FileInfo() FileInfo {
	if f, ok := v.ref.(*file); ok {
		return f.info
	}
	return FileInfo{}
}

// ObjectInfo returns an Object's class and serialization format.
func (v Value) ObjectInfo() ObjectInfo {
	if s, ok := v.ref.(*serialized); ok {
		return s.info
	}
	return ObjectInfo{}
}
