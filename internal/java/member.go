package java

import (
	_ "embed" // for members.txt
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/taskrig/taskrig/internal/value"
)

// call is one call of a method, with its arguments converted to the parameters' types.
type call struct {
	*Runtime
	this value.Value
	args []value.Value
}

func (c call) text(i int) string { return c.args[i].Text() }
func (c call) int(i int) int     { return int(c.args[i].Int()) }

// methods maps signatures, such as "substring(int,int)", to their bodies. Every
// overload with as many parameters must be there; nil marks one that the fake lacks.
type methods map[string]body

type body func(c call) (value.Value, error)

type method struct {
	parameters []parameter
	body       body
}

// class holds the overloads of each method.
type class map[string][]*method

// define returns a class that is put together when first used, to keep programs quick to start.
func define(parts ...func() methods) func() class {
	return sync.OnceValue(func() class {
		c := class{}
		for _, part := range append(parts, objectMethods) {
			for signature, body := range part() {
				name, list, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
				m := &method{body: body}
				for p := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
					m.parameters = append(m.parameters, parameter(p))
				}
				c[name] = append(c[name], m)
			}
		}
		return c
	})
}

func objectMethods() methods {
	return methods{
		"toString()":     func(c call) (value.Value, error) { return text(c.this.String()) },
		"equals(Object)": func(c call) (value.Value, error) { return boolean(value.Equal(c.this, c.args[0])) },
	}
}

func text(s string) (value.Value, error)  { return value.OfString(s), nil }
func boolean(b bool) (value.Value, error) { return value.OfBoolean(b), nil }
func integer(n int) (value.Value, error)  { return value.OfInteger(int32(n)), nil }
func void(err error) (value.Value, error) { return value.Value{}, err }

func throw(class, format string, args ...any) (value.Value, error) {
	return void(value.Throw(class, format, args...))
}

var (
	plainClass      = define()
	stringClass     = define(stringMethods, patternMethods, comparableMethods)
	booleanClass    = define(booleanMethods, comparableMethods)
	numberClass     = define(numberMethods, comparableMethods)
	doubleClass     = define(numberMethods, doubleMethods, comparableMethods)
	dateClass       = define(dateMethods, comparableMethods)
	dateTimeClass   = define(dateTimeMethods)
	collectionClass = define(collectionMethods)
	listViewClass   = define(collectionMethods, listMethods)
	listClass       = define(collectionMethods, listMethods, listChanges)
	mapClass        = define(mapMethods, mapChanges)
	nodeClass       = define(nodeMethods, nodeChanges)
	queryClass      = define(queryMethods)
	scopeClass      = define(scopeMethods)
	changes         = define(listChanges, mapChanges, nodeChanges)
)

func classOf(v value.Value) class {
	switch v.Kind() {
	case value.String:
		return stringClass()
	case value.Boolean:
		return booleanClass()
	case value.Short, value.Integer, value.Long:
		return numberClass()
	case value.Double:
		return doubleClass()
	case value.Date:
		return dateClass()
	case value.DateTime:
		return dateTimeClass()
	case value.List:
		return classOfCollection(v.Collection())
	case value.Map:
		return mapClass()
	case value.Node:
		return nodeClass()
	}
	switch host := v.Host().(type) {
	case *query:
		return queryClass()
	case engineObject:
		if _, ok := host.Object.(Scope); ok {
			return scopeClass()
		}
	}
	return plainClass()
}

// Mutates reports whether a method of that name and number of arguments may change its object.
func Mutates(name string, arguments int) bool {
	return name != "toString" && name != "equals" &&
		slices.ContainsFunc(changes()[name], func(m *method) bool { return len(m.parameters) == arguments })
}

// The kinds of failure to find a member. The text of each error is Camunda's.
var (
	ErrUnknownProperty = errors.New("unknown property")
	ErrUnknownMethod   = errors.New("unknown method")
)

type missingError struct {
	kind error
	text string
}

func (e *missingError) Error() string { return e.text }
func (e *missingError) Unwrap() error { return e.kind }

