package check

import (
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
	local map[local]bool
	exprs expressions
}

// A local is a variable that exists only inside an element.
type local struct {
	in   *bpmn.Element
	name string
}

func surveyVariables(p *bpmn.Process, exprs expressions) *variables {
	v := &variables{map[*bpmn.Element]int{}, map[string]int{}, map[string]bool{}, map[local]bool{}, exprs}
	v.visit(p.Root)
	for _, e := range p.Elements {
		for _, name := range localsOf(e) {
			v.named[name], v.local[local{e, name}] = true, true
		}
		for _, name := range slices.Concat(v.writtenBy(e), v.writtenOn("start", e)) {
			v.named[name] = true
		}
	}
	return v
}

// visit ranks scope and then its content, breadth first from its start events.
func (v *variables) visit(scope *bpmn.Element) {
	rank := len(v.rank)
	v.rank[scope] = rank
	v.learn(rank, v.readOnEntry(scope))
	v.learn(rank, v.writtenOn("start", scope))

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
					v.learn(len(v.rank), v.readBy(f.Condition.Expr))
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
	v.learn(len(v.rank), v.writtenBy(scope))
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
		if v.local[local{e, name}] {
			return true
		}
	}
	return false
}

// readBy returns the variables without which the expressions fail.
func (v *variables) readBy(exprs ...*bpmn.Expr) []string {
	var names []string
	for _, e := range exprs {
		beans := map[string]bool{}
		for _, bean := range v.beansIn(e) {
			beans[bean] = true
		}
		for _, name := range v.exprs.of(e).Required {
			if !beans[name] {
				names = append(names, name)
			}
		}
	}
	return names
}

// readByMappings returns the variables without which the mappings fail.
func (v *variables) readByMappings(parameters ...bpmn.Parameter) []string {
	var names []string
	for _, value := range values(parameters) {
		names = append(append(names, v.readBy(value.Text)...), readByScript(value.Script)...)
	}
	return names
}

// readOnEntry returns the variables without which a token cannot enter e.
func (v *variables) readOnEntry(e *bpmn.Element) []string {
	var exprs []*bpmn.Expr
	if code := e.Implementation; code != nil {
		exprs = append(exprs, code.Expression)
	}
	if external := e.External(); external != nil {
		exprs = append(exprs, external.Topic)
	}
	if task := e.UserTask; task != nil {
		exprs = append(exprs, task.Name, task.Assignee, task.DueDate)
	}
	if e.Loop != nil {
		exprs = append(exprs, e.Loop.Cardinality, e.Loop.Collection)
	}
	return append(v.readBy(exprs...), v.readByMappings(e.Inputs...)...)
}

// beansIn returns the names in e that seem to be Java beans: the model never
// sets them, and e calls a method on them that no plain value has.
func (v *variables) beansIn(e *bpmn.Expr) []string {
	var beans []string
	for _, call := range v.exprs.of(e).Calls {
		if !v.named[call.Receiver] && !slices.Contains(valueMethods, call.Method) {
			beans = append(beans, call.Receiver)
		}
	}
	return beans
}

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

// writtenOn returns the variables that e's execution listeners for an event set.
func (v *variables) writtenOn(event string, e *bpmn.Element) []string {
	var names []string
	for _, listener := range e.Listeners {
		if listener.Event == event {
			names = append(names, v.writtenByCode(&listener.Implementation)...)
		}
	}
	return names
}

func (v *variables) writtenByCode(code *bpmn.Implementation) []string {
	return append(writtenByScript(code.Script), v.exprs.of(code.Expression).Written...)
}

// writtenBy returns the variables that the model says e leaves behind.
func (v *variables) writtenBy(e *bpmn.Element) []string {
	names := v.writtenOn("end", e)
	for _, output := range e.Outputs {
		names = append(names, output.Name)
	}
	if e.Implementation != nil {
		names = append(append(names, e.Implementation.ResultVariable), v.writtenByCode(e.Implementation)...)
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
