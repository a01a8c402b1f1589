package bpmn

import "cmp"

const noLanguage = "Script language is empty"

// mappings reads the camunda:inputOutput of e.
func (b *builder) mappings(n *node, e *Element) {
	inputs, outputs, ok := b.inputOutput(extensions(n), e.ID)
	if !ok {
		return
	}
	multiInstance := e.Outer() != e
	switch {
	case e.Kind.IsGateway():
		b.refuseMappings(n)
	case e.Kind == EventSubProcess:
		b.fail(n, "camunda:inputOutput mapping unsupported for element type 'subProcess' with attribute 'triggeredByEvent = true'.")
	case outputs != nil && e.Kind == EndEvent:
		b.fail(n, "camunda:outputParameter not allowed for element type 'endEvent'.")
	case outputs != nil && multiInstance:
		b.fail(n, "camunda:outputParameter not allowed for multi-instance constructs")
	default:
		e.Inputs, e.Outputs = inputs, outputs
		e.IsScope = e.IsScope || !multiInstance
	}
}

func (b *builder) refuseMappings(n *node) {
	if b.extChild(extensions(n), "inputOutput") != nil {
		b.fail(n, "camunda:inputOutput mapping unsupported for element type '"+n.Local+"'.")
	}
}

// inputOutput reads the camunda:inputOutput in container, for the element with
// the given id. It stops at the first fault; ok is false then, and if there is none to read.
func (b *builder) inputOutput(container *node, id string) (inputs, outputs []Parameter, ok bool) {
	n := b.extChild(container, "inputOutput")
	if n == nil {
		return nil, nil, false
	}
	if inputs, ok = b.parameters(n, "inputParameter", id); ok {
		outputs, ok = b.parameters(n, "outputParameter", id)
	}
	return inputs, outputs, ok
}

func (b *builder) parameters(n *node, tag, id string) ([]Parameter, bool) {
	var parameters []Parameter
	for _, p := range extChildren(n, tag) {
		if p.Get("name") == "" {
			b.fail(p, "Missing attribute 'name' for "+tag, id)
			return nil, false
		}
		value, ok := b.content(p, id)
		if !ok {
			return nil, false
		}
		parameters = append(parameters, Parameter{p.Get("name"), value, p.Line})
	}
	return parameters, true
}

// content reads the value inside a parameter or a map's entry.
func (b *builder) content(n *node, id string) (Value, bool) {
	if len(n.Children) > 1 {
		b.fail(n, "Nested parameter can at most have one child element", id)
		return Value{}, false
	}
	return b.value(cmp.Or(first(n.Children), n), id)
}

func (b *builder) value(n *node, id string) (v Value, ok bool) {
	switch n.Local {
	case "list":
		v = Value{Kind: ListValue, List: make([]Value, len(n.Children))}
		for i, item := range n.Children {
			if v.List[i], ok = b.value(item, id); !ok {
				return v, false
			}
		}
	case "map":
		v.Kind = MapValue
		for _, entry := range n.Named("entry") {
			if entry.Get("key") == "" {
				b.fail(entry, "Missing attribute 'key' for 'entry' element", id)
				return v, false
			}
			key := b.attrExpr(entry, "key")
			value, ok := b.content(entry, id)
			if !ok {
				return v, false
			}
			v.Map = append(v.Map, Entry{key, value})
		}
	case "script":
		v = Value{Kind: ScriptValue, Script: b.extensionScript(n, id)}
		return v, v.Script.Language != ""
	default:
		if text := trim(n.Text); text != "" {
			v = Value{Kind: TextValue, Text: b.expr(n, text)}
		}
	}
	return v, true
}

// extensionScript reads a camunda:script of the element with the given id.
func (b *builder) extensionScript(n *node, id string) *Script {
	language := n.Get("scriptFormat")
	if language == "" {
		b.fail(n, "Missing attribute 'scriptFormat' for 'script' element", id)
	}
	return b.script(n, language, n.Text, n.Get("resource"))
}

func (b *builder) script(n *node, language, source, resource string) *Script {
	s := &Script{Language: language, Source: source, Resource: resource, Line: n.Line}
	if text := cmp.Or(resource, source); language != "" && !s.IsJUEL() && startsAsExpression(text) {
		s.Dynamic = b.expr(n, text)
	}
	b.model.Scripts = append(b.model.Scripts, s)
	return s
}
