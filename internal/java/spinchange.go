package java

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

func nodeChanges() methods {
	all := methods{
		"propList(String,List)": setMember,
		"deleteProp(String)":    func(c call) (value.Value, error) { return deleteMembers(c, c.args) },
		"deleteProp(List)":      withItems(deleteMembers),

		"append(Object)": func(c call) (value.Value, error) {
			items, _ := c.this.Content().Items()
			return insertAt(c.this, len(items), c.args[0])
		},
		"insertAt(int,Object)": func(c call) (value.Value, error) { return insertAt(c.this, c.int(0), c.args[1]) },
		"removeAt(int)":        func(c call) (value.Value, error) { return removeAt(c, c.int(0)) },
		"remove(Object)":       atItem(slices.IndexFunc, removeAt),
		"removeLast(Object)":   atItem(lastIndex, removeAt),
	}
	for p := range strings.FieldsSeq("String Number int long float boolean Boolean List Map Node") {
		all["prop(String,"+p+")"] = setMember
	}
	return all
}

// toPlain returns an object as the plain JSON that Spin puts into a document.
func toPlain(object value.Value) (value.Value, error) {
	switch kind := object.Kind(); {
	case kind == value.Short:
		return value.OfDouble(object.Float()), nil
	case kind <= value.String || kind == value.Node:
		return object.Content(), nil
	case kind == value.List && object.Collection().IsList():
		items := slices.Clone(object.Collection().Items)
		for i, item := range items {
			var err error
			if items[i], err = toPlain(item); err != nil {
				return void(err)
			}
		}
		return value.OfList(items), nil
	case kind == value.Map:
		plain := value.NewMap(value.LinkedHashMap)
		for _, e := range entriesOf(object) {
			item, err := toPlain(e.Value)
			if err == nil {
				err = plain.Mapping().Put(value.OfString(e.Key.String()), item)
			}
			if err != nil {
				return void(err)
			}
		}
		return plain, nil
	case kind == value.Date || kind == value.DateTime:
		return throw(propertyException, spinCode+"1005 Unable to create node for object of type '%s'", kind)
	}
	return void(value.Unsupported("putting a %s into a JSON node", object.Class()))
}

func setMember(c call) (value.Value, error) {
	object := c.this.Content()
	if object.Kind() != value.Map {
		const jackson = "spinjar.com.fasterxml.jackson.databind.node."
		names := map[value.Kind]string{value.List: "Array", value.String: "Text", value.Integer: "Int"}
		return void(value.BadCast(jackson+cmp.Or(names[object.Kind()], object.Kind().String())+"Node", jackson+"ObjectNode"))
	}
	plain, err := toPlain(c.args[1])
	if err != nil {
		return void(err)
	}
	if c.args[1].IsNumber() && plain.Kind() == value.Double { // Spin keeps only a float's digits
		f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(float32(plain.Float())), 'g', -1, 32), 64)
		plain = value.OfDouble(f)
	}
	return c.this, put(object, c.args[0], plain)
}

func deleteMembers(c call, names []value.Value) (value.Value, error) {
	for _, name := range names {
		if _, found := member(c.this.Content(), name.String()); !found {
			return void(notFound(name.String()))
		}
		c.this.Content().Mapping().Remove(name)
	}
	return c.this, nil
}

// position checks an index into an array node. A negative one counts from the end.
func position(node value.Value, index int) (int, error) {
	items, ok := node.Content().Items()
	switch size := len(items); {
	case !ok:
		return 0, value.Throw(value.SpinException, spinCode+"1010 Unable to modify node of type '%s'. Node is not a list.", node.NodeType())
	case index < -size || index > size:
		return 0, value.Throw(value.IndexOutOfBounds, spinCode+"1012 Index is out of bound! Index: '%d', Size: '%d'", index, size)
	case index < 0:
		return size + index, nil
	default:
		return index, nil
	}
}

func insertAt(node value.Value, index int, object value.Value) (value.Value, error) {
	if object.IsNull() {
		return void(nullParameter("property"))
	}
	index, err := position(node, index)
	if err != nil {
		return void(err)
	}
	plain, err := toPlain(object)
	if err != nil {
		return void(err)
	}
	return node, splice(node.Content(), index, 0, plain)
}

func removeAt(c call, index int) (value.Value, error) {
	index, err := position(c.this, index)
	if err != nil || index == len(c.this.Content().Collection().Items) {
		return c.this, err
	}
	return c.this, splice(c.this.Content(), index, 1)
}
