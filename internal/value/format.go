package value

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"
)

// NodeClass is the class of a Spin JSON node.
const NodeClass = "org.camunda.spin.impl.json.jackson.JacksonJsonNode"

var classes = [...]string{
	Null: "null", Boolean: "java.lang.Boolean", Short: "java.lang.Short", Integer: "java.lang.Integer",
	Long: "java.lang.Long", Double: "java.lang.Double", String: "java.lang.String", Date: "java.util.Date",
	Bytes: "[B", File: "java.io.ByteArrayInputStream", JSON: NodeClass, Node: NodeClass,
	XML: "org.camunda.spin.impl.xml.dom.DomXmlElement", DateTime: "org.joda.time.DateTime", BigInteger: "java.math.BigInteger",
}

// Class returns the name of the Java class of v.
func (v Value) Class() string {
	switch v.kind {
	case Bytes:
		return classes[cmp.Or(v.content, Bytes)]
	case Object:
		return v.ObjectInfo().TypeName
	case List:
		return v.Collection().Class
	case Map:
		return v.Mapping().class
	case Host:
		return v.Host().Class()
	default:
		return classes[v.kind]
	}
}

// String returns what Java's String.valueOf gives for v. Where that ends in an
// identity hash, as for an array, the hash is 0.
func (v Value) String() string {
	if v.kind == String && !v.null {
		return v.Text()
	}
	return string(v.AppendString(nil))
}

// AppendString appends [Value.String] to dst.
func (v Value) AppendString(dst []byte) []byte {
	if v.IsNull() {
		return append(dst, "null"...)
	}
	switch v.kind {
	case Boolean:
		return strconv.AppendBool(dst, v.Bool())
	case Short, Integer, Long:
		return strconv.AppendInt(dst, v.bits, 10)
	case Double:
		return appendDouble(dst, v.Float())
	case Date:
		return strconv.AppendInt(v.Time().AppendFormat(dst, "Mon Jan 02 15:04:05 UTC "), int64(v.Time().Year()), 10)
	case DateTime:
		return v.Time().AppendFormat(dst, "2006-01-02T15:04:05.000Z")
	case String, BigInteger, XML:
		return append(dst, v.Text()...)
	case JSON, Object:
		if object, err := v.Java(); err == nil {
			return object.AppendString(dst)
		}
		return append(dst, v.Text()...)
	case Node:
		return appendJSON(dst, v.Content(), spinStyle)
	case Map:
		return appendJoined(dst, "{}", ", ", v.Mapping().Entries(), func(dst []byte, e Entry) []byte {
			return e.Value.AppendString(append(e.Key.AppendString(dst), '='))
		})
	}
	if items, ok := v.Items(); ok {
		return appendJoined(dst, "[]", ", ", items, func(dst []byte, item Value) []byte { return item.AppendString(dst) })
	}
	if named, ok := v.ref.(fmt.Stringer); ok {
		return append(dst, named.String()...)
	}
	return append(append(dst, v.Class()...), "@0"...)
}

func appendJoined[T any](dst []byte, brackets, separator string, items []T, appendItem func([]byte, T) []byte) []byte {
	dst = append(dst, brackets[0])
	for i, item := range items {
		if i > 0 {
			dst = append(dst, separator...)
		}
		dst = appendItem(dst, item)
	}
	return append(dst, brackets[1])
}

// appendDouble appends f as Java's Double.toString writes it.
func appendDouble(dst []byte, f float64) []byte {
	switch magnitude := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case magnitude == 0 || magnitude >= 1e-3 && magnitude < 1e7:
		if dst = strconv.AppendFloat(dst, f, 'f', -1, 64); f == math.Trunc(f) {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	var buffer [32]byte
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], f, 'e', precision(f), 64), []byte("e"))
	if bytes.IndexByte(mantissa, '.') >= 0 {
		mantissa = bytes.TrimSuffix(bytes.TrimRight(mantissa, "0"), []byte("."))
	}
	if dst = append(dst, mantissa...); bytes.IndexByte(mantissa, '.') < 0 {
		dst = append(dst, ".0"...)
	}
	power, _ := strconv.Atoi(string(exponent))
	return strconv.AppendInt(append(dst, 'E'), int64(power), 10)
}

// precision returns the digits after the point that Java 17 writes, or -1 for
// the fewest. An integer that fits a long keeps more digits than it needs.
func precision(f float64) int {
	magnitude := math.Abs(f)
	switch {
	case magnitude == math.SmallestNonzeroFloat64:
		return 1
	case magnitude < 1<<53 || magnitude >= 1<<63:
		return -1
	}
	dropped := int(float64(max(0, math.Ilogb(magnitude)-54)) * math.Ln2 / math.Ln10)
	return len(strconv.FormatInt(int64(magnitude), 10)) - 1 - dropped
}
