// Package modelgen writes random valid BPMN models that nest and combine
// everything the fake supports. No model loops without a wait state.
package modelgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/exprgen"
	"github.com/taskrig/taskrig/e2e/walk/internal/xmltree"
)

// Features are the parts of BPMN that a model can use, beside external tasks.
var Features = strings.Fields(`usertask exclusive parallel inclusive eventgateway fork loop
	error timer message signal escalation conditional link terminate compensation transaction
	subprocess eventsubprocess call multi mapping async listener priority errordefinition script expression`)

type generator struct {
	*rand.Rand
	expressions *exprgen.Generator
	features    []string
	budget      int // elements left to spend
	serial      int
	callees     []string // the keys that may be called: only finished processes, so none recurses
}

// Generate returns the documents of one deployment. It draws on a random part of
// the features: a few at a time meet each other far more often than all at once would.
func Generate(r *rand.Rand, features []string) []string {
	g := &generator{Rand: r, expressions: exprgen.New(r)}
	share := pick(g, 20, 35, 35, 50, 80)
	for _, feature := range features {
		if g.chance(share) || len(features) < 6 {
			g.features = append(g.features, feature)
		}
	}
	var processes []string
	if g.has("call") {
		for _, key := range []string{"leaf", "middle"}[:1+g.IntN(2)] {
			processes = slices.Insert(processes, 0, g.process(key, 1+g.IntN(4), false))
			g.callees = append(g.callees, key)
		}
	}
	processes = slices.Insert(processes, 0, g.process("main", 3+g.IntN(12), true))
	if g.chance(30) {
		processes = []string{strings.Join(processes, "")}
	}
	documents := make([]string, len(processes))
	for i, text := range processes {
		documents[i] = header + declarations(text) + text + "</definitions>\n"
	}
	return documents
}

const header = `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn" targetNamespace="walk">
`

var (
	messages    = []string{"m1", "m2", "m3", "m4", "m5", "go"}
	signals     = []string{"s1", "s2", "s3"}
	errorCodes  = []string{"e1", "e2"}
	escalations = []string{"x1", "x2"}
)

// declarations declares the messages, signals, errors and escalations that the processes refer to.
func declarations(processes string) string {
	var out strings.Builder
	declare := func(format string, ids []string) {
		for _, id := range ids {
			if strings.Contains(processes, `Ref="`+id+`"`) {
				fmt.Fprintf(&out, format+"\n", id)
			}
		}
	}
	declare(`<message id="%[1]s" name="%[1]s"/>`, messages)
	declare(`<signal id="%[1]s" name="%[1]s"/>`, signals)
	declare(`<error id="%[1]s" name="%[1]s" errorCode="%[1]s"/>`, errorCodes)
	declare(`<escalation id="%[1]s" name="%[1]s" escalationCode="%[1]s"/>`, escalations)
	return out.String()
}

func (g *generator) process(key string, size int, isMain bool) string {
	g.budget = size
	process := newNode("process", "id", key, "isExecutable", "true", "camunda:historyTimeToLive", "30")
	if g.chance(30) {
		process.set("name", "The "+key, "camunda:versionTag", "v1")
	}
	if g.has("priority") && g.chance(40) {
		process.set(pick(g, "camunda:taskPriority", "camunda:jobPriority"), "7")
	}
	g.listen(process, "start", "end")
	s := &scope{generator: g, node: process}
	s.fill(s.start())
	if isMain {
		s.otherStarts()
	}
	return process.String()
}

func (g *generator) has(feature string) bool { return slices.Contains(g.features, feature) }
func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// maybe decides whether to use a feature here.
func (g *generator) maybe(feature string, percent int) bool {
	return g.has(feature) && g.chance(percent)
}

// some picks among the features that are on. The feature "" always is.
func (g *generator) some(features ...string) string {
	on := slices.DeleteFunc(slices.Clone(features), func(f string) bool { return f != "" && !g.has(f) })
	if len(on) == 0 {
		return ""
	}
	return pick(g, on...)
}

func (g *generator) id(stem string) string {
	g.serial++
	return fmt.Sprint(stem, g.serial)
}

func pick[T any](g interface{ IntN(int) int }, from ...T) T { return from[g.IntN(len(from))] }

// node is an XML element under construction.
type node struct {
	tag, id, text string
	attrs         []string // names and values in turn
	extensions    []*node
	children      []*node
}

func newNode(tag string, attrs ...string) *node { return (&node{tag: tag}).set(attrs...) }

func textNode(tag, text string, attrs ...string) *node {
	n := newNode(tag, attrs...)
	n.text = text
	return n
}

func (n *node) set(attrs ...string) *node {
	n.attrs = append(n.attrs, attrs...)
	return n
}

func (n *node) add(children ...*node) *node {
	n.children = append(n.children, children...)
	return n
}

func (n *node) extend(extensions ...*node) { n.extensions = append(n.extensions, extensions...) }

func (n *node) String() string {
	var out strings.Builder
	n.write(&out, "")
	return out.String()
}

func (n *node) write(out *strings.Builder, indent string) {
	fmt.Fprintf(out, "%s<%s", indent, n.tag)
	for pair := range slices.Chunk(n.attrs, 2) {
		fmt.Fprintf(out, ` %s="%s"`, pair[0], xmltree.Escape(pair[1]))
	}
	children := slices.Clone(n.children)
	slices.SortStableFunc(children, func(a, b *node) int { return schemaOrder[a.tag] - schemaOrder[b.tag] })
	if n.extensions != nil {
		children = slices.Insert(children, 0, newNode("extensionElements").add(n.extensions...))
	}
	switch {
	case len(children) > 0:
		out.WriteString(">\n")
		for _, child := range children {
			child.write(out, indent+"  ")
		}
		fmt.Fprintf(out, "%s</%s>\n", indent, n.tag)
	case n.text != "":
		fmt.Fprintf(out, ">%s</%s>\n", xmltree.Escape(n.text), n.tag)
	default:
		out.WriteString("/>\n")
	}
}

// schemaOrder moves the children that BPMN's schema wants first or last.
var schemaOrder = map[string]int{"multiInstanceLoopCharacteristics": -1, "association": 1}
