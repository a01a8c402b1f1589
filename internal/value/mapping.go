package value

import (
	"cmp"
	"slices"

	"github.com/taskrig/taskrig/internal/javahash"
)

// Entry is one mapping of a map.
type Entry struct{ Key, Value Value }

// Mapping is the content of a Map. One that came from [Value.Java] is shared
// with the variable: change only a [Value.Clone].
type Mapping struct {
	class   string
	entries []Entry     // in order of insertion
	index   map[key]int // only past smallMap entries
}

const smallMap = 12

// key is a comparable form of a Value.
type key struct {
	kind Kind
	bits int64
	text string
}

func keyOf(v Value) key {
	if v.kind >= List {
		return key{kind: v.kind, text: v.String()}
	}
	return key{v.kind, v.bits, v.Text()}
}

// NewMap returns an empty Map of the class. A HashMap and a TreeMap order their entries as in Java.
func NewMap(class string) Value { return ofRef(Map, &Mapping{class: class}) }

// OfTreeMap returns a java.util.TreeMap, as a camunda:map makes. Keys that Java cannot compare are an error.
func OfTreeMap(entries []Entry) (Value, error) {
	m := NewMap(TreeMap)
	for _, e := range entries {
		if err := m.Mapping().Put(e.Key, e.Value); err != nil {
			return Value{}, err
		}
	}
	return m, nil
}

// Mapping returns the content of a Map, and nil for anything else.
func (v Value) Mapping() *Mapping {
	if v.kind != Map {
		return nil
	}
	m, _ := v.ref.(*Mapping)
	return m
}

// Len returns the number of entries.
func (m *Mapping) Len() int { return len(m.entries) }

// Get returns the value of a key. A TreeMap throws for a key that it cannot compare.
func (m *Mapping) Get(k Value) (Value, bool, error) {
	if err := m.checkKey(k); err != nil {
		return Value{}, false, err
	}
	if i := m.find(k); i >= 0 {
		return m.entries[i].Value, true, nil
	}
	return Value{}, false, nil
}

// Put sets the value of a key.
func (m *Mapping) Put(k, v Value) error {
	if err := m.checkKey(k); err != nil {
		return err
	}
	m.put(k, v)
	return nil
}

// Remove deletes a key, if it is there.
func (m *Mapping) Remove(k Value) {
	if i := m.find(k); i >= 0 {
		m.entries = slices.Delete(m.entries, i, i+1)
		m.reindex()
	}
}

// Entries returns the entries in the order in which Java iterates. Do not change them.
func (m *Mapping) Entries() []Entry {
	var order func(a, b Entry) int
	switch m.class {
	case TreeMap:
		order = func(a, b Entry) int { n, _ := Compare(a.Key, b.Key); return n }
	case HashMap:
		mask := uint32(javahash.Buckets(len(m.entries)) - 1)
		bucket := func(e Entry) uint32 { h := uint32(e.Key.HashCode()); return (h ^ h>>16) & mask }
		order = func(a, b Entry) int { return cmp.Compare(bucket(a), bucket(b)) }
	default:
		return m.entries
	}
	return slices.SortedStableFunc(slices.Values(m.entries), order)
}

// Keys returns the keys in the order of [Mapping.Entries].
func (m *Mapping) Keys() []Value {
	keys := make([]Value, len(m.entries))
	for i, e := range m.Entries() {
		keys[i] = e.Key
	}
	return keys
}

func (m *Mapping) checkKey(k Value) error {
	if m.class != TreeMap {
		return nil
	}
	if k.IsNull() {
		return Throw(NullPointer, "")
	}
	other := k
	if len(m.entries) > 0 {
		other = m.entries[0].Key
	}
	_, err := Compare(k, other)
	return err
}

func (m *Mapping) find(k Value) int {
	if m.index == nil {
		return slices.IndexFunc(m.entries, func(e Entry) bool { return Equal(e.Key, k) })
	}
	if i, ok := m.index[keyOf(k)]; ok {
		return i
	}
	return -1
}

func (m *Mapping) put(k, v Value) {
	if i := m.find(k); i >= 0 {
		m.entries[i].Value = v
		return
	}
	m.entries = append(m.entries, Entry{k, v})
	if m.index == nil {
		m.reindex()
		return
	}
	m.index[keyOf(k)] = len(m.entries) - 1
}

func (m *Mapping) reindex() {
	if m.index = nil; len(m.entries) > smallMap {
		m.index = make(map[key]int, len(m.entries))
		for i, e := range m.entries {
			m.index[keyOf(e.Key)] = i
		}
	}
}
