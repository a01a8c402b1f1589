package java

import "github.com/taskrig/taskrig/internal/value"

// typedValue is what getVariableTyped returns: a variable with its type, which is
// how code copies a File or reads a document's text.
type typedValue struct {
	stored value.Value
	object value.Value
	unread bool // a document that the code asked not to deserialize
}

func (*typedValue) Class() string { return "org.camunda.bpm.engine.variable.value.TypedValue" }

// Variable implements [value.Storable]. A document that was read is written anew.
func (t *typedValue) Variable() (value.Value, error) {
	switch t.object.Kind() {
	case value.Node, value.XML:
		return t.object.Variable()
	case value.List, value.Map:
		return t.stored.WithObject(t.object)
	default:
		return t.stored, nil
	}
}

func (c call) typed(local, deserialize bool) (value.Value, error) {
	stored, found := c.scope().Variable(c.text(0), local)
	switch {
	case !found:
		return void(nil)
	case !deserialize && stored.Kind() >= value.JSON:
		return value.OfHost(&typedValue{stored: stored, unread: true}), nil
	}
	object, _, err := c.read(c.scope(), c.text(0), local)
	stored, _ = c.scope().Variable(c.text(0), local) // which reading may have rewritten
	return value.OfHost(&typedValue{stored: stored, object: object}), err
}

func (c call) typedValue() *typedValue {
	t, _ := c.this.Host().(*typedValue)
	return t
}

func typedMethods() methods {
	return methods{"getValue()": func(c call) (value.Value, error) {
		if c.typedValue().unread {
			return void(value.Unsupported("the value of a variable that was not deserialized"))
		}
		return c.typedValue().object, nil
	}}
}

func documentMethods() methods {
	return methods{"getValueSerialized()": func(c call) (value.Value, error) { return text(c.typedValue().stored.Text()) }}
}

func fileMethods() methods {
	detail := func(of func(value.FileInfo) string) body {
		return func(c call) (value.Value, error) {
			if s := of(c.typedValue().stored.FileInfo()); s != "" {
				return text(s)
			}
			return void(nil)
		}
	}
	return methods{
		"getFilename()": detail(func(f value.FileInfo) string { return f.Name }),
		"getMimeType()": detail(func(f value.FileInfo) string { return f.MimeType }),
		"getEncoding()": detail(func(f value.FileInfo) string { return f.Encoding }),
	}
}

func (t *typedValue) class() class {
	switch v := t.stored; {
	case v.IsNull():
		return typedClass()
	case v.Kind() == value.File:
		return fileClass()
	case v.Kind() == value.JSON, v.Kind() == value.XML, v.Kind() == value.Object && v.ObjectInfo().Format == value.FormatJSON:
		return documentClass()
	}
	return typedClass()
}
