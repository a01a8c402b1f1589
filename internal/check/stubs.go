package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

var needsStub = rule{"needs-stub", Note}

// A Stub is something that the fake cannot run, and a scenario must stand in for.
type Stub struct {
	File    string
	Process string
	Element string // the id of an element or a flow
	Line    int
	What    string // such as "Java class" or "called process"
	Name    string // of the class, bean, connector, decision or process; may be empty
}

// Stubs returns what needs a stub when the models are deployed together.
func Stubs(models ...*bpmn.Model) []Stub {
	var stubs []Stub
	calls := newCallGraph(models)
	for _, m := range models {
		exprs := expressionsOf(m)
		for _, p := range m.Processes {
			stubs = append(stubs, stubsOf(p, surveyVariables(p, exprs), calls)...)
		}
	}
	return stubs
}

// UnsetReceivers returns the variables on which a model calls a method of plain
// values, and which it never sets. The fake takes one that is missing for a bean.
func UnsetReceivers(m *bpmn.Model) []string {
	exprs := expressionsOf(m)
	var names []string
	for _, e := range m.Expressions {
		for _, call := range exprs.of(e).Calls {
			if slices.Contains(valueMethods, call.Method) {
				names = append(names, call.Receiver)
			}
		}
	}
	for _, p := range m.Processes {
		named := surveyVariables(p, exprs).named
		names = slices.DeleteFunc(names, func(name string) bool { return named[name] })
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func expressionsOf(m *bpmn.Model) (exprs expressions) {
	for _, e := range m.Expressions {
		_ = exprs.compile(e) // one that does not compile names nothing
	}
	return exprs
}

func (c *checker) reportStub(s Stub) {
	what := "its " + s.What
	if s.Name != "" {
		what = fmt.Sprintf("the %s %q", s.What, s.Name)
	}
	remedy := fmt.Sprintf("in a scenario, write s.Stub(%q, func(*fake.Call) error { return nil })", s.Element)
	if s.What == calledProcess {
		remedy = "deploy that model too, or " + remedy
	}
	c.report(needsStub, s.Element, s.Line, "the fake needs a stub for "+what, remedy)
}

const calledProcess = "called process"

// A stubFinder collects the stubs of one process.
type stubFinder struct {
	process   *bpmn.Process
	variables *variables
	id        string // of the element or flow in hand
	stubs     []Stub
	seen      map[[3]string]bool
}

func stubsOf(p *bpmn.Process, variables *variables, calls *callGraph) []Stub {
	f := stubFinder{process: p, variables: variables, seen: map[[3]string]bool{}}
	for _, e := range p.Elements {
		f.element(e, calls)
		for _, flow := range e.Outgoing {
			f.id = cmp.Or(flow.ID, e.ID)
			f.condition(flow.Condition)
			f.listeners(flow.Listeners)
		}
	}
	return f.stubs
}

func (f *stubFinder) add(line int, what bpmn.Foreign) {
	if key := [3]string{f.id, what.What, what.Name}; !f.seen[key] {
		f.seen[key] = true
		f.stubs = append(f.stubs, Stub{f.process.Model.File, f.process.ID, f.id, line, what.What, what.Name})
	}
}

func (f *stubFinder) element(e *bpmn.Element, calls *callGraph) {
	f.id = e.Inner().ID
	f.implementation(e.Implementation)
	f.listeners(e.Listeners)
	for _, value := range values(slices.Concat(e.Inputs, e.Outputs)) {
		f.expression(value.Text)
		f.script(value.Script)
	}
	if e.Event != nil {
		f.condition(e.Event.Condition)
		f.expression(e.Event.ErrorMessage)
		if e.Event.Timer != nil {
			f.expression(e.Event.Timer.Expr)
		}
	}
	if e.Loop != nil {
		f.expression(e.Loop.Cardinality, e.Loop.Collection, e.Loop.CompletionCondition)
	}
	if t := e.UserTask; t != nil {
		f.listeners(t.Listeners)
		f.expression(slices.Concat(t.CandidateUsers, t.CandidateGroups, []*bpmn.Expr{t.Assignee, t.DueDate, t.FollowUpDate})...)
	}
	if call := e.Call; call != nil {
		f.implementation(call.VariableMapping)
		f.expression(call.Key, call.BusinessKey)
		for _, mapping := range slices.Concat(call.In, call.Out) {
			f.expression(mapping.SourceExpression)
		}
		switch {
		case call.Case && call.Key.Text != "":
			f.add(e.Line, bpmn.Foreign{What: "CMMN case", Name: call.Key.Text})
		case call.Key.Text != "" && call.Key.IsLiteral() && !calls.exists[call.Key.Text]:
			f.add(e.Line, bpmn.Foreign{What: calledProcess, Name: call.Key.Text})
		}
	}
}

func (f *stubFinder) listeners(listeners []*bpmn.Listener) {
	for _, l := range listeners {
		f.implementation(&l.Implementation)
	}
}

func (f *stubFinder) implementation(i *bpmn.Implementation) {
	if i == nil {
		return
	}
	if i.Script != nil {
		f.script(i.Script)
	} else if foreign, ok := i.Foreign(); ok {
		f.add(i.Line, foreign)
	}
	f.expression(i.Expression)
}

func (f *stubFinder) condition(c *bpmn.Condition) {
	if c != nil {
		f.expression(c.Expr)
		f.script(c.Script)
	}
}

func (f *stubFinder) script(s *bpmn.Script) {
	if s == nil {
		return
	}
	if foreign, ok := s.Foreign(); ok {
		f.add(s.Line, foreign)
	} else if s.Resource != "" {
		f.add(s.Line, bpmn.Foreign{What: "script resource", Name: s.Resource})
	} else {
		f.engineServices(s.Line, s.Source)
	}
}

// engineServices finds code that reaches for the engine's Java API, most often to correlate a message.
func (f *stubFinder) engineServices(line int, source string) {
	if engineAccess.MatchString(source) {
		f.add(line, bpmn.Foreign{What: "call of the engine's Java API"})
	}
}

var engineAccess = regexp.MustCompile(`\.(?:getP|p)rocessEngine(?:Services)?\b`)

func (f *stubFinder) expression(exprs ...*bpmn.Expr) {
	for _, e := range exprs {
		if e == nil || e.IsLiteral() {
			continue
		}
		f.engineServices(e.Line, e.Text)
		for _, bean := range f.variables.beansIn(e) {
			f.add(e.Line, bpmn.Foreign{What: "bean", Name: bean})
		}
	}
}
