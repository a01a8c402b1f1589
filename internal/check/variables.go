package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// variables estimates which variables exist when an element is reached. A model
// declares none, so a variable counts as set once something before writes or reads it.
type variables struct {
	rank  map[*bpmn.Element]int // an element that every path to another passes ranks before it
	known map[string]int        // the rank from which a variable exists
	named map[string]bool       // the variables that the model writes anywhere
	exprs expressions
}

func surveyVariables(p *bpmn.Process, exprs expressions) *variables {
	v := &variables{map[*bpmn.Element]int{}, map[string]int{}, map[string]bool{}, exprs}
	v.visit(p.Root)
	for _, e := range p.Elements {
		for _, name := range slices.Concat(localsOf(e), writtenBy(e)) {
			v.named[name] = true
		}
	}
	return v
}

// visit ranks scope and then its content, breadth first from its start events.
func (v *variables) visit(scope *bpmn.Element) {
	rank := len(v.rank)
	v.rank[scope] = rank
	v.learn(rank, v.readBy(valueExpressions(scope.Inputs)))

	var queue []*bpmn.Element
	for _, e := range scope.Children {
		if e.Kind == bpmn.StartEvent || scope.Kind == bpmn.MultiInstanceBody {
			queue = append(queue, e)
		}
	}
	for _, roots := range [][]*bpmn.Element{queue, scope.Children} { // then those that no flow reaches
		for queue = slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
			e := queue[0]
			if _, visited := v.rank[e]; visited {
				continue
			}
			v.visit(e)
			for _, f := range e.Outgoing {
				if f.Condition != nil {
					v.learn(len(v.rank), v.readBy([]*bpmn.Expr{f.Condition.Expr}))
				}
				queue = append(queue, f.Target)
			}
			for _, event := range e.Catchers {
				if event.Parent == scope {
					queue = append(queue, event)
				}
			}
		}
	}
	v.learn(len(v.rank), writtenBy(scope))
}

func (v *variables) learn(rank int, names []string) {
	for _, name := range names {
		if _, known := v.known[name]; !known {
			v.known[name] = rank
		}
	}
}

// existsAt reports whether a variable seems to be set while e waits.
func (v *variables) existsAt(e *bpmn.Element, name string) bool {
	if from, known := v.known[name]; known && from <= v.rank[e] {
		return true
	}
	for ; e != nil; e = e.Parent {
		if slices.Contains(localsOf(e), name) {
			return true
		}
	}
	return false
}

// readBy returns the variables without which the expressions fail.
func (v *variables) readBy(exprs []*bpmn.Expr) []string {
	var names []string
	for _, e := range exprs {
		if e == nil || v.exprs[e.Index] == nil {
			continue
		}
		beans := v.beansIn(e)
		for _, name := range v.exprs[e.Index].Identifiers() {
			guarded := strings.Contains(e.Text, "'"+name+"'") || strings.Contains(e.Text, `"`+name+`"`) // as by hasVariable
			if !guarded && !slices.Contains(beans, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// beansIn returns the names in e that seem to be Java beans: the model never
// sets them, and e calls a method on them that no plain value has.
func (v *variables) beansIn(e *bpmn.Expr) []string {
	if e == nil || v.exprs[e.Index] == nil || v.exprs[e.Index].Receivers() == nil {
		return nil
	}
	var beans []string
	for _, call := range methodCall.FindAllStringSubmatch(e.Text, -1) {
		name, method := call[1], call[2]
		if slices.Contains(v.exprs[e.Index].Receivers(), name) && !v.named[name] && !slices.Contains(valueMethods, method) && !slices.Contains(beans, name) {
			beans = append(beans, name)
		}
	}
	return beans
}

var methodCall = regexp.MustCompile(`([\pL\d_$]+)\s*\.\s*(\w+)\s*\(`)

// valueMethods are the usual methods of strings, numbers, collections, dates and Spin's values.
var valueMethods = strings.Fields(`
	after before boolValue booleanValue charAt compareTo concat contains containsAll containsKey containsValue doubleValue
	elements endsWith entrySet equals equalsIgnoreCase fieldNames get getOrDefault getTime hasProp indexOf intValue isArray
	isBlank isEmpty isNull isObject jsonPath keySet length longValue mapTo matches numberValue prop replace replaceAll size
	split startsWith stringValue subList substring toLowerCase toString toUpperCase trim value values xPath add put remove append`)

// localsOf returns the variables that exist only inside e.
func localsOf(e *bpmn.Element) []string {
	var names []string
	for _, input := range e.Inputs {
		names = append(names, input.Name)
	}
	if e.Loop != nil {
		names = append(names, e.Loop.ElementVariable, "loopCounter", "nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances")
	}
	return names
}

// writtenBy returns the variables that the model says e leaves behind.
func writtenBy(e *bpmn.Element) []string {
	var names []string
	for _, output := range e.Outputs {
		names = append(names, output.Name)
	}
	if e.Implementation != nil {
		names = append(names, e.Implementation.ResultVariable)
	}
	if e.Event != nil {
		names = append(names, e.Event.CodeVariable, e.Event.MessageVariable, e.Event.Initiator)
	}
	if e.Form != nil {
		for _, field := range e.Form.Fields {
			names = append(names, field.ID)
		}
	}
	if e.Call != nil {
		for _, out := range e.Call.Out {
			names = append(names, out.Target)
		}
	}
	return names
}

// values returns the values of parameters, and all that are nested in them.
func values(parameters []bpmn.Parameter) []bpmn.Value {
	var all []bpmn.Value
	for _, p := range parameters {
		all = append(all, p.Value)
	}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].List...)
		for _, entry := range all[i].Map {
			all = append(all, bpmn.Value{Kind: bpmn.TextValue, Text: entry.Key}, entry.Value)
		}
	}
	return all
}

func valueExpressions(parameters []bpmn.Parameter) []*bpmn.Expr {
	var exprs []*bpmn.Expr
	for _, value := range values(parameters) {
		if value.Text != nil {
			exprs = append(exprs, value.Text)
		}
	}
	return exprs
}
