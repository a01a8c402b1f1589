package java

import (
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

const (
	propertyException = "org.camunda.spin.json.SpinJsonPropertyException"
	spinCode          = "SPIN/JACKSON-JSON-0"
)

// S is Spin's function of that name: it reads a document, or passes a node on.
func S(input value.Value) (value.Value, error) {
	switch input.Kind() {
	case value.Null, value.Node, value.XML:
		return JSON(input)
	case value.String:
	default:
		return thrown(throw(value.IllegalArgument, "SPIN-01001 Unsupported input of type '%s'", input.Class()))
	}
	switch start := strings.TrimLeft(value.Truncate(input.Text(), 256), " \t\n\v\f\r"); {
	case strings.HasPrefix(start, "{"), strings.HasPrefix(start, "["):
		return JSON(input)
	case strings.HasPrefix(start, "<"):
		return XML(input)
	}
	return thrown(throw("org.camunda.spin.spi.SpinDataFormatException", "SPIN-01004 No matching data format detected"))
}

// JSON is Spin's function of that name: it reads a document, or maps an object.
func JSON(input value.Value) (value.Value, error) {
	switch input.Kind() {
	case value.Null:
		return thrown(void(nullParameter("parameter")))
	case value.Node, value.XML:
		return input, nil
	case value.String:
		return thrown(value.ParseNode(input.Text()))
	default:
		return thrown(input.ToNode())
	}
}

// XML is Spin's function of that name. The fake can store and print its result, but has none of its methods.
func XML(input value.Value) (value.Value, error) {
	switch input.Kind() {
	case value.Null, value.Node, value.XML:
		return JSON(input)
	case value.String:
		return thrown(value.ParseXML(input.Text()))
	default:
		return void(value.Unsupported("mapping a %s to XML", input.Class()))
	}
}

func nullParameter(name string) error {
	return value.Throw(value.IllegalArgument, "UTILS-02001 Parameter '%s' is null", name)
}

func wrongType(want string, node value.Value) (value.Value, error) {
	return throw(value.FormatException, spinCode+"1002 Expected '%s', got '%s'", want, node.NodeType())
}

func notFound(name string) error {
	return value.Throw(propertyException, spinCode+"1004 Unable to find '%s'", name)
}

// unwrap returns a method that gives the content of a node of one type.
func unwrap(nodeType, want string) body {
	return func(c call) (value.Value, error) {
		if c.this.NodeType() != nodeType {
			return wrongType(want, c.this)
		}
		return c.this.Content(), nil
	}
}

// member returns a member of plain JSON. Anything but an object has none.
func member(plain value.Value, name string) (value.Value, bool) {
	if plain.Kind() != value.Map {
		return value.Value{}, false
	}
	v, found, _ := plain.Mapping().Get(value.OfString(name)) // only a TreeMap fails
	return v, found
}

func nodeMethods() methods {
	is := func(nodeType string) body {
		return func(c call) (value.Value, error) { return boolean(c.this.NodeType() == nodeType) }
	}
	return methods{
		"isObject()": is("OBJECT"), "isArray()": is("ARRAY"), "isString()": is("STRING"),
		"isNumber()": is("NUMBER"), "isBoolean()": is("BOOLEAN"), "isNull()": is("NULL"),
		"isValue()":           func(c call) (value.Value, error) { return boolean(!isContainer(c.this)) },
		"getDataFormatName()": func(call) (value.Value, error) { return text(value.FormatJSON) },

		"stringValue()": unwrap("STRING", "String"),
		"numberValue()": unwrap("NUMBER", "Number"),
		"boolValue()":   unwrap("BOOLEAN", "Boolean"),
		"value()": func(c call) (value.Value, error) {
			if isContainer(c.this) {
				return wrongType("String/Number/Boolean/Null", c.this)
			}
			return c.this.Content(), nil
		},

		"hasProp(String)": func(c call) (value.Value, error) {
			_, found := member(c.this.Content(), c.text(0))
			return boolean(found)
		},
		"prop(String)": func(c call) (value.Value, error) {
			v, found := member(c.this.Content(), c.text(0))
			if !found {
				return void(notFound(c.text(0)))
			}
			return v.AsNode(), nil
		},
		"elements()": elements,
		"fieldNames()": func(c call) (value.Value, error) {
			switch c.this.NodeType() {
			case "OBJECT":
				return value.OfList(c.this.Content().Mapping().Keys()), nil
			case "ARRAY":
				return value.OfList(nil), nil
			}
			return wrongType("Array/Object", c.this)
		},

		"contains(Object)": func(c call) (value.Value, error) {
			i, _, err := search(c.this, c.args[0], slices.IndexFunc)
			return value.OfBoolean(i >= 0), err
		},
		"indexOf(Object)":     atItem(slices.IndexFunc, func(_ call, i int) (value.Value, error) { return integer(i) }),
		"lastIndexOf(Object)": atItem(lastIndex, func(_ call, i int) (value.Value, error) { return integer(i) }),

		"jsonPath(String)": newQuery,
		"mapTo(String)":    func(c call) (value.Value, error) { return c.this.MapTo(c.text(0)) },
	}
}

func elements(c call) (value.Value, error) {
	array := c.this.Content().Collection()
	if array == nil {
		return wrongType("SpinList", c.this)
	}
	return value.OfCollection("org.camunda.spin.impl.SpinListImpl", array.Nodes(!c.Mutable)), nil
}

type finder func([]value.Value, func(value.Value) bool) int

// search looks for an object in an array node, and also returns it as plain JSON.
func search(node, object value.Value, find finder) (int, value.Value, error) {
	if object.IsNull() {
		return 0, object, nullParameter("searchObject")
	}
	plain, err := toPlain(object)
	if err != nil {
		return 0, plain, err
	}
	items, ok := node.Content().Items()
	if !ok {
		return 0, plain, value.Throw(value.SpinException, spinCode+"1011 Unable to get index from '%s'. Node is not a list.", node.NodeType())
	}
	return find(items, func(item value.Value) bool { return value.Equal(item, plain) }), plain, nil
}

// atItem gives a method the index of its first argument, which must be in the array.
func atItem(find finder, b func(c call, index int) (value.Value, error)) body {
	return func(c call) (value.Value, error) {
		i, plain, err := search(c.this, c.args[0], find)
		switch {
		case err != nil:
			return void(err)
		case i >= 0:
			return b(c, i)
		case isContainer(plain):
			return void(notFound(""))
		default:
			return void(notFound(plain.String()))
		}
	}
}
