package bpmn

// form reads the form of a user task or start event. It is never nil.
func (b *builder) form(n *node) *Form {
	f := &Form{}
	container := extensions(n)
	for _, property := range extChildren(container, "formProperty") {
		b.checkFormProperty(property)
	}
	if data := b.extChild(container, "formData"); data != nil {
		f.BusinessKey = data.Get("businessKey")
		for _, field := range extChildren(data, "formField") {
			f.Fields = append(f.Fields, b.formField(field))
		}
	}

	if hasExt(n, "formKey") && hasExt(n, "formRef") {
		b.fail(n, "Invalid element definition: only one of the attributes formKey and formRef is allowed.")
	}
	if f.Key, f.Ref = b.extExpr(n, "formKey"), b.extExpr(n, "formRef"); f.Ref == nil {
		return f
	}
	binding, set := lookupExt(n, "formRefBinding")
	switch f.RefBinding = binding; binding {
	case "deployment", "latest":
	case "version":
		if f.RefVersion = b.extExpr(n, "formRefVersion"); f.RefVersion == nil {
			b.abortExplained(n, nullExpression, "Missing attribute 'formRefVersion' when 'formRefBinding' has value 'version'")
		}
	default:
		if !set {
			binding = "null"
		}
		b.fail(n, "Invalid element definition: value for formRefBinding attribute has to be one of [deployment, latest, version] but was "+binding)
	}
	return f
}

func (b *builder) formField(n *node) FormField {
	f := FormField{ID: n.Get("id"), Type: n.Get("type"), DatePattern: n.Get("datePattern"), Line: n.Line}
	if f.ID == "" {
		b.fail(n, "attribute id must be set for FormFieldGroup and must have a non-empty value")
		if !n.Has("id") {
			b.giveUp("")
		}
	}
	f.Label = b.attrExpr(n, "label")
	b.extChild(n, "properties")
	for _, c := range extChildren(b.extChild(n, "validation"), "constraint") {
		b.checkConstraint(c)
		f.Constraints = append(f.Constraints, Property{c.Get("name"), c.Get("config"), !c.Has("config"), c.Line})
	}
	if !n.Has("type") {
		b.fail(n, "form field must have a 'type' attribute")
	}
	b.checkFormType(n)
	for _, v := range extChildren(n, "value") {
		f.Values = append(f.Values, Property{v.Get("id"), v.Get("name"), !v.Has("name"), v.Line})
	}
	f.Default = b.attrExpr(n, "defaultValue")
	return f
}

func (b *builder) checkConstraint(n *node) {
	switch name, config := orNull(n, "name"), n.Get("config"); name {
	case "min", "max", "minlength", "maxlength", "required", "readonly":
	case "validator":
		if config == "" {
			b.fail(n, "validator configuration needs to provide either a fully qualified classname "+
				"or an expression resolving to a custom FormFieldValidator implementation.")
		} else if startsAsExpression(config) {
			b.expr(n, config)
		}
	default:
		b.fail(n, "Cannot find validator implementation for name '"+name+"'.")
	}
}

func (b *builder) checkFormType(n *node) {
	switch kind, set := n.Lookup("", "type"); kind {
	case "string", "long", "boolean", "date", "enum":
	default:
		if set {
			b.fail(n, "unknown type '"+kind+"'")
		}
	}
}

// checkFormProperty judges the forerunner of form fields, which only form submission uses.
func (b *builder) checkFormProperty(n *node) {
	if !n.Has("id") {
		b.fail(n, "attribute 'id' is required")
	}
	b.checkFormType(n)
	for _, name := range [...]string{"required", "readable", "writable"} {
		if text, set := n.Lookup("", name); set {
			if _, valid := switchWords[text]; !valid {
				b.fail(n, "attribute '"+name+"' must be one of {on|yes|true|enabled|active|off|no|false|disabled|inactive}")
			}
		}
	}
	b.attrExpr(n, "expression")
	b.attrExpr(n, "default")
}
