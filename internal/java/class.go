package java

import (
	"slices"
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
	typedClass      = define(typedMethods)
	documentClass   = define(typedMethods, documentMethods)
	fileClass       = define(typedMethods, fileMethods)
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
	case *typedValue:
		return host.class()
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
