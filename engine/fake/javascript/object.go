package javascript

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/value"
)

// object is a Java object in a script. It has methods but no bean properties; a Map also has its keys.
type object struct {
	value.Value
	run *run
}

// array is a Java collection or array in a script.
type array struct{ object }

func (r *run) wrap(v value.Value) goja.Value {
	members := r.vm.NewDynamicObject(&object{v, r})
	if v.Kind() != value.List && v.Kind() != value.Bytes {
		return members
	}
	// An array finds its methods in its prototype, which has none of JavaScript's but the iterator.
	iterable, list := r.vm.NewObject(), r.vm.NewDynamicArray(&array{object{v, r}})
	r.check(errors.Join(
		iterable.SetSymbol(goja.SymIterator, list.GetSymbol(goja.SymIterator)),
		members.SetPrototype(iterable),
		list.SetPrototype(members),
	))
	return list
}

func (o *object) Get(name string) goja.Value {
	r := o.run
	switch {
	case name == "forEach" && (o.Kind() == value.List || o.Kind() == value.Map):
		return r.vm.ToValue(o.forEach)
	case java.HasMethod(o.Value, name):
		return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			args := make([]value.Value, len(call.Arguments))
			for i, arg := range call.Arguments {
				args[i] = r.toArgument(o.Value, name, arg)
			}
			return o.call(name, args...)
		})
	case o.Has(name):
		return o.call("get", value.OfString(name))
	case name == "valueOf" && o.Kind() == value.Date:
		return r.vm.ToValue(o.Int)
	case name == "toJSON" && o.Kind() == value.Map: // JSON.stringify sees no entries
		return r.vm.ToValue(r.vm.NewObject)
	case o.Kind() == value.XML || o.Kind() == value.Host && !java.IsKnown(o.Value):
		if name != "valueOf" && name != "toJSON" {
			r.abort(value.Unsupported("the member %s of a %s", name, o.Class()))
		}
	}
	r.lastMiss.class, r.lastMiss.name = o.Class(), name
	return nil
}

func (o *object) call(name string, args ...value.Value) goja.Value {
	result, err := o.run.Call(o.Value, name, args)
	if errors.Is(err, java.ErrUnknownMethod) {
		panic(o.run.vm.NewTypeError("%s", cannotInvoke(o.Class(), name, "no applicable overload found")))
	}
	o.run.check(err)
	return o.run.toScript(result)
}

func cannotInvoke(class, method, reason string) string {
	return fmt.Sprintf("invokeMember (%s) on %s failed due to: %s", method, class, reason)
}

func (o *object) forEach(visit func(...goja.Value)) {
	if visit == nil {
		o.run.check(value.Throw(value.NullPointer, ""))
	}
	if o.Kind() == value.Map {
		for _, e := range o.Mapping().Entries() {
			visit(o.run.toScript(e.Key), o.run.toScript(e.Value))
		}
		return
	}
	for _, item := range o.Collection().Items {
		visit(o.run.toScript(item))
	}
}

func (o *object) Has(name string) bool {
	if o.Kind() != value.Map {
		return false
	}
	_, found, _ := o.Mapping().Get(value.OfString(name))
	return found
}

func (o *object) Set(name string, v goja.Value) bool {
	return o.Kind() == value.Map && o.call("put", value.OfString(name), o.run.toJava(v)) != nil
}

func (o *object) Delete(name string) bool {
	return o.Kind() == value.Map && o.call("remove", value.OfString(name)) != nil
}

func (o *object) Keys() (keys []string) {
	if o.Kind() == value.Map {
		for _, key := range o.Mapping().Keys() {
			keys = append(keys, key.String())
		}
	}
	return keys
}

func (a *array) Len() int {
	if a.Kind() == value.Bytes {
		return len(a.Text())
	}
	return len(a.Collection().Items)
}

func (a *array) Get(i int) goja.Value {
	switch {
	case i < 0 || i >= a.Len():
		return nil
	case a.Kind() == value.Bytes:
		return a.run.vm.ToValue(int8(a.Text()[i]))
	default:
		return a.run.toScript(a.Collection().Items[i])
	}
}

func (a *array) Set(i int, v goja.Value) bool {
	if i == a.Len() {
		return a.call("add", a.run.toJava(v)) != nil
	}
	return a.call("set", value.OfInteger(int32(i)), a.run.toJava(v)) != nil
}

func (*array) SetLen(int) bool { return false }
