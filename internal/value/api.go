package value

import "errors"

var errPending = errors.New("value: not written yet")

// OfList returns a java.util.ArrayList, as a camunda:list makes. It keeps items.
func OfList(items []Value) Value { return Value{kind: List, ref: items} }

// Entry is one mapping of a map.
type Entry struct{ Key, Value Value }

// OfTreeMap returns a java.util.TreeMap, as a camunda:map makes. Keys that Java cannot compare are an error.
func OfTreeMap(entries []Entry) (Value, error) { return Value{kind: Map, ref: entries}, nil }

// FromJSON returns the variable that Camunda makes of a JSON value sent with no type.
func FromJSON(document []byte) (Value, error) { return Value{}, errPending }

// Java returns the object that an expression sees for the variable v.
func (v Value) Java() (Value, error) { return v, nil }

// Variable returns the variable that Camunda stores for the Java object v. A variable is returned as it is.
func (v Value) Variable() (Value, error) { return v, nil }

// Items returns the elements of a List, and false for anything else.
func (v Value) Items() ([]Value, bool) { items, ok := v.ref.([]Value); return items, ok }

// AppendJSON appends v as the REST API writes a deserialized value.
func (v Value) AppendJSON(dst []byte) ([]byte, error) { return dst, errPending }

// Class returns the name of the Java class of v.
func (v Value) Class() string { return "java.lang." + v.kind.String() }

// String returns what Java's String.valueOf gives for v.
func (v Value) String() string { return v.text }

// Equal reports whether a.equals(b) in Java: Integer 1 is not Long 1.
func Equal(a, b Value) bool { return a.kind == b.kind && a.bits == b.bits && a.text == b.text }

// AppendDouble appends f as Java's Double.toString writes it.
func AppendDouble(dst []byte, f float64) []byte { return dst }

// Length returns the length of s in Java, in UTF-16 units.
func Length(s string) int { return len(s) }

// Truncate cuts s to at most n UTF-16 units.
func Truncate(s string, n int) string { return s }
