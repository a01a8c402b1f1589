package models

import (
	"maps"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/xmltree"
)

// Vocabulary is what steps can say to a set of models. It is read from the XML
// afresh, and not by the fake's parser, which is under test.
type Vocabulary struct {
	Processes     []Process
	Messages      []string
	StartMessages []string
	Signals       []string
	ErrorCodes    []string
	Variables     Variables
}

// Process is an executable process.
type Process struct {
	Key      string
	Called   bool // by another of the models
	Elements []string
	Flows    []string
}

// Read gathers the vocabulary of the models. It skips those that are not XML.
func Read(models lockstep.Models) *Vocabulary {
	v := &Vocabulary{Variables: Variables{}}
	var called []string
	for _, name := range slices.Sorted(maps.Keys(models)) {
		if doc, err := xmltree.Parse(models[name]); err == nil {
			v.add(doc)
			called = append(called, calledKeys(doc)...)
		}
	}
	for i, process := range v.Processes {
		v.Processes[i].Called = slices.Contains(called, process.Key)
	}
	return v
}

func (v *Vocabulary) add(doc *xmltree.Document) {
	messages := map[string]string{}
	for _, node := range doc.Nodes {
		v.Variables.learn(node)
		switch node.Name {
		case "process":
			if isExecutable(node) {
				process := Process{Key: node.Attr("id")}
				process.add(node)
				v.Processes = append(v.Processes, process)
			}
		case "message":
			messages[node.Attr("id")] = node.Attr("name")
			v.Messages = append(v.Messages, node.Attr("name"))
		case "signal":
			v.Signals = append(v.Signals, node.Attr("name"))
		case "error":
			v.ErrorCodes = append(v.ErrorCodes, node.Attr("errorCode"))
		}
	}
	for _, node := range doc.Nodes {
		if node.Name == "messageEventDefinition" && node.Parent.Name == "startEvent" && node.Parent.Parent.Name == "process" {
			v.StartMessages = append(v.StartMessages, messages[node.Attr("messageRef")])
		}
	}
}

func (p *Process) add(scope *xmltree.Node) {
	for _, node := range scope.Children {
		if node.Name == "sequenceFlow" {
			p.Flows = append(p.Flows, node.Attr("id"))
		} else if IsElement(node) {
			p.Elements = append(p.Elements, node.Attr("id"))
			p.add(node)
		}
	}
}

// IsElement reports whether a node is an activity, an event or a gateway.
func IsElement(node *xmltree.Node) bool {
	return slices.ContainsFunc([]string{"task", "Task", "Event", "Gateway", "subProcess", "transaction", "callActivity"},
		func(suffix string) bool { return strings.HasSuffix(node.Name, suffix) })
}

func isExecutable(process *xmltree.Node) bool {
	return strings.EqualFold(process.Attr("isExecutable"), "true")
}

func calledKeys(doc *xmltree.Document) []string {
	var keys []string
	for _, node := range doc.Nodes {
		if key := node.Attr("calledElement"); strings.Contains(key, "{") {
			keys = append(keys, anyCallee)
		} else if key != "" {
			keys = append(keys, strings.TrimSpace(key))
		}
	}
	return keys
}
