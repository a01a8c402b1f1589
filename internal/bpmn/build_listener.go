package bpmn

import "cmp"

func (b *builder) executionListeners(n *node) []*Listener {
	var listeners []*Listener
	id := n.Get("id")
	for _, l := range extChildren(b.child(n, "extensionElements"), "executionListener") {
		switch event := l.Get("event"); {
		case event == "start" || event == "end":
			listeners = append(listeners, b.listener(l, event, id))
		case trim(event) == "":
			b.fail(l, "Attribute 'event' is mandatory on listener", id)
		default:
			b.fail(l, "Attribute 'event' must be one of {start|end}", id)
		}
	}
	return listeners
}

func (b *builder) taskListeners(n *node, e *Element) []*Listener {
	var listeners []*Listener
	for _, l := range extChildren(extensions(n), "taskListener") {
		switch event, set := l.Lookup("", "event"); event {
		case "create", "assignment", "complete", "update", "delete":
			listeners = append(listeners, b.listener(l, event, e.ID))
		case "timeout":
			listeners = append(listeners, b.timeoutListener(l, e))
		default:
			if set {
				b.fail(n, "Attribute 'event' must be one of {create|assignment|complete|update|delete|timeout}")
			} else {
				b.fail(n, "Attribute 'event' is mandatory on taskListener")
			}
		}
	}
	return listeners
}

func (b *builder) timeoutListener(n *node, e *Element) *Listener {
	e.IsScope = true
	if !n.Has("id") {
		b.fail(n, "Element 'id' is mandatory on taskListener of type 'timeout'", e.ID)
	}
	var timer *TimerDefinition
	if definition := b.child(n, definitionTags[Timer]); definition != nil {
		timer = b.timer(definition, e)
	} else {
		b.failAndGiveUp(n, "Element 'timerEventDefinition' is mandatory on taskListener of type 'timeout'", e.ID)
	}
	l := b.listener(n, "timeout", e.ID)
	l.Timer = timer
	return l
}

// listener reads an execution or task listener of the element with the given id.
func (b *builder) listener(n *node, event, id string) *Listener {
	l := &Listener{ID: n.Get("id"), Event: event, Implementation: Implementation{Line: n.Line}}
	refuseEmpty := func(attribute string) {
		if n.Get(attribute) == "" && n.Local == "executionListener" {
			b.fail(n, "Attribute '"+attribute+"' cannot be empty", id)
		}
	}
	switch script := b.extChild(n, "script"); {
	case n.Has("class"):
		refuseEmpty("class")
		l.Class, l.Fields = cmp.Or(n.Get("class"), "(unnamed)"), b.fields(n)
	case n.Has("expression"):
		l.Expression = b.attrExpr(n, "expression")
	case n.Has("delegateExpression"):
		refuseEmpty("delegateExpression")
		l.DelegateExpression, l.Fields = b.attrExpr(n, "delegateExpression"), b.fields(n)
	case script != nil:
		l.Script = b.extensionScript(script, id)
	default:
		b.fail(n, "Element 'class', 'expression', 'delegateExpression' or 'script' is mandatory on "+n.Local, id)
	}
	return l
}

// fields reads the camunda:field elements of a task or listener.
func (b *builder) fields(n *node) []Field {
	var fields []Field
	for _, f := range extChildren(cmp.Or(extensions(n), n), "field") {
		if text := b.fieldValue(n, f, "stringValue", "string"); text != "" {
			fields = append(fields, Field{Name: f.Get("name"), Text: text})
		} else if text := b.fieldValue(n, f, "expression", "expression"); trim(text) != "" {
			fields = append(fields, Field{Name: f.Get("name"), Expr: b.expr(f, text)})
		} else {
			b.fail(n, "One of the following is mandatory on a field declaration: "+
				"one of attributes stringValue|expression or one of child elements string|expression")
		}
	}
	return fields
}

// fieldValue returns what the field f of owner says in an attribute or in a child element.
func (b *builder) fieldValue(owner, f *node, attribute, element string) string {
	switch children := extChildren(f, element); {
	case len(children) == 0:
		return f.Get(attribute)
	case len(children) > 1:
		b.fail(owner, "Multiple "+element+" field declarations found")
	case f.Has(attribute):
		b.fail(f, "Can't use attribute '"+attribute+"' and element '"+element+"' together, only use one", owner.Get("id"))
	case children[0].Text == "":
		b.fail(f, "No valid value found in attribute '"+attribute+"' nor element '"+element+"'", owner.Get("id"))
	default:
		return children[0].Text
	}
	return ""
}
