package java

import (
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

func classOfCollection(c *value.Collection) class {
	switch {
	case c.Class == value.StringArray:
		return plainClass()
	case !c.IsList():
		return collectionClass()
	case strings.Contains(c.Class, "$"): // a change would have to reach the list behind it
		return listViewClass()
	default:
		return listClass()
	}
}

func (c call) items() []value.Value { return c.this.Collection().Items }

// withItems guards a method against a null Collection, its last argument.
func withItems(b func(c call, others []value.Value) (value.Value, error)) body {
	return func(c call) (value.Value, error) {
		others, ok := c.args[len(c.args)-1].Items()
		if !ok {
			return void(value.Unsupported("null as the Collection of a method of %s", c.this.Class()))
		}
		return b(c, others)
	}
}

func collectionMethods() methods {
	return methods{
		"size()":           func(c call) (value.Value, error) { return integer(len(c.items())) },
		"isEmpty()":        func(c call) (value.Value, error) { return boolean(len(c.items()) == 0) },
		"contains(Object)": func(c call) (value.Value, error) { return boolean(c.this.Collection().Index(c.args[0]) >= 0) },
		"containsAll(Collection)": withItems(func(c call, others []value.Value) (value.Value, error) {
			return boolean(!slices.ContainsFunc(others, func(v value.Value) bool { return c.this.Collection().Index(v) < 0 }))
		}),
	}
}

// atIndex guards a method whose first argument must be the index of an item.
func atIndex(b body) body {
	return func(c call) (value.Value, error) {
		if i := c.int(0); i < 0 || i >= len(c.items()) {
			return throw(value.IndexOutOfBounds, "Index %d out of bounds for length %d", i, len(c.items()))
		}
		return b(c)
	}
}

func listMethods() methods {
	return methods{
		"get(int)":        atIndex(func(c call) (value.Value, error) { return c.items()[c.int(0)], nil }),
		"indexOf(Object)": func(c call) (value.Value, error) { return integer(c.this.Collection().Index(c.args[0])) },
		"lastIndexOf(Object)": func(c call) (value.Value, error) {
			return integer(lastIndex(c.items(), func(v value.Value) bool { return value.Equal(v, c.args[0]) }))
		},
		"subList(int,int)": func(c call) (value.Value, error) {
			switch from, to := c.int(0), c.int(1); {
			case from < 0:
				return throw(value.IndexOutOfBounds, "fromIndex = %d", from)
			case to > len(c.items()):
				return throw(value.IndexOutOfBounds, "toIndex = %d", to)
			case from > to:
				return throw(value.IllegalArgument, "fromIndex(%d) > toIndex(%d)", from, to)
			default:
				return value.OfCollection("java.util.ArrayList$SubList", slices.Clone(c.items()[from:to])), nil
			}
		},
	}
}

func lastIndex(items []value.Value, matches func(value.Value) bool) int {
	for i, item := range slices.Backward(items) {
		if matches(item) {
			return i
		}
	}
	return -1
}

func listChanges() methods {
	return methods{
		"add(Object)": func(c call) (value.Value, error) {
			return value.OfBoolean(true), splice(c.this, len(c.items()), 0, c.args[0])
		},
		"add(int,Object)": func(c call) (value.Value, error) {
			if i := c.int(0); i < 0 || i > len(c.items()) {
				return throw(value.IndexOutOfBounds, "Index: %d, Size: %d", i, len(c.items()))
			}
			return void(splice(c.this, c.int(0), 0, c.args[1]))
		},
		"addAll(Collection)": withItems(func(c call, others []value.Value) (value.Value, error) {
			return value.OfBoolean(len(others) > 0), splice(c.this, len(c.items()), 0, others...)
		}),
		"set(int,Object)": atIndex(func(c call) (value.Value, error) {
			old := c.items()[c.int(0)]
			return old, splice(c.this, c.int(0), 1, c.args[1])
		}),
		"remove(int)": atIndex(func(c call) (value.Value, error) {
			old := c.items()[c.int(0)]
			return old, splice(c.this, c.int(0), 1)
		}),
		"remove(Object)": func(c call) (value.Value, error) {
			i := c.this.Collection().Index(c.args[0])
			if i < 0 {
				return boolean(false)
			}
			return value.OfBoolean(true), splice(c.this, i, 1)
		},
		"clear()": func(c call) (value.Value, error) { return void(splice(c.this, 0, len(c.items()))) },
	}
}

// maxItems stops code that doubles a list before it fills the memory.
const maxItems = 1 << 21

// splice replaces count items of list, from index on.
func splice(list value.Value, index, count int, items ...value.Value) error {
	c := list.Collection()
	if len(c.Items)+len(items) > maxItems {
		return value.Unsupported("growing a list beyond %d items", maxItems)
	}
	for _, item := range items {
		if err := value.CheckInsert(list, item); err != nil {
			return err
		}
	}
	c.Items = slices.Replace(c.Items, index, index+count, items...)
	return nil
}
