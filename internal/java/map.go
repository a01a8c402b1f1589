package java

import (
	"slices"

	"github.com/taskrig/taskrig/internal/value"
)

// entriesOf returns the entries of a Map, and none for null.
func entriesOf(m value.Value) []value.Entry {
	if m.IsNull() {
		return nil
	}
	return m.Mapping().Entries()
}

// withKey gives a method the value of its first argument as a key.
func withKey(b func(c call, old value.Value, found bool) (value.Value, error)) body {
	return func(c call) (value.Value, error) {
		old, found, err := c.this.Mapping().Get(c.args[0])
		if err != nil {
			return void(err)
		}
		return b(c, old, found)
	}
}

func mapMethods() methods {
	return methods{
		"size()":              func(c call) (value.Value, error) { return integer(c.this.Mapping().Len()) },
		"isEmpty()":           func(c call) (value.Value, error) { return boolean(c.this.Mapping().Len() == 0) },
		"get(Object)":         withKey(func(_ call, v value.Value, _ bool) (value.Value, error) { return v, nil }),
		"containsKey(Object)": withKey(func(_ call, _ value.Value, found bool) (value.Value, error) { return boolean(found) }),
		"getOrDefault(Object,Object)": withKey(func(c call, v value.Value, found bool) (value.Value, error) {
			if !found {
				return c.args[1], nil
			}
			return v, nil
		}),
		"containsValue(Object)": func(c call) (value.Value, error) {
			return boolean(slices.ContainsFunc(entriesOf(c.this), func(e value.Entry) bool { return value.Equal(e.Value, c.args[0]) }))
		},
		"keySet()": func(c call) (value.Value, error) { return view(c.this, "KeySet", c.this.Mapping().Keys()), nil },
		"values()": func(c call) (value.Value, error) {
			var values []value.Value
			for _, e := range entriesOf(c.this) {
				values = append(values, e.Value)
			}
			return view(c.this, "Values", values), nil
		},
	}
}

func view(m value.Value, name string, items []value.Value) value.Value {
	if m.Class() == value.LinkedHashMap {
		name = "Linked" + name
	}
	return value.OfCollection(m.Class()+"$"+name, items)
}

func mapChanges() methods {
	return methods{
		"put(Object,Object)": withKey(func(c call, old value.Value, _ bool) (value.Value, error) {
			return old, put(c.this, c.args[0], c.args[1])
		}),
		"putIfAbsent(Object,Object)": withKey(func(c call, old value.Value, _ bool) (value.Value, error) {
			if !old.IsNull() {
				return old, nil
			}
			return void(put(c.this, c.args[0], c.args[1]))
		}),
		"putAll(Map)": func(c call) (value.Value, error) {
			if c.args[0].IsNull() {
				return void(value.Unsupported("%s.putAll(null)", c.this.Class()))
			}
			for _, e := range entriesOf(c.args[0]) {
				if err := put(c.this, e.Key, e.Value); err != nil {
					return void(err)
				}
			}
			return void(nil)
		},
		"remove(Object)": withKey(func(c call, old value.Value, _ bool) (value.Value, error) {
			c.this.Mapping().Remove(c.args[0])
			return old, nil
		}),
	}
}

func put(m, key, v value.Value) error {
	for _, part := range [...]value.Value{key, v} {
		if err := value.CheckInsert(m, part); err != nil {
			return err
		}
	}
	return m.Mapping().Put(key, v)
}
