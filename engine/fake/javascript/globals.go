package javascript

import (
	"strings"
	"time"
	"unicode"

	"github.com/dop251/goja"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/script"
	"github.com/taskrig/taskrig/internal/value"
)

func (r *run) defineGlobals() {
	for _, name := range [...]string{"java", "javax", "org", "com", "Java", "console"} {
		r.check(r.vm.Set(name, r.vm.NewDynamicObject(&namespace{run: r, name: name})))
	}
	r.check(r.vm.Set("Packages", r.vm.NewDynamicObject(&namespace{run: r})))
	r.check(r.vm.Set("print", discard))
	r.check(r.vm.Set("S", r.spin(java.S)))
}

func discard(goja.FunctionCall) goja.Value { return goja.Undefined() }

// namespace is a Java package, a class with static members, or one of GraalJS's own objects.
type namespace struct {
	readOnly
	run  *run
	name string
}

func (n *namespace) Get(member string) goja.Value {
	return n.run.resolve(strings.TrimPrefix(n.name+"."+member, "."))
}

const spinClass = "org.camunda.spin.Spin"

// resolve returns what a dotted name stands for.
func (r *run) resolve(name string) goja.Value {
	if constructor := r.constructor(name); constructor != nil {
		return r.vm.ToValue(constructor)
	}
	switch name {
	case "Java.type":
		return r.vm.ToValue(r.resolve)
	case "Java.from":
		return r.vm.ToValue(func(list goja.Value) *goja.Object {
			var items []any
			r.vm.ForOf(list, func(item goja.Value) bool { items = append(items, item); return true })
			return r.vm.NewArray(items...)
		})
	case spinClass + ".S":
		return r.vm.ToValue(r.spin(java.S))
	case spinClass + ".JSON":
		return r.vm.ToValue(r.spin(java.JSON))
	case "console.log", "console.info", "console.debug", "console.warn", "console.error",
		"java.lang.System.out.println", "java.lang.System.out.print", "java.lang.System.err.println":
		return r.vm.ToValue(discard)
	case spinClass, "java.lang.System", "java.lang.System.out", "java.lang.System.err":
	default:
		if strings.ContainsFunc(name, unicode.IsUpper) { // a package's name has no capital
			r.abort(value.Unsupported("%s", name))
		}
	}
	return r.vm.NewDynamicObject(&namespace{run: r, name: name})
}

func (r *run) spin(function func(value.Value) (value.Value, error)) func(goja.FunctionCall) goja.Value {
	return func(call goja.FunctionCall) goja.Value {
		read, input := function, r.toJava(call.Argument(0))
		if format := call.Argument(1); !goja.IsUndefined(format) {
			if read, input = java.JSON, r.toMap(call.Argument(0), 0); format.String() != value.FormatJSON {
				r.abort(value.Unsupported("the Spin format %s", format))
			}
		}
		node, err := read(input)
		r.check(err)
		return r.toScript(node)
	}
}

// constructor returns the constructor of a class, or nil if the fake has none.
func (r *run) constructor(class string) func(goja.ConstructorCall) *goja.Object {
	var construct func(args []value.Value) goja.Value
	switch class {
	case value.ArrayList:
		construct = func(args []value.Value) goja.Value { return r.filled(value.OfList(nil), "addAll", args) }
	case value.HashMap, value.LinkedHashMap, value.TreeMap:
		construct = func(args []value.Value) goja.Value { return r.filled(value.NewMap(class), "putAll", args) }
	case "java.util.Date":
		construct = r.newDate
	case "java.lang.Exception", "java.lang.RuntimeException", "java.lang.IllegalStateException", value.IllegalArgument:
		construct = func(args []value.Value) goja.Value { return r.exception(value.Throw(class, "%s", textAt(args, 0))) }
	case "org.camunda.bpm.engine.delegate.BpmnError", "org.operaton.bpm.engine.delegate.BpmnError":
		construct = r.newBPMNError
	default:
		return nil
	}
	return func(call goja.ConstructorCall) *goja.Object {
		args := make([]value.Value, len(call.Arguments))
		for i, arg := range call.Arguments {
			args[i] = r.toJava(arg)
		}
		return construct(args).ToObject(r.vm)
	}
}

func textAt(args []value.Value, i int) string {
	if i >= len(args) {
		return ""
	}
	return java.ToString(args[i])
}

// filled returns a new collection with the content of its argument, unless that is a capacity.
func (r *run) filled(empty value.Value, method string, args []value.Value) goja.Value {
	if len(args) > 0 && !args[0].IsNumber() {
		(&object{empty, r}).call(method, args...)
	}
	return r.wrap(empty)
}

func (r *run) newDate(args []value.Value) goja.Value {
	switch {
	case len(args) == 0:
		return r.wrap(value.OfDate(r.Scope.Now()))
	case len(args) > 1 || !args[0].IsNumber():
		r.abort(value.Unsupported("making a java.util.Date from anything but milliseconds"))
	}
	return r.wrap(value.OfDate(time.UnixMilli(args[0].Int())))
}

func (r *run) newBPMNError(args []value.Value) goja.Value {
	for i, name := range [...]string{"Code", "Message"} {
		if (i == 0 || i < len(args)) && textAt(args, i) == "" {
			r.check(value.Throw(value.EngineException, "Error %s is empty", name))
		}
	}
	return r.exception(&script.BPMNError{Code: textAt(args, 0), Message: textAt(args, 1)})
}
