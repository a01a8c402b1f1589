package bpmn

import (
	"slices"
	"strings"
)

func noImplementation(activityType string) string {
	return "One of the attributes 'class', 'delegateExpression', 'type', or 'expression' is mandatory on " + activityType +
		". If you are using a connector, make sure the connect process engine plugin is registered with the process engine."
}

// serviceTask builds a service, send or business rule task.
func (b *builder) serviceTask(n *node, e *Element) {
	if e.Kind == BusinessRuleTask && hasExt(n, "decisionRef") {
		b.decision(n, e)
	} else {
		b.implementation(n, n, e)
	}
	b.finish(n, e)
	switch {
	case e.Implementation != nil:
	case e.Kind == SendTask && !namesImplementation(n):
		b.fail(n, "One of the attributes 'class', 'delegateExpression', 'type', or 'expression' is mandatory on sendTask.")
	default:
		b.fail(n, noImplementation(e.Type))
	}
}

func namesImplementation(n *node) bool {
	return hasExt(n, "class") || hasExt(n, "expression") || hasExt(n, "delegateExpression") || hasExt(n, "type") ||
		extensions(n).Named("connector") != nil
}

// implementation reads what e does from n, which is e's own XML element or its message definition.
func (b *builder) implementation(n, own *node, e *Element) {
	i := &Implementation{Line: n.Line}
	i.readResultVariable(n)
	refuseResult := func(attribute string) {
		if i.HasResultVariable {
			b.fail(n, "'resultVariableName' not supported for "+e.Type+" elements using '"+attribute+"'")
		}
	}
	switch kind, typed := lookupExt(n, "type"); {
	case strings.EqualFold(kind, "external"):
		e.IsScope = true
		i.External = b.external(n, own)
	case strings.EqualFold(kind, "mail"), strings.EqualFold(kind, "shell"):
		i.Builtin, i.Fields = strings.ToLower(kind), b.fields(n)
		b.checkBuiltin(n, i)
	case typed:
		b.fail(n, "Invalid usage of type attribute on "+e.Type+": '"+kind+"'")
		return
	case trim(ext(n, "class")) != "":
		refuseResult("class")
		i.Class, i.Fields = ext(n, "class"), b.fields(n)
	case hasExt(n, "delegateExpression"):
		refuseResult("delegateExpression")
		i.DelegateExpression, i.Fields = b.extExpr(n, "delegateExpression"), b.fields(n)
	case trim(ext(n, "expression")) != "":
		i.Expression = b.extExpr(n, "expression")
	default:
		if i.Connector = b.connector(n); i.Connector == nil {
			return
		}
	}
	e.Implementation = i
}

func (i *Implementation) readResultVariable(n *node) {
	if i.ResultVariable, i.HasResultVariable = lookupExt(n, "resultVariable"); !i.HasResultVariable {
		i.ResultVariable, i.HasResultVariable = lookupExt(n, "resultVariableName")
	}
}

func (b *builder) external(n, own *node) *External {
	x := &External{Topic: b.extExpr(n, "topic")}
	if x.HasTopic = x.Topic != nil; !x.HasTopic {
		b.fail(n, "External tasks must specify a 'topic' attribute in the camunda namespace")
		x.Topic = b.expr(n, "")
	}
	x.Priority = b.priority(n, "taskPriority")
	b.extChild(extensions(own), "properties")
	for _, d := range extensions(n).Named("errorEventDefinition") {
		if !d.Has("errorRef") {
			continue
		}
		if !d.Has("expression") {
			b.abortExplained(d, nullExpression, "camunda:errorEventDefinition must have an 'expression' attribute")
		}
		x.Errors = append(x.Errors, ErrorDefinition{
			ID: d.Get("id"), Code: b.errorRef(d).code, Expression: b.expr(d, d.Get("expression")), Line: d.Line,
			CodeVariable: ext(d, "errorCodeVariable"), MessageVariable: ext(d, "errorMessageVariable"),
		})
	}
	return x
}

// nullExpression is Camunda's exception for an expression that is missing.
const nullExpression = `Cannot invoke "String.length()" because "this.input" is null`

func (b *builder) connector(n *node) *Connector {
	c := b.extChild(extensions(n), "connector")
	if c == nil {
		return nil
	}
	connector := &Connector{}
	if id := b.child(c, "connectorId"); id != nil {
		connector.ID = trim(id.Text)
	}
	if connector.ID == "" {
		b.failAndGiveUp(c, "No 'id' defined for connector.")
	}
	connector.Inputs, connector.Outputs, _ = b.inputOutput(c, nearestID(n))
	return connector
}

func (b *builder) checkBuiltin(n *node, i *Implementation) {
	has := func(name string) bool {
		return slices.ContainsFunc(i.Fields, func(f Field) bool { return f.Name == name })
	}
	if i.Builtin == "mail" {
		if !has("to") {
			b.fail(n, "No recipient is defined on the mail activity")
		}
		if !has("text") && !has("html") {
			b.fail(n, "Text or html field should be provided")
		}
		return
	}
	for _, f := range i.Fields {
		if f.Expr != nil {
			b.abort(n, "The fields of a shell task cannot be expressions")
		}
		isSwitch := f.Name == "wait" || f.Name == "redirectError" || f.Name == "cleanEnv"
		if isSwitch && !strings.EqualFold(f.Text, "true") && !strings.EqualFold(f.Text, "false") {
			b.fail(n, "undefined value for shell "+f.Name+" parameter :"+f.Text)
		}
	}
	if !has("command") {
		b.fail(n, "No shell command is defined on the shell activity")
	}
}

func (b *builder) scriptTask(n *node, e *Element) {
	language, set := n.Lookup("", "scriptFormat")
	if !set {
		language = "juel"
	}
	source := b.child(n, "script")
	resource, hasResource := lookupExt(n, "resource")
	var fault string
	switch {
	case language == "":
		fault = noLanguage
	case source == nil && !hasResource:
		fault = "No script source or resource was given"
	case source == nil && resource == "":
		fault = "Script source is null"
	}
	if fault != "" {
		p := problemIn(n.Line, "Unable to process ScriptTask: "+fault)
		if source != nil {
			p = problemAt(source, p.Message, nil)
		}
		p.At.ID = e.ID
		b.errors = appendProblem(b.errors, p)
		return
	}
	e.Implementation = &Implementation{Line: n.Line}
	e.Implementation.readResultVariable(n)
	if source == nil {
		e.Implementation.Script = b.script(n, language, "", resource)
	} else {
		e.Implementation.Script = b.script(source, language, source.Text, resource)
	}
	b.finish(n, e)
}

func (b *builder) receiveTask(n *node, e *Element) {
	b.finish(n, e)
	if n.Has("messageRef") {
		e.IsScope, e.Event = true, &Event{Trigger: Message}
		b.catchMessage(n, e)
	}
}
