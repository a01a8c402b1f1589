package models

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/xmltree"
)

// withoutJVM rewrites what needs its team's Java code, so that both engines get
// past it: such a task becomes an external task, such a listener goes. It also
// keeps a stranger's scripts, shell commands and mails from running on the real
// engine. It returns how many places it rewrote.
func withoutJVM(doc *xmltree.Document) (rewritten int) {
	for _, node := range doc.Nodes {
		if rewrite(doc, node) {
			rewritten++
		}
	}
	return rewritten
}

func rewrite(doc *xmltree.Document, node *xmltree.Node) bool {
	switch node.Name {
	case "serviceTask", "sendTask", "businessRuleTask", "messageEventDefinition":
		kind := node.Attr("type")
		builtIn := kind != "" && !strings.EqualFold(kind, "external")
		if !builtIn && !callsJava(node) && node.Attr("decisionRef") == "" && node.Find("connector") == nil {
			return false
		}
		doc.SetAttrs(node, `xmlns:walk="`+camundaNamespace+`" walk:type="external" walk:topic="java"`,
			"class", "delegateExpression", "expression", "type", "topic", "decisionRef", "resultVariable", "resultVariableName")
	case "connector":
		doc.Replace(node, "")
	case "executionListener", "taskListener":
		script := node.Find("script")
		if !callsJava(node) && (script == nil || isPortable(script, script.Attr("scriptFormat"), script.Text)) {
			return false
		}
		doc.Replace(node, "")
	case "scriptTask":
		return rewriteScriptTask(doc, node)
	case "script":
		if node.Parent.Name == "scriptTask" || isPortable(node, node.Attr("scriptFormat"), node.Text) {
			return false
		}
		doc.Replace(node, "scripted")
	case "conditionExpression", "condition":
		if node.Attr("language") == "" || isPortable(node, node.Attr("language"), node.Text) {
			return false
		}
		doc.SetAttrs(node, "", "language", "resource")
		doc.SetText(node, fmt.Sprintf("${scripted%d}", len(node.Text)))
	case "callActivity":
		if node.Attr("variableMappingClass")+node.Attr("variableMappingDelegateExpression") == "" {
			return false
		}
		doc.SetAttrs(node, "", "variableMappingClass", "variableMappingDelegateExpression")
	default:
		return false
	}
	return true
}

func rewriteScriptTask(doc *xmltree.Document, task *xmltree.Node) bool {
	source := ""
	at := slices.IndexFunc(task.Children, func(n *xmltree.Node) bool { return n.Name == "script" })
	if at >= 0 {
		source = task.Children[at].Text
	}
	if isPortable(task, task.Attr("scriptFormat"), source) {
		return false
	}
	if at >= 0 {
		doc.Replace(task.Children[at], "")
	}
	doc.SetAttrs(task, `scriptFormat="juel"`, "scriptFormat", "resource")
	doc.Append(task, `<script xmlns="`+BPMNNamespace+`">${true}</script>`)
	return true
}

var (
	receiver = regexp.MustCompile(`(?:^|[^\w.)])(\w+)\s*\.\s*\w+\s*\(`)
	// beyondTheProcess finds scripts that reach Java or the host, or that do not repeat themselves.
	beyondTheProcess = regexp.MustCompile(`(?i)java|\borg\.|\bcom\.|Packages|Polyglot|\bload|\bexit\b|\bquit\b|\beval\b|Class\b|Services?\b|ProcessEngine|random|\bDate\b|\bwhile\b`)
)

func callsJava(node *xmltree.Node) bool {
	expression := node.Attr("expression")
	callsBean := slices.ContainsFunc(receiver.FindAllStringSubmatch(expression, -1), func(match []string) bool {
		return match[1] != "execution" && match[1] != "task"
	})
	return node.Attr("class")+node.Attr("delegateExpression") != "" || callsBean || beyondTheProcess.MatchString(expression)
}

func isPortable(node *xmltree.Node, format, source string) bool {
	known := slices.Contains([]string{"", "juel", "javascript", "js", "ecmascript"}, strings.ToLower(format))
	return known && node.Attr("resource") == "" && !beyondTheProcess.MatchString(source)
}
