package bpmnfile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

// WithHistoryTimeToLive returns text, from Decode, with a historyTimeToLive on
// each executable process that lacks one. No line moves. It returns text itself
// if nothing is lacking, or if it is not XML.
func WithHistoryTimeToLive(text []byte, days int) []byte {
	root, err := xmltree.Parse(text)
	if err != nil {
		return text
	}
	var edited []byte
	copied := 0
	for _, process := range root.Named("process") {
		if !strings.EqualFold(strings.TrimSpace(process.Get("isExecutable")), "true") {
			continue
		}
		if at, insert := timeToLiveEdit(text, process, days); insert != "" {
			edited = append(append(edited, text[copied:at]...), insert...)
			copied = at
		}
	}
	if edited == nil {
		return text
	}
	return append(edited, text[copied:]...)
}

// timeToLiveEdit returns what to insert into the start tag of process, and where.
func timeToLiveEdit(text []byte, process *xmltree.Node, days int) (at int, insert string) {
	const name = "historyTimeToLive"
	if a := extensionAttribute(process, name); a != nil {
		if a.Value != "" {
			return 0, ""
		}
		// Older Modelers leave an empty attribute behind. Skip whole attributes up to it.
		upToValue := regexp.MustCompile(`^<\S+(?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*?\s+` + regexp.QuoteMeta(a.Qualified()) + `\s*=\s*["']`)
		return process.Offset + len(upToValue.Find(text[process.Offset:])), fmt.Sprint(days)
	}
	at = process.Offset + bytes.IndexAny(text[process.Offset:], " \t\r\n")
	if uri, _ := process.Namespace("camunda"); uri == bpmn.CamundaNamespace {
		return at, fmt.Sprintf(` camunda:%s="%d"`, name, days)
	}
	prefix := "taskrig"
	for _, taken := process.Namespace(prefix); taken; _, taken = process.Namespace(prefix) {
		prefix += "_"
	}
	return at, fmt.Sprintf(` xmlns:%s=%q %[1]s:%[3]s="%[4]d"`, prefix, bpmn.CamundaNamespace, name, days)
}

func extensionAttribute(n *xmltree.Node, name string) *xmltree.Attr {
	for i, a := range n.Attrs {
		if a.Local == name && bpmn.IsExtensionNamespace(a.Space) {
			return &n.Attrs[i]
		}
	}
	return nil
}
