package rest

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
	"github.com/taskrig/taskrig/internal/value"
)

// variables converts an object of typed values. Its first fault is kept for badInput.
func (c *Call) variables(object jackson.Node) (vars core.Vars) {
	for name, node := range object.Members() {
		vars = append(vars, c.variable(name, node))
	}
	return vars
}

func (c *Call) variable(name string, node jackson.Node) core.Var {
	v, err := typedValue(node)
	c.noteFault(err)
	return core.Var{Name: name, Value: v}
}

// ParseValue converts one variable in the API's form, {"type", "value", "valueInfo"}.
func ParseValue(json []byte) (value.Value, error) {
	var doc jackson.Document
	if err := doc.Parse(json); err != nil {
		return value.Value{}, err
	}
	return typedValue(doc.Root())
}

// primitiveClasses are the types that Jackson converts to, with their names in its errors.
var primitiveClasses = map[value.Kind]string{
	value.Null: "javax.lang.model.type.NullType", value.Boolean: "java.lang.Boolean", value.Short: "java.lang.Short",
	value.Integer: "java.lang.Integer", value.Long: "java.lang.Long", value.Double: "java.lang.Double",
	value.String: "java.lang.String", value.Date: "java.util.Date", value.Bytes: "[B",
}

// kindNamed returns the type of a name, in which only the first letter may be in either case.
func kindNamed(name string) (value.Kind, bool) {
	for kind := value.Null; kind <= value.Object; kind++ {
		if known := kind.String(); name[1:] == known[1:] && strings.EqualFold(name[:1], known[:1]) {
			return kind, true
		}
	}
	return 0, false
}

func typedValue(node jackson.Node) (v value.Value, err error) {
	if node.IsNull() {
		return v, errNullVariable
	}
	typeNode, content, info := node.Get("type"), node.Get("value"), node.Get("valueInfo")
	typeName, transient := typeNode.Text(), info.Get("transient")
	if v, err = untypedValue(content); err != nil || typeNode.IsNull() {
		return v.WithTransient(transient.Raw() == "true"), err
	}
	if typeName == "" {
		return v, thrown(serverError, "StringIndexOutOfBoundsException", "begin 0, end 1, length 0")
	}
	badTransient := transient.Exists() && !transient.IsBool()
	switch kind, known := kindNamed(typeName); {
	case strings.EqualFold(typeName[:1], "n") && typeName[1:] == "umber":
		return v, engineError(core.EngineException, "Cannot serialize value of abstract type number")
	case !known:
		return v, thrown(badRequest, restException, "Unsupported value type '%s'", typeName)
	case kind < value.File:
		converted, ok := primitiveValue(kind, v)
		if !ok || badTransient {
			return v, invalid(badRequest, "Cannot convert value '%s' of type '%s' to java type %s", javaText(v), typeName, primitiveClasses[kind])
		}
		v = converted
	case kind == value.File:
		v, err = fileValue(v, info)
	case !v.IsNull() && v.Kind() != value.String:
		return v, invalid(badRequest, "Must provide 'null' or String value for value of SerializableValue type '%s'.", typeName)
	default:
		v = serializedValue(kind, v, info)
	}
	if err == nil && badTransient {
		err = illegalArgument("The property 'transient' should have a value of type 'boolean'.")
	}
	return v.WithTransient(transient.Raw() == "true"), err
}

func illegalArgument(message string) error {
	return thrown(serverError, "IllegalArgumentException", "%s", message)
}

// untypedValue gives a bare JSON value the type that Camunda infers.
func untypedValue(node jackson.Node) (value.Value, error) {
	if node.IsString() {
		return value.OfString(node.Text()), nil
	}
	return value.FromJSON([]byte(node.Raw()))
}

// javaText is what toString gives for the Java object in a variable.
func javaText(v value.Value) string {
	if object, err := v.Java(); err == nil {
		v = object
	}
	return v.String()
}

func isNullText(s string) bool { return jackson.IsNullText(jackson.Trim(s)) }

// primitiveValue converts a value of another type by way of its text.
func primitiveValue(kind value.Kind, v value.Value) (_ value.Value, ok bool) {
	switch {
	case v.IsNull():
		return value.NullOf(kind), true
	case v.Kind() == kind:
		return v, true
	case kind == value.String:
		return value.OfString(javaText(v)), true
	case kind == value.Bytes:
		data, ok := jackson.ParseBase64(javaText(v))
		return value.OfBytes(string(data)), ok
	}
	text := jackson.Trim(javaText(v))
	switch {
	case kind == value.Null:
		return v, false
	case jackson.IsNullText(text):
		return value.NullOf(kind), true
	case kind == value.Boolean:
		b, ok := jackson.ParseBool(text)
		return value.OfBoolean(b), ok
	case kind == value.Double:
		f, ok := jackson.ParseDouble(text)
		return value.OfDouble(f), ok
	case kind == value.Date:
		t, ok := jackson.ParseDate(text)
		return value.OfDate(t), ok
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch kind {
	case value.Short:
		v = value.OfShort(int16(n))
	case value.Integer:
		v = value.OfInteger(int32(n))
	default:
		v = value.OfLong(n)
	}
	return v, err == nil && v.Int() == n
}

var errNoFilename = illegalArgument("Cannot create file without filename! Please set a name into ValueInfo with key filename")

func fileValue(content value.Value, info jackson.Node) (value.Value, error) {
	name, mimeType, encoding := info.Get("filename"), info.Get("mimeType"), info.Get("encoding")
	switch {
	case info.IsNull():
		return content, illegalArgument("Cannot create file without valueInfo.")
	case name.IsNull():
		return content, errNoFilename
	case content.Kind() != value.String:
		return content, illegalArgument("Provided value is not of File, InputStream or byte[] type.")
	case mimeType.Exists() && mimeType.IsNull():
		return content, illegalArgument("The provided mime type is null. Set a non-null value info property with key 'filename'")
	case encoding.Exists() && encoding.IsNull():
		return content, illegalArgument("The provided encoding is null. Set a non-null value info property with key 'encoding'")
	}
	return value.OfFile(lenientBase64(content.Text()), value.FileInfo{Name: name.Text(), MimeType: mimeType.Text(), Encoding: encoding.Text()}), nil
}

// lenientBase64 decodes as Commons Codec does: in either alphabet, past anything else, up to the padding.
func lenientBase64(text string) string {
	text, _, _ = strings.Cut(text, "=")
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '-':
			return '+'
		case r == '_':
			return '/'
		case r == '+', '/' <= r && r <= '9', 'A' <= r && r <= 'Z', 'a' <= r && r <= 'z':
			return r
		}
		return -1
	}, text)
	data, _ := base64.RawStdEncoding.DecodeString(text) // fails only on a last letter that is too little for a byte
	return string(data)
}

func serializedValue(kind value.Kind, content value.Value, info jackson.Node) (v value.Value) {
	switch text := content.Text(); kind {
	case value.JSON:
		v = value.OfJSON(text)
	case value.XML:
		v = value.OfXML(text)
	default:
		object := value.ObjectInfo{TypeName: info.Get("objectTypeName").Text(), Format: info.Get("serializationDataFormat").Text()}
		if object.Format == value.FormatJava {
			text = lenientBase64(text)
		}
		v = value.OfObject(text, object)
	}
	if content.IsNull() {
		return v.AsNull()
	}
	return v
}
