package bpmn

import "strings"

// Foreign describes code that only a JVM or a DMN engine can run.
type Foreign struct {
	What string // such as "Java class" or "groovy script"
	Name string // the class, bean, connector id or decision key; may be empty
}

// Foreign reports what a stub must stand in for. Expressions and JavaScript are not foreign.
func (i *Implementation) Foreign() (Foreign, bool) {
	switch {
	case i.Class != "":
		return Foreign{"Java class", i.Class}, true
	case i.DelegateExpression != nil:
		return Foreign{"Java delegate", strings.TrimSpace(strings.Trim(i.DelegateExpression.Text, "$#{} "))}, true
	case i.Connector != nil:
		return Foreign{"connector", i.Connector.ID}, true
	case i.Decision != nil:
		return Foreign{"DMN decision", i.Decision.Key.Text}, true
	case i.Builtin != "":
		return Foreign{"built-in task", i.Builtin}, true
	case i.Script != nil:
		return i.Script.Foreign()
	}
	return Foreign{}, false
}

// Foreign reports what a stub must stand in for, unless the script is JUEL or JavaScript.
func (s *Script) Foreign() (Foreign, bool) {
	if s.IsJUEL() || s.IsJavaScript() {
		return Foreign{}, false
	}
	return Foreign{s.Language + " script", s.Resource}, true
}

func (s *Script) IsJUEL() bool { return strings.EqualFold(s.Language, "juel") }

func (s *Script) IsJavaScript() bool {
	switch strings.ToLower(s.Language) {
	case "javascript", "js", "ecmascript", "graal.js":
		return true
	}
	return false
}
