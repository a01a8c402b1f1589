package bpmn

var bindings = map[string]Binding{"deployment": Deployment, "version": Version, "versionTag": VersionTag}

func (b *builder) callActivity(n *node, e *Element) {
	call := &Call{Case: !n.Has("calledElement")}
	e.Call, e.IsScope = call, e.Outer() == e
	switch hasCase := hasExt(n, "caseRef"); {
	case call.Case && !hasCase:
		b.fail(n, "Missing attribute 'calledElement' or 'caseRef'")
	case !call.Case && hasCase:
		b.fail(n, "The attributes 'calledElement' or 'caseRef' cannot be used together: Use either 'calledElement' or 'caseRef'")
	}
	if call.Case {
		call.Target = b.target(n, ext(n, "caseRef"), "case")
	} else {
		if class, set := lookupExt(n, "variableMappingClass"); set {
			call.VariableMapping = &Implementation{Class: class, Line: n.Line}
		} else if delegate := b.extExpr(n, "variableMappingDelegateExpression"); delegate != nil {
			call.VariableMapping = &Implementation{DelegateExpression: delegate, Line: n.Line}
		}
		call.Target = b.target(n, n.Get("calledElement"), "calledElement")
	}
	call.In, call.BusinessKey = b.inMappings(n)
	for _, out := range extChildren(extensions(n), "out") {
		call.Out = append(call.Out, b.mapping(out, e.ID))
	}
	b.finish(n, e)
}

func (b *builder) decision(n *node, e *Element) {
	d := &Decision{Target: b.target(n, ext(n, "decisionRef"), "decisionRef")}
	e.IsScope, e.Implementation = true, &Implementation{Decision: d, Line: n.Line}
	e.Implementation.readResultVariable(n)
	switch mapper, set := lookupExt(n, "mapDecisionResult"); mapper {
	case "singleEntry", "singleResult", "collectEntries", "resultList":
		d.MapResult = mapper
	default:
		if set {
			b.fail(n, "No decision result mapper found for name '"+mapper+
				"'. Supported mappers are 'singleEntry', 'singleResult', 'collectEntries' and 'resultList'.")
		}
	}
}

// target reads a reference to a definition from the attributes that start with prefix.
func (b *builder) target(n *node, key, prefix string) Target {
	binding := ext(n, prefix+"Binding")
	t := Target{Key: b.expr(n, key), Binding: bindings[binding]}
	selector := func(name string, neededBy Binding) *Expr {
		if t.Binding == neededBy && !hasExt(n, name) {
			b.fail(n, "Missing attribute '"+name+"' when '"+prefix+"Binding' has value '"+binding+"'")
		}
		return b.extExpr(n, name)
	}
	t.Version = selector(prefix+"Version", Version)
	t.VersionTag = selector(prefix+"VersionTag", VersionTag)
	if ext(n, prefix+"TenantId") != "" {
		t.TenantID = b.extExpr(n, prefix+"TenantId")
	}
	return t
}

// inMappings reads the camunda:in of a call activity or a signal definition.
func (b *builder) inMappings(n *node) (mappings []Mapping, businessKey *Expr) {
	for _, in := range extChildren(extensions(n), "in") {
		if in.Get("businessKey") != "" {
			businessKey = b.attrExpr(in, "businessKey")
		} else {
			mappings = append(mappings, b.mapping(in, n.Get("id")))
		}
	}
	return mappings, businessKey
}

func (b *builder) mapping(n *node, id string) Mapping {
	m := Mapping{All: n.Get("variables") == "all", Local: n.Get("local") == "true", Line: n.Line}
	if m.All {
		return m
	}
	m.Source, m.Target = n.Get("source"), n.Get("target")
	switch {
	case m.Source != "":
	case n.Has("source"):
		b.fail(n, "Empty attribute 'source' when passing variables", id)
	case n.Get("sourceExpression") != "":
		m.SourceExpression = b.attrExpr(n, "sourceExpression")
	case n.Has("sourceExpression"):
		b.fail(n, "Empty attribute 'sourceExpression' when passing variables", id)
	default:
		b.fail(n, "Missing parameter 'source' or 'sourceExpression' when passing variables", id)
	}
	switch {
	case !n.Has("target"):
		b.fail(n, "Missing attribute 'target' when attribute 'source' or 'sourceExpression' is set", id)
	case m.Target == "":
		b.fail(n, "Empty attribute 'target' when attribute 'source' or 'sourceExpression' is set", id)
	}
	return m
}