// Missing returns an error that matches kind and reads as the formatted text.
func Missing(kind error, format string, args ...any) error {
	return &missingError{kind, fmt.Sprintf(format, args...)}
}

// Thrown is an error that a method raised once it was found.
type Thrown struct{ Cause error }

func (t *Thrown) Unwrap() error { return t.Cause }

func (t *Thrown) Error() string {
	if exception, ok := errors.AsType[*value.Exception](t.Cause); ok {
		return exception.Describe()
	}
	return value.EngineException + ": " + t.Cause.Error()
}

func thrown(result value.Value, err error) (value.Value, error) {
	if err != nil {
		return void(&Thrown{err})
	}
	return result, nil
}

// Call calls a method of this, which is not null. It converts args in place.
func (r *Runtime) Call(this value.Value, name string, args []value.Value) (value.Value, error) {
	overloads := classOf(this)[name]
	chosen := choose(overloads, args, r.Strict)
	if len(chosen) == 1 && chosen[0].body != nil {
		for i, p := range chosen[0].parameters {
			args[i], _ = p.convert(args[i])
		}
		return thrown(chosen[0].body(call{r, this, args}))
	}

	problem := "Method not found"
	declared := slices.ContainsFunc(overloads, func(m *method) bool { return len(m.parameters) == len(args) })
	switch {
	case len(chosen) > 1:
		problem = "Unable to find unambiguous method"
	case len(chosen) == 1 || !declared && (inJava(this, name+"/"+strconv.Itoa(len(args))) || inJava(this, name+"/*")):
		if object, ok := this.Host().(engineObject); ok {
			if result, ok, err := object.access(name, args); ok {
				return thrown(result, err)
			}
		}
		return void(value.Unsupported("the method %s", signature(this, name, args)))
	}
	return void(Missing(ErrUnknownMethod, "%s: class %s", problem, signature(this, name, args)))
}

func signature(this value.Value, name string, args []value.Value) string {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.Class()
	}
	return this.Class() + "." + name + "(" + strings.Join(types, ", ") + ")"
}

// Property returns a bean property of this, which is not null.
func (r *Runtime) Property(this value.Value, name string) (value.Value, error) {
	if object, ok := this.Host().(engineObject); ok {
		if v, ok := object.Property(name); ok {
			return v, nil
		}
	}
	if name == "" || !inJava(this, name) {
		return void(Missing(ErrUnknownProperty, "The class '%s' does not have the property '%s'.", this.Class(), name))
	}
	for _, prefix := range [...]string{"get", "is"} {
		getter := prefix + strings.ToUpper(name[:1]) + name[1:]
		if classOf(this)[getter] != nil {
			return r.Call(this, getter, nil)
		}
	}
	return void(value.Unsupported("the property %s.%s", this.Class(), name))
}

//go:embed members.txt
var membersText string

var members = sync.OnceValue(func() map[string]string {
	byClass := map[string]string{}
	for line := range strings.Lines(membersText) {
		class, list, _ := strings.Cut(strings.TrimSpace(line), " ")
		byClass[class] = " " + list + " "
	}
	return byClass
})

// inJava reports whether the real class of v has the member. Of a class that is not listed, it may.
func inJava(v value.Value, member string) bool {
	list, listed := members()[v.Class()]
	if !listed && !strings.HasPrefix(v.Class(), "[") {
		return true
	}
	member = " " + member + " "
	return strings.Contains(list, member) || strings.Contains(members()["java.lang.Object"], member)
}

// HasMethod reports whether the real class of v is known to have a method of that name.
func HasMethod(v value.Value, name string) bool {
	return classOf(v)[name] != nil || strings.Contains(members()[v.Class()]+members()["java.lang.Object"], " "+name+"/")
}

// IsKnown reports whether [HasMethod] knows all methods of v, or all that matter.
func IsKnown(v value.Value) bool {
	_, isQuery := v.Host().(*query)
	return isQuery || members()[v.Class()] != ""
}
