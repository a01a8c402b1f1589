package javascript

import (
	"math"
	"reflect"
	"strings"

	"github.com/dop251/goja"

	"github.com/taskrig/taskrig/internal/value"
)

func (r *run) toScript(v value.Value) goja.Value {
	switch v.Kind() {
	case value.Null:
		return goja.Null()
	case value.Boolean:
		return r.vm.ToValue(v.Bool())
	case value.Short, value.Integer, value.Long:
		if v.Int() != int64(int32(v.Int())) {
			r.longs[v.Float()] = v.Int()
		}
		return r.vm.ToValue(v.Int())
	case value.Double:
		return r.vm.ToValue(v.Float())
	case value.String:
		return r.vm.ToValue(v.Text())
	}
	if o, ok := v.Host().(opaque); ok {
		return o.own
	}
	return r.wrap(v)
}

// exported returns the Go object behind v, if it is a T.
func exported[T any](v goja.Value) (T, bool) {
	var object T
	if v == nil || v.ExportType() != reflect.TypeFor[T]() {
		return object, false
	}
	object, ok := v.Export().(T)
	return object, ok
}

// toJava returns what GraalJS hands to Java.
func (r *run) toJava(v goja.Value) value.Value {
	if v == nil { // a member that a getter has just deleted
		return value.Value{}
	}
	if o, ok := exported[*object](v); ok {
		return o.Value
	}
	if a, ok := exported[*array](v); ok {
		return a.Value
	}
	if _, ok := v.(*goja.Object); ok {
		return value.OfHost(opaque{v})
	}
	switch plain := v.Export().(type) {
	case nil:
		return value.Value{}
	case bool:
		return value.OfBoolean(plain)
	case string:
		return value.OfString(plain)
	case int64, float64:
		return r.number(v.ToFloat())
	default:
		return value.OfHost(opaque{v})
	}
}

func (r *run) number(f float64) value.Value {
	if f != math.Trunc(f) || f == 0 && math.Signbit(f) {
		return value.OfDouble(f)
	}
	if long, ok := r.longs[f]; ok {
		return value.OfLong(long)
	}
	if f < math.MinInt32 || f > math.MaxInt32 {
		return value.OfDouble(f)
	}
	return value.OfInteger(int32(f))
}

// opaque is a script's own array, object or function, as Java sees it.
type opaque struct{ own goja.Value }

func (opaque) Class() string { return "com.oracle.truffle.polyglot.PolyglotMap" }

func isOpaque(v value.Value) bool {
	_, ok := v.Host().(opaque)
	return ok
}

// toArgument is toJava, except that a method that reads a Map or a List sees into a script's own.
func (r *run) toArgument(this value.Value, method string, v goja.Value) value.Value {
	o, ok := v.(*goja.Object)
	switch converted := r.toJava(v); {
	case !isOpaque(converted) || !ok:
		return converted
	case method == "propList" && o.ClassName() == "Array":
		var items []value.Value
		for _, index := range o.Keys() {
			items = append(items, r.toMap(o.Get(index), 0))
		}
		return value.OfList(items)
	case method == "prop" && o.ClassName() == "Array":
		panic(r.vm.NewTypeError("%s", cannotInvoke(this.Class(), method, "Multiple applicable overloads found for method name prop")))
	case this.Kind() == value.Node:
		return r.toMap(v, 0)
	case method == "putAll" || strings.HasPrefix(method, "setVariables"):
		return r.members(o, r.toJava)
	default:
		return converted
	}
}

// toMap converts deeply. To Java an array is a Map too, and an empty one.
func (r *run) toMap(v goja.Value, depth int) value.Value {
	const maxDepth = 32
	o, ok := v.(*goja.Object)
	switch converted := r.toJava(v); {
	case !isOpaque(converted) || !ok:
		return converted
	case o.ClassName() == "Array":
		return value.NewMap(value.LinkedHashMap)
	case depth > maxDepth:
		r.abort(value.Unsupported("handing Java an object that nests more than %d deep", maxDepth))
	}
	return r.members(o, func(member goja.Value) value.Value { return r.toMap(member, depth+1) })
}

func (r *run) members(o *goja.Object, convert func(goja.Value) value.Value) value.Value {
	m := value.NewMap(value.LinkedHashMap)
	for _, name := range o.Keys() {
		_ = m.Mapping().Put(value.OfString(name), convert(o.Get(name))) // only a TreeMap fails
	}
	return m
}
