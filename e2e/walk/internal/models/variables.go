package models

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/xmltree"
)

// Variables holds what the models' expressions suggest about each variable.
type Variables map[string]*shape

// shape is what is known of a value.
type shape struct {
	compared   []any // values that it is compared with, and their neighbours
	expected   []any // values that would suit a place where it is used
	fields     Variables
	item       *shape // set for a list
	isJSON     bool   // a Spin node
	isJSONText bool   // a String that a script parses
	fixed      any    // a REST variable, given and not guessed
}

// Fix makes a variable, if the models use it, always take the given REST form.
func (v Variables) Fix(name string, variable any) {
	if s := v[name]; s != nil {
		s.fixed = variable
	}
}

// Names lists the variables in order.
func (v Variables) Names() []string { return slices.Sorted(maps.Keys(v)) }

// Draw returns a value for the variable, in REST form.
func (v Variables) Draw(name string, r *rand.Rand) any {
	s := v[name]
	switch {
	case s.fixed != nil:
		return s.fixed
	case s.isJSONText:
		return map[string]any{"value": string(lockstep.Body(s.draw(r, 0)))}
	case s.isJSON || s.item != nil && s.item.isJSON:
		return map[string]any{"type": "Json", "value": string(lockstep.Body(s.draw(r, 0)))}
	default:
		return map[string]any{"value": s.draw(r, 0)}
	}
}

func (s *shape) draw(r *rand.Rand, depth int) any {
	const deepest = 5 // a collection can be its own element variable
	switch {
	case s.item != nil && depth < deepest:
		items := make([]any, []int{0, 1, 2, 2, 3}[r.IntN(5)])
		for i := range items {
			items[i] = s.item.draw(r, depth+1)
		}
		return items
	case len(s.fields) > 0 && depth < deepest:
		object := map[string]any{}
		for _, name := range s.fields.Names() {
			object[name] = s.fields[name].draw(r, depth+1)
		}
		return object
	case len(s.compared) > 0:
		return s.compared[r.IntN(len(s.compared))]
	case len(s.expected) > 0:
		return s.expected[r.IntN(len(s.expected))]
	default:
		return []any{"one", "two", "three"}[r.IntN(3)]
	}
}

func (v Variables) of(name string) *shape {
	if v[name] == nil {
		v[name] = &shape{fields: Variables{}}
	}
	return v[name]
}

func (s *shape) list() {
	if s.item == nil {
		s.item = &shape{fields: Variables{}}
	}
}

var booleans = []any{true, false}

// expectations are the values that suit the text of an element, or an attribute, of that name.
var expectations = map[string][]any{
	"conditionExpression": booleans,
	"condition":           booleans,
	"completionCondition": booleans,
	"loopCardinality":     {0, 1, 2, 3},
	"timeDuration":        {"PT10M", "PT1H", "P1D"},
	"timeDate":            {"2030-02-01T10:00:00Z", "2031-01-01T00:00:00"},
	"timeCycle":           {"R2/PT10M", "R3/PT1H"},
	"dueDate":             {"2030-02-01T10:00:00", "P2D"},
	"followUpDate":        {"2030-02-01T10:00:00", "P1D"},
	"priority":            {1, 50},
	"taskPriority":        {1, 50},
	"jobPriority":         {1, 50},

	"calledElement":           {anyCallee},
	"failedJobRetryTimeCycle": {"R2/PT1M", "PT1M,PT5M"},
}

// learn reads the expressions in a node's text and attributes.
func (v Variables) learn(node *xmltree.Node) {
	if node.Name == "documentation" || node.Name == "text" {
		return
	}
	v.scan(node.Text, expectations[node.Name])
	for _, attr := range node.Attrs {
		used := v.scan(attr.Value, expectations[attr.Name.Local])
		if attr.Name.Local == "collection" {
			if !strings.Contains(attr.Value, "{") {
				used = v.of(attr.Value)
			}
			if used != nil {
				used.list()
				if element := node.Attr("elementVariable"); element != "" {
					used.item = v.of(element)
				}
			}
		}
	}
	switch {
	case node.Name == "loopDataInputRef":
		v.of(strings.TrimSpace(node.Text)).list()
	case node.Name == "in" && node.Attr("source") != "":
		v.of(node.Attr("source"))
	case node.Name == "script" || node.Attr("language") != "":
		v.learnScript(node.Text)
	}
}

var (
	scriptReads  = regexp.MustCompile(`execution\.getVariable\(\s*['"]\w+['"]\s*\)(?:\s*[=!<>]=?\s*(?:'[^']*'|"[^"]*"|\w+))?`)
	scriptParses = regexp.MustCompile(`(\w+)\s*=\s*JSON\.parse\((?:execution\.getVariable\(\s*['"])?(\w+)`)
	scriptFields = regexp.MustCompile(`(\w+)\.(\w+)`)
)

func (v Variables) learnScript(source string) {
	source = strings.NewReplacer("===", "==", "!==", "!=").Replace(strings.TrimSpace(source))
	if !strings.ContainsAny(source, "\n{;") && !strings.Contains(source, "var ") {
		v.scan("${"+source+"}", nil) // one line of JavaScript is much like JUEL
	}
	for _, read := range scriptReads.FindAllString(source, -1) {
		v.scan("${"+read+"}", nil)
	}
	for _, parse := range scriptParses.FindAllStringSubmatch(source, -1) {
		document := v.of(parse[2])
		document.isJSONText = true
		for _, use := range scriptFields.FindAllStringSubmatch(source, -1) {
			if use[1] == parse[1] {
				document.fields.of(use[2])
			}
		}
	}
}
