package core

import (
	"cmp"
	"slices"

	"github.com/taskrig/taskrig/internal/value"
)

// A keyIndex finds the variables of one name by their value. A name gets one when a
// message first uses it as a correlation key. Entries that are out of date go when they are met.
type keyIndex map[string][]*Variable

// indexKey is the same for equal values.
func indexKey(v value.Value) string {
	if v.IsNull() || v.Kind() > value.Date {
		return ""
	}
	return v.String()
}

func (index keyIndex) add(v *Variable) {
	key := indexKey(v.Value)
	if list := index[key]; v.Execution != nil && (len(list) == 0 || list[len(list)-1] != v) {
		index[key] = append(list, v)
	}
}

func (e *Engine) indexVariable(v *Variable) {
	if index := e.correlationKeys[v.Name]; index != nil {
		index.add(v)
	}
}

func (e *Engine) keyIndex(name string) keyIndex {
	index := e.correlationKeys[name]
	if index != nil {
		return index
	}
	index = keyIndex{}
	for x := range e.executions.all {
		if v := x.variables.find(name); v != nil {
			index.add(v)
		}
	}
	if e.correlationKeys == nil {
		e.correlationKeys = map[string]keyIndex{}
	}
	e.correlationKeys[name] = index
	return index
}

// instancesWith returns, oldest first, a few running instances among which are all that have every one of keys.
func (e *Engine) instancesWith(keys Vars) []*Instance {
	filed := func(key Var) []*Variable { return e.keyIndex(key.Name)[indexKey(key.Value)] }
	rarest := slices.MinFunc(keys, func(a, b Var) int { return len(filed(a)) - len(filed(b)) })
	index, key := e.keyIndex(rarest.Name), indexKey(rarest.Value)
	index[key] = slices.DeleteFunc(index[key], func(v *Variable) bool { return v.Execution == nil || indexKey(v.Value) != key })

	var instances []*Instance
	for _, v := range index[key] {
		instances = append(instances, v.Instance)
	}
	slices.SortFunc(instances, func(a, b *Instance) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(instances)
}
