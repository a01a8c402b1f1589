package happypath

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// A guess lists values worth trying for a variable, or for a field within one.
// Guesses come from the look of expressions and may be wrong: trials decide.
type guess struct {
	variable string
	fields   []string
	json     bool // read with Spin's prop or elements
	lenient  bool // read in a way that tolerates its absence
	values   []any
}

type guesses []*guess

const (
	quoted  = `'[^']*'|"[^"]*"`
	literal = quoted + `|-?\d+(?:\.\d+)?|\b(?:true|false|null)\b`
	compare = `\s*(?:[=!<>]=|[<>]|\b(?:eq|ne|lt|le|gt|ge)\b)\s*`
	name    = `[\pL_][\pL\d_]*`
	field   = `\.prop\((` + quoted + `)\)|\[(` + quoted + `)\]|\.(` + name + `)(\()?`
	example = "example"
)

var (
	// A use is a variable with what follows it. Other string literals match too, so that their words do not.
	use = regexp.MustCompile(`(?:(` + literal + `)` + compare + `)?(?:\w+\.getVariable\((` + quoted + `)\)|(` + name + `))` +
		`((?:\.` + name + `(?:\([^()]*\))?|\[(?:` + quoted + `)\])*)(?:` + compare + `(` + literal + `)|(\s*[-+*/%]))?|` + quoted)
	fieldPart     = regexp.MustCompile(field)
	argument      = regexp.MustCompile(`\.(?:equals|equalsIgnoreCase|contains|startsWith|endsWith)\((` + quoted + `)\)`)
	askedInScript = regexp.MustCompile(`getVariable\((` + quoted + `)\)`)
	embedded      = regexp.MustCompile(`(?s)[$#]\{(.*?)\}`)
)

// guessAll reads the models' expressions, the most telling places first.
func guessAll(goal Goal) guesses {
	var all guesses
	for _, model := range goal.Models {
		for _, process := range model.Processes {
			for _, flow := range process.Flows {
				all.readCondition(flow.ID, flow.Condition)
			}
			for _, element := range process.Elements {
				all.readElement(element)
			}
		}
	}
	for _, model := range goal.Models {
		for _, expr := range model.Expressions {
			all.read(expr, example)
		}
	}
	for _, resource := range goal.Resources {
		for _, m := range askedInScript.FindAllSubmatch(resource.Content, -1) {
			all.add(guess{variable: unquote(string(m[1])), lenient: true, values: []any{example, "{}"}})
		}
	}
	return all
}

func (all *guesses) readCondition(owner string, condition *bpmn.Condition) {
	if condition != nil {
		all.read(condition.Expr, true, false)
		all.add(guess{variable: conditionOf(owner), values: []any{true, false}})
	}
}

// conditionOf names the result of a condition that needs a stub.
func conditionOf(owner string) string { return "the condition of " + owner }

func (all *guesses) readElement(e *bpmn.Element) {
	date := epoch.AddDate(0, 0, 1).Format("2006-01-02T15:04:05Z")
	if e.Event != nil {
		all.readCondition(e.ID, e.Event.Condition)
		if timer := e.Event.Timer; timer != nil {
			all.read(timer.Expr, [...]any{bpmn.TimeDate: date, bpmn.TimeDuration: "PT1M", bpmn.TimeCycle: "R1/PT1M"}[timer.Kind], 1)
		}
	}
	if task := e.UserTask; task != nil {
		all.read(task.DueDate, date)
		all.read(task.FollowUpDate, date)
		all.read(task.Priority, 1)
	}
	if external := e.External(); external != nil {
		all.read(external.Priority, 1)
		for _, definition := range external.Errors {
			all.read(definition.Expression, false, true)
		}
	}
	if loop := e.Loop; loop != nil {
		lists := []any{[]any{example}, []any{1}, []any{map[string]any{}}, []any{}}
		all.read(loop.Cardinality, 1)
		all.read(loop.Collection, lists...)
		all.read(loop.CompletionCondition, false, true)
		if loop.CollectionVariable != "" {
			all.add(guess{variable: loop.CollectionVariable, values: lists})
		}
	}
}

// read notes the variables of an expression. One that is compared with nothing gets the fallbacks.
func (all *guesses) read(expr *bpmn.Expr, fallbacks ...any) {
	if expr == nil {
		return
	}
	for _, code := range embedded.FindAllStringSubmatch(expr.Text, -1) {
		for _, m := range use.FindAllStringSubmatch(code[1], -1) {
			before, asked, bare, chain, after, arithmetic := m[1], m[2], m[3], m[4], m[5], m[6]
			g := guess{variable: unquote(asked) + bare, lenient: asked != "", values: around(cmp.Or(before, after))}
			if arithmetic != "" {
				g.values = []any{1}
			}
			if g.variable != "" && g.follow(chain) {
				if len(g.values) == 0 {
					g.values = fallbacks
				}
				all.add(g)
			}
		}
	}
}

// follow reads the fields and the first method after a variable. It reports false for what looks like a bean.
func (g *guess) follow(chain string) bool {
	for _, part := range fieldPart.FindAllStringSubmatch(chain, -1) {
		prop, index, member, isCall := part[1], part[2], part[3], part[4] != ""
		if !isCall {
			g.fields, g.json = append(g.fields, unquote(prop+index)+member), g.json || prop != ""
			continue
		}
		switch member {
		case "elements":
			g.json, g.values = true, []any{[]any{example}, []any{map[string]any{}}, []any{}}
		case "size", "isEmpty", "get":
			g.values = []any{[]any{example}, []any{}}
		case "equals", "equalsIgnoreCase", "contains", "startsWith", "endsWith", "length", "concat", "trim", "toString", "toLowerCase", "toUpperCase":
			if text := argument.FindStringSubmatch(chain); text != nil {
				g.values = around(text[1])
			}
			g.values = append(g.values, example)
		default:
			return g.json || g.lenient
		}
		break
	}
	return true
}

// around returns values on each side of a literal, and the literal.
func around(literal string) []any {
	if n, err := strconv.Atoi(literal); err == nil {
		return []any{n, n + 1, n - 1}
	}
	if f, err := strconv.ParseFloat(literal, 64); err == nil {
		return []any{f, f + 1, f - 1}
	}
	switch literal {
	case "":
		return nil
	case "true", "false":
		return []any{true, false}
	case "null":
		return []any{example, nil}
	}
	return []any{unquote(literal), example}
}

func unquote(text string) string { return strings.Trim(text, `'"`) }

func (all *guesses) add(g guess) {
	i := slices.IndexFunc(*all, func(known *guess) bool { return known.variable == g.variable && slices.Equal(known.fields, g.fields) })
	if i < 0 {
		i, *all = len(*all), append(*all, &guess{variable: g.variable, fields: g.fields})
	}
	known := (*all)[i]
	known.json, known.lenient = known.json || g.json, known.lenient || g.lenient
	for _, value := range g.values {
		if !slices.ContainsFunc(known.values, func(v any) bool { return reflect.DeepEqual(v, value) }) {
			known.values = append(known.values, value)
		}
	}
}

func (all guesses) knows(variable string) bool {
	return slices.ContainsFunc(all, func(g *guess) bool { return g.variable == variable })
}
