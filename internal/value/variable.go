package value

import (
	"errors"
	"strings"
	"sync"

	"github.com/taskrig/taskrig/internal/javaser"
)

// serialized belongs to a Json, Xml or Object variable, and to its copies. The
// content is read when it is first needed, and never again.
type serialized struct {
	info    ObjectInfo
	text    string
	made    bool // from an object, not from text
	once    sync.Once
	object  Value
	err     error
	resaved func() Value // of an Object in JSON that has been read
}

// Java returns the object that an expression sees for the variable v.
// Anything that is not a variable is returned as it is.
func (v Value) Java() (Value, error) {
	switch {
	case v.null:
		return Value{}, nil
	case v.kind == File:
		stream := OfBytes(v.Text())
		stream.content = File
		return stream, nil
	case v.kind != JSON && v.kind != XML && v.kind != Object:
		v.transient = false
		return v, nil
	}
	s, _ := v.ref.(*serialized)
	s.once.Do(func() { s.read(v.kind) })
	return s.object, s.err
}

func (s *serialized) read(kind Kind) {
	if kind == Object && s.info.Format != FormatJSON {
		s.err = Unsupported("reading an Object in the format %s", s.info.Format)
		return
	}
	parse := ParseNode
	if kind == XML {
		parse = ParseXML
	}
	if s.object, s.err = parse(s.text); s.err == nil && kind == Object {
		s.object, s.err = bind(s.object.Content(), s.info.TypeName)
		s.resaved = sync.OnceValue(func() Value { return jsonObject(s.object) })
	}
	if exception, ok := errors.AsType[*Exception](s.err); ok {
		s.err = &conversionError{"deserialize", exception.Message}
	}
}

// Deserialized reports whether v is an Object variable that was made from a Java object, not by [OfObject].
func (v Value) Deserialized() bool {
	s, ok := v.ref.(*serialized)
	return ok && s.made
}

// Resaved returns an Object variable as Camunda writes it back after reading it.
// One in JSON gets Jackson's spelling and the name of the class that was built;
// Camunda keeps that only if the text differs. Any other variable stays as it is.
func (v Value) Resaved() Value {
	if v.kind != Object || v.null {
		return v
	}
	if _, err := v.Java(); err == nil {
		if s, _ := v.ref.(*serialized); s.resaved != nil {
			return s.resaved().WithTransient(v.transient)
		}
	}
	return v
}

// WithObject returns the Object variable v with new content, in the same format.
func (v Value) WithObject(object Value) (Value, error) {
	if v.ObjectInfo().Format == FormatJSON {
		return jsonObject(object.Clone()).WithTransient(v.transient), object.checkPlain()
	}
	variable, err := object.Variable()
	return variable.WithTransient(v.transient), err
}

// Storable is a [HostObject] that stands for a variable.
type Storable interface {
	Variable() (Value, error)
}

// Variable returns the variable that Camunda stores for the Java object v.
// A variable is returned as it is.
func (v Value) Variable() (Value, error) {
	switch {
	case v.kind == Double && !v.null && v.Float() == 0: // the database has no -0.0
		return OfDouble(0).WithTransient(v.transient), nil
	case v.kind <= Object:
		v.content = Null
		return v, nil
	case v.kind == List && strings.Contains(v.Class(), "$"): // a view, such as a keySet
		return Value{}, notSerializable(v)
	case v.kind == Node:
		return OfJSON(v.String()), nil
	}
	if storable, ok := v.Host().(Storable); ok {
		return storable.Variable()
	}
	var e javaser.Encoder
	if err := encode(&e, v); err != nil {
		return Value{}, err
	}
	return readObject(e.Stream(), ObjectInfo{v.Class(), FormatJava}, v.Clone()), nil
}

func jsonObject(object Value) Value {
	return readObject(string(appendJSON(nil, object, spinStyle)), ObjectInfo{typeNameOf(object), FormatJSON}, object)
}

// readObject returns an Object variable whose content need not be read.
func readObject(content string, info ObjectInfo, object Value) Value {
	s := &serialized{info: info, text: content, made: true, object: object}
	s.once.Do(func() {})
	return ofRef(Object, s)
}
