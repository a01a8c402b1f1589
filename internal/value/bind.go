package value

import (
	"errors"
	"strings"
)

// javaType is the objectTypeName of an Object in JSON, such as java.util.List<java.lang.Long>.
type javaType struct {
	class     string
	arguments []javaType
}

const objectClass = "java.lang.Object"

// built gives the class that Jackson builds for each type that the fake can bind.
var built = map[string]string{
	"java.util.Collection": ArrayList, "java.util.List": ArrayList, ArrayList: ArrayList,
	"java.util.LinkedList": "java.util.LinkedList", "java.util.Set": HashSet, HashSet: HashSet,
	"java.util.Map": LinkedHashMap, LinkedHashMap: LinkedHashMap, HashMap: HashMap, TreeMap: TreeMap,
}

var (
	errUnknownClass = errors.New("unknown class")
	errMismatch     = errors.New("the JSON does not fit the type")
)

// bind returns the object of the named type that Jackson builds from plain JSON.
func bind(plain Value, typeName string) (Value, error) {
	t, rest, err := parseType(typeName, 0)
	if errors.Is(err, errUnknownClass) || err == nil && rest != "" {
		return Value{}, Throw(FormatException, "SPIN/JACKSON-JSON-01007 Cannot construct java type from string '%s'", typeName)
	}
	if err != nil {
		return Value{}, err
	}
	object, err := t.bind(plain)
	if !errors.Is(err, errMismatch) {
		return object, err
	}
	const shown = 10
	text := plain.AsNode().String()
	if Length(text) < shown { // Spin fails while it words its message
		return Value{}, Throw(StringIndex, "begin 0, end %d, length %d", shown, Length(text))
	}
	return Value{}, Throw(SpinException, "SPIN/JACKSON-JSON-01006 Cannot deserialize '%s...' to java type '%s'", Truncate(text, shown), t)
}

// parseType reads one type. The engine has Java's classes and none of the user's.
func parseType(text string, depth int) (t javaType, rest string, err error) {
	end := strings.IndexAny(text+",", "<,>")
	t.class, rest = strings.TrimSpace(text[:end]), text[end:]
	if !strings.HasPrefix(t.class, "java.") && !strings.HasPrefix(t.class, "[") || depth > maxDepth {
		return t, "", errUnknownClass
	}
	if !strings.HasPrefix(rest, "<") {
		return t, rest, nil
	}
	for separator := "<"; strings.HasPrefix(rest, separator); separator = "," {
		var argument javaType
		if argument, rest, err = parseType(rest[1:], depth+1); err != nil {
			return t, "", err
		}
		t.arguments = append(t.arguments, argument)
	}
	rest, closed := strings.CutPrefix(rest, ">")
	if !closed {
		return t, "", errUnknownClass
	}
	return t, rest, nil
}

func (t javaType) argument(i int) javaType {
	if i < len(t.arguments) {
		return t.arguments[i]
	}
	return javaType{class: objectClass}
}

func (t javaType) isMap() bool { return strings.HasSuffix(built[t.class], "Map") }

// String describes t as Jackson does.
func (t javaType) String() string {
	switch {
	case t.isMap():
		return "[map type; class " + t.class + ", " + t.argument(0).String() + " -> " + t.argument(1).String() + "]"
	case built[t.class] != "":
		return "[collection type; class " + t.class + ", contains " + t.argument(0).String() + "]"
	default:
		return "[simple type, class " + t.class + "]"
	}
}

func (t javaType) bind(plain Value) (Value, error) {
	switch {
	case plain.kind == Null || t.class == objectClass:
		return plain, nil
	case t.isMap():
		return t.bindMap(plain)
	case built[t.class] != "":
		return t.bindCollection(plain)
	default:
		return t.bindScalar(plain)
	}
}

func (t javaType) bindMap(plain Value) (Value, error) {
	if plain.kind != Map {
		return Value{}, errMismatch
	}
	if k := t.argument(0).class; k != objectClass && k != classes[String] {
		return Value{}, Unsupported("reading a JSON Object with keys of type %s", k)
	}
	m := NewMap(built[t.class])
	for _, e := range plain.Mapping().entries {
		item, err := t.argument(1).bind(e.Value)
		if err != nil {
			return Value{}, err
		}
		m.Mapping().put(e.Key, item)
	}
	return m, nil
}

func (t javaType) bindCollection(plain Value) (Value, error) {
	items, ok := plain.Items()
	if !ok {
		return Value{}, errMismatch
	}
	bound := make([]Value, len(items))
	for i, item := range items {
		var err error
		if bound[i], err = t.argument(0).bind(item); err != nil {
			return Value{}, err
		}
	}
	if built[t.class] == HashSet {
		return OfHashSet(bound), nil
	}
	return OfCollection(built[t.class], bound), nil
}

func (t javaType) bindScalar(plain Value) (Value, error) {
	switch {
	case t.class == plain.Class():
		return plain, nil
	case t.class == classes[Long] && plain.IsNumber():
		return OfLong(plain.Int()), nil
	case t.class == classes[Double] && plain.IsNumber():
		return OfDouble(plain.Float()), nil
	case t.class == classes[Date] && plain.IsInteger():
		return ofBits(Date, plain.bits), nil
	case strings.HasPrefix(t.class, "java.lang.") && (plain.kind == List || plain.kind == Map):
		return Value{}, errMismatch
	case t.class == classes[String]:
		return OfString(plain.String()), nil
	}
	return Value{}, Unsupported("reading a JSON %s as a %s", strings.ToLower(plain.AsNode().NodeType()), t.class)
}

// typeNameOf returns the objectTypeName that Spin gives an object: a list is named after its first item.
func typeNameOf(v Value) string {
	switch c := v.Collection(); {
	case v.kind == Null:
		return objectClass
	case v.kind == Map:
		return v.Class() + "<" + objectClass + "," + objectClass + ">"
	case c == nil:
		return v.Class()
	case c.IsList() && len(c.Items) > 0:
		return c.Class + "<" + typeNameOf(c.Items[0]) + ">"
	default:
		return c.Class + "<" + objectClass + ">"
	}
}

// MapTo returns the content of a Node as an object of the named type, as Spin's mapTo does.
func (v Value) MapTo(typeName string) (Value, error) { return bind(v.Content().Clone(), typeName) }
