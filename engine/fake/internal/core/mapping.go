package core

import (
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/value"
)

// mapInputs makes local variables of the input parameters of x.at. They are evaluated outside x.
func (x *Execution) mapInputs() {
	for _, parameter := range x.at.Model.Inputs {
		outside := x.parent.site(x.at.origin())
		check(x.setLocal(parameter.Name, storable(parameter.Name, outside.build(parameter.Value))))
	}
}

// mapOutputs evaluates the output parameters of x.at in x, and sets them outside it.
func (x *Execution) mapOutputs() {
	for _, parameter := range x.at.Model.Outputs {
		inside := x.here()
		result := inside.build(parameter.Value)
		switch {
		case x.parent == nil:
			fail(errNoOuterScope)
		case x.parent.nearestScope() == nil:
			fail(errEndedScope)
		}
		check(x.parent.setVariable(parameter.Name, storable(parameter.Name, result)))
	}
}

// build returns the Java object for the value of a parameter.
func (s *site) build(source bpmn.Value) value.Value {
	switch source.Kind {
	case bpmn.TextValue:
		return must(s.eval(source.Text))
	case bpmn.ScriptValue:
		return must(s.runScript(source.Script))
	case bpmn.ListValue:
		items := make([]value.Value, len(source.List))
		for i, item := range source.List {
			items[i] = s.build(item)
		}
		return bounded(value.OfList(items))
	case bpmn.MapValue:
		entries := make([]value.Entry, 0, len(source.Map))
		for _, entry := range inKeyOrder(source.Map) {
			entries = append(entries, value.Entry{Key: must(s.eval(entry.Key)), Value: s.build(entry.Value)})
		}
		return bounded(must(value.OfTreeMap(entries)))
	}
	return value.Value{}
}

// inKeyOrder returns the entries that Camunda evaluates: by the text of their keys, and of equal keys only the last.
func inKeyOrder(entries []bpmn.Entry) []bpmn.Entry {
	entries = slices.Clone(entries)
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b bpmn.Entry) int { return value.CompareText(a.Key.Text, b.Key.Text) })
	return slices.CompactFunc(entries, func(a, b bpmn.Entry) bool { return a.Key.Text == b.Key.Text })
}

// bounded refuses a list or map that a loop has nested in itself past all use.
func bounded(built value.Value) value.Value {
	check(value.CheckInsert(value.OfList(nil), built))
	return built
}

// collect adds to vars what a camunda:in or camunda:out takes from x, or only from its own variables if local.
// The mapping belongs to the activity at owner, which may be in another process.
func (x *Execution) collect(vars Vars, mapping bpmn.Mapping, local bool, owner *Execution) Vars {
	switch {
	case mapping.All:
		vars = slices.DeleteFunc(vars, func(v Var) bool { return x.lookUp(v.Name, local) != nil })
		for v := range x.AllVariables(local) {
			vars = append(vars, Var{v.Name, v.passedOn()})
		}
		return vars
	case mapping.SourceExpression != nil:
		s := owner.here()
		if s.scope = (*executionScope)(x); local {
			s.scope = localScope{(*executionScope)(x)}
		}
		return vars.put(mapping.Target, storable(mapping.Target, must(s.eval(mapping.SourceExpression))))
	}
	return vars.put(mapping.Target, x.lookUp(mapping.Source, local).passedOn())
}

// collectInputs returns the variables and the business key that x hands to a called process or with a signal.
func (x *Execution) collectInputs(mappings []bpmn.Mapping, businessKey *bpmn.Expr) (Vars, *string) {
	var vars Vars
	for _, mapping := range mappings {
		vars = x.collect(vars, mapping, mapping.Local, x)
	}
	if businessKey == nil {
		return vars, nil
	}
	s := x.here()
	key := must(s.eval(businessKey))
	if key.IsNull() {
		return vars, nil
	}
	if key.Kind() != value.String {
		fail(exception(ClassCast, "Cannot cast '%s' to String", key))
	}
	return vars, new(key.Text())
}

// passedOn returns the value of v, or Null if v is nil, after Camunda has read it and written it again.
func (v *Variable) passedOn() value.Value {
	if v == nil {
		return value.Value{}
	}
	if kind := v.Value.Kind(); v.Value.IsNull() || kind != value.JSON && kind != value.XML && kind != value.Object {
		return v.Value
	}
	object := v.object()
	if v.Value.Kind() != value.Object {
		respelt := storable(v.Name, object).WithTransient(v.Value.Transient())
		v.noteRespelling(respelt)
		return respelt
	}
	return v.Value.Resaved()
}

// object returns the Java object for v, or Null if v is nil.
func (v *Variable) object() value.Value {
	if v == nil {
		return value.Value{}
	}
	object, err := v.Value.Java()
	check(value.InVariable(v.Name, err))
	if resaved := v.Value.Resaved(); resaved.Text() != v.Value.Text() {
		v.rewrite(resaved)
	}
	return object
}
