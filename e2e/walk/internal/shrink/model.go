package shrink

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/models"
	"github.com/taskrig/taskrig/e2e/walk/internal/xmltree"
)

// A cut edits a document at one node, and reports whether it applied there.
type cut func(*xmltree.Document, *xmltree.Node) bool

// cuts go from coarse to fine. One that breaks the model just fails its trial.
var cuts = []cut{removeAll("BPMNDiagram", "collaboration", "laneSet", "documentation", "incoming", "outgoing"),
	removePart("process"), removeHandler, endAt, bypass, removeBranch,
	removePart("extensionElements", "multiInstanceLoopCharacteristics", "executionListener", "inputParameter", "outputParameter", "in", "out"),
	removeAttr("asyncBefore"), removeAttr("asyncAfter")}

func (s *shrinker) simplifyModels() {
	for _, name := range slices.Sorted(maps.Keys(s.best.Models)) {
		for _, cut := range cuts {
			for i := 0; s.trials > 0; i++ {
				doc, err := xmltree.Parse(s.best.Models[name])
				for err == nil && i < len(doc.Nodes) && !cut(doc, doc.Nodes[i]) {
					i++
				}
				if err != nil || i >= len(doc.Nodes) {
					break
				}
				smaller := maps.Clone(s.best.Models)
				if smaller[name] = tidy(doc.String()); len(smaller[name]) < len(s.best.Models[name]) && s.try(smaller, s.best.Steps()) {
					i-- // another node has taken this place
				}
			}
		}
	}
}

func removeAll(names ...string) cut {
	return func(doc *xmltree.Document, node *xmltree.Node) bool {
		for _, other := range doc.Nodes {
			if node.Name == "definitions" && slices.Contains(names, other.Name) {
				doc.Replace(other, "")
			}
		}
		return node.Name == "definitions"
	}
}

func removePart(names ...string) cut {
	return func(doc *xmltree.Document, node *xmltree.Node) bool {
		applies := slices.Contains(names, node.Name)
		if applies {
			doc.Replace(node, "")
		}
		return applies
	}
}

func removeAttr(name string) cut {
	return func(doc *xmltree.Document, node *xmltree.Node) bool {
		doc.SetAttrs(node, "", name)
		return node.Attr(name) != ""
	}
}

func removeHandler(doc *xmltree.Document, node *xmltree.Node) bool {
	applies := node.Name == "boundaryEvent" || node.Attr("triggeredByEvent") == "true" ||
		node.Name == "startEvent" && len(where(node, "startEvent", "", "")) > 1
	if applies {
		doc.Replace(node, "")
	}
	return applies
}

// endAt makes a node a bare task with nothing after it.
func endAt(doc *xmltree.Document, node *xmltree.Node) bool {
	id := node.Attr("id")
	if !models.IsElement(node) || len(where(node, "sequenceFlow", "targetRef", id)) == 0 {
		return false
	}
	for _, flow := range where(node, "sequenceFlow", "sourceRef", id) {
		doc.Replace(flow, "")
	}
	for _, event := range where(node, "boundaryEvent", "attachedToRef", id) {
		doc.Replace(event, "")
	}
	doc.Replace(node, `<task xmlns="`+models.BPMNNamespace+`" id="`+xmltree.Escape(id)+`"/>`)
	return true
}

// bypass leads the flows into a node to its first successor.
func bypass(doc *xmltree.Document, node *xmltree.Node) bool {
	in, out := where(node, "sequenceFlow", "targetRef", node.Attr("id")), where(node, "sequenceFlow", "sourceRef", node.Attr("id"))
	if !models.IsElement(node) || len(in) == 0 || len(out) == 0 {
		return false
	}
	for _, flow := range in {
		doc.SetAttrs(flow, `targetRef="`+xmltree.Escape(out[0].Attr("targetRef"))+`"`, "targetRef")
	}
	doc.Replace(node, "")
	return true
}

func removeBranch(doc *xmltree.Document, node *xmltree.Node) bool {
	applies := node.Name == "sequenceFlow" && len(where(node, "sequenceFlow", "sourceRef", node.Attr("sourceRef"))) > 1
	if applies {
		doc.Replace(node, "")
	}
	return applies
}

// where lists a node's siblings of that name whose attribute has the value.
func where(node *xmltree.Node, name, attr, value string) []*xmltree.Node {
	return slices.DeleteFunc(slices.Clone(node.Parent.Children), func(n *xmltree.Node) bool { return n.Name != name || n.Attr(attr) != value })
}

var blankLines = regexp.MustCompile(`\n\s*\n`)

// tidy removes what a cut left dangling or unreachable.
func tidy(source string) string {
	for {
		doc, err := xmltree.Parse(source)
		if err != nil {
			return source
		}
		ids := map[string]bool{"": true}
		for _, node := range doc.Nodes {
			ids[node.Attr("id")] = true
		}
		for _, node := range doc.Nodes {
			if !ids[node.Attr("sourceRef")] || !ids[node.Attr("targetRef")] || !ids[node.Attr("attachedToRef")] || isUnreachable(node) {
				doc.Replace(node, "")
			} else if !ids[node.Attr("default")] {
				doc.SetAttrs(node, "", "default")
			}
		}
		if doc.String() == source {
			return blankLines.ReplaceAllString(source, "\n")
		}
		source = doc.String()
	}
}

func isUnreachable(node *xmltree.Node) bool {
	beginsAPath := node.Name == "startEvent" || node.Name == "boundaryEvent" || node.Attr("triggeredByEvent") == "true" ||
		strings.HasSuffix(node.Name, "CatchEvent") && node.Find("linkEventDefinition") != nil
	id := node.Attr("id")
	return models.IsElement(node) && !beginsAPath &&
		len(where(node, "sequenceFlow", "targetRef", id))+len(where(node, "association", "targetRef", id)) == 0
}
