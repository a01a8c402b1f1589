package value

import (
	"maps"
	"slices"
	"sync/atomic"
)

// The classes of collections that can be stored in a variable.
const (
	ArrayList     = "java.util.ArrayList"
	HashSet       = "java.util.HashSet"
	StringArray   = "[Ljava.lang.String;"
	HashMap       = "java.util.HashMap"
	LinkedHashMap = "java.util.LinkedHashMap"
	TreeMap       = "java.util.TreeMap"
)

// Collection is the content of a List. One that came from [Value.Java] is
// shared with the variable: change only a [Value.Clone].
type Collection struct {
	Class string
	Items []Value

	nodes atomic.Pointer[[]Value]
}

// Nodes returns each item as a Spin node. A loop over a Json array asks for them once
// for every item, so if the items will not change any more the answer is kept.
func (c *Collection) Nodes(final bool) []Value {
	if kept := c.nodes.Load(); kept != nil {
		return *kept
	}
	nodes := make([]Value, len(c.Items))
	for i, item := range c.Items {
		nodes[i] = item.AsNode()
	}
	if final {
		c.nodes.Store(&nodes)
	}
	return nodes
}

// OfList returns a java.util.ArrayList, as a camunda:list makes. It keeps items.
func OfList(items []Value) Value { return OfCollection(ArrayList, items) }

// OfCollection returns a List of the class. It keeps items.
func OfCollection(class string, items []Value) Value {
	return ofRef(List, &Collection{Class: class, Items: items})
}

// OfHashSet returns a java.util.HashSet of the items, in Java's order.
func OfHashSet(items []Value) Value {
	set := Mapping{class: HashMap}
	for _, item := range items {
		set.put(item, Value{})
	}
	return OfCollection(HashSet, set.Keys())
}

// Collection returns the content of a List, and nil for anything else.
func (v Value) Collection() *Collection {
	if v.kind != List {
		return nil
	}
	c, _ := v.ref.(*Collection)
	return c
}

// Items returns the elements of a java.util.Collection, and false for anything else.
func (v Value) Items() ([]Value, bool) {
	if c := v.Collection(); c != nil && c.Class != StringArray {
		return c.Items, true
	}
	return nil, false
}

// Clone returns a copy of v that shares no List or Map with it.
func (v Value) Clone() Value {
	switch content := v.ref.(type) {
	case *Collection:
		items := make([]Value, len(content.Items))
		for i, item := range content.Items {
			items[i] = item.Clone()
		}
		v.ref = &Collection{Class: content.Class, Items: items}
	case *Mapping:
		entries := make([]Entry, len(content.entries))
		for i, e := range content.entries {
			entries[i] = Entry{e.Key, e.Value.Clone()}
		}
		v.ref = &Mapping{class: content.class, entries: entries, index: maps.Clone(content.index)}
	}
	return v
}

// CheckInsert returns an error if putting item into the List or Map container would
// make something that cannot be printed or stored: a cycle, or too deep or large a tree.
func CheckInsert(container, item Value) error {
	budget := maxNodes
	var fits func(v Value, depth int) bool
	fits = func(v Value, depth int) bool {
		if budget--; budget < 0 || depth > maxDepth || v.ref == container.ref {
			return false
		}
		switch content := v.ref.(type) {
		case *Collection:
			return !slices.ContainsFunc(content.Items, func(v Value) bool { return !fits(v, depth+1) })
		case *Mapping:
			return !slices.ContainsFunc(content.entries, func(e Entry) bool { return !fits(e.Key, depth+1) || !fits(e.Value, depth+1) })
		}
		return true
	}
	if !fits(item, 1) {
		return Unsupported("a collection that contains itself, nests over %d deep or holds over %d values", maxDepth, maxNodes)
	}
	return nil
}

const (
	maxDepth = 1000 // Jackson's limit too
	maxNodes = 2_000_000
)
