package check

import (
	"fmt"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

var outputMapping = rule{"output-mapping", Warning}

// A mappingChecker finds output mappings that need a task's result. Camunda runs
// them also when an error or an event cuts the task short, and then they fail.
type mappingChecker struct {
	*checker
	variables *variables
	reported  map[*bpmn.Parameter]bool
}

// An exit is a way for a scope to end while a task in it has given no result.
type exit struct {
	consequence string
	present     []string // variables that must exist for it to be taken
}

func (m *mappingChecker) check(task *bpmn.Element) {
	for scope := task; scope != nil; scope = scope.Parent {
		if len(scope.Outputs) > 0 {
			for _, exit := range m.exits(task, scope) {
				m.checkOutputs(task, scope, exit)
			}
		}
	}
}

func (m *mappingChecker) checkOutputs(task, scope *bpmn.Element, exit exit) {
	written := map[string]bool{} // by earlier outputs, which later ones can read
	for i := range scope.Outputs {
		output := &scope.Outputs[i]
		if !m.reported[output] {
			missing := slices.DeleteFunc(m.variables.readByMappings(*output), func(name string) bool {
				return written[name] || slices.Contains(exit.present, name) || m.variables.existsAt(task, name)
			})
			if len(missing) > 0 {
				m.reported[output] = true
				slices.Sort(missing)
				m.report(outputMapping, scope.ID, output.Line,
					fmt.Sprintf("the output mapping %q reads %s, which nothing in the model sets before %s ends; %s",
						output.Name, listed(slices.Compact(missing)), task.ID, exit.consequence),
					fmt.Sprintf("guard the mapping, as in ${execution.hasVariable('%s') ? %[1]s : null}", missing[0]))
			}
		}
		written[output.Name] = true
	}
}

// exits returns the ways in which scope may end while task waits, BPMN errors first.
func (m *mappingChecker) exits(task, scope *bpmn.Element) []exit {
	inside := map[*bpmn.Element]bool{}
	for e := task; e != scope; e = e.Parent {
		inside[e] = true
	}
	leaves := func(event *bpmn.Element) bool {
		return !inside[event.Host] && (event.Host != scope || event.Kind == bpmn.BoundaryEvent)
	}
	var exits []exit
	for _, catch := range m.calls.catches(task) {
		catcher := catch.Element
		if catch.Process != task.Process.ID {
			catcher += " in " + catch.Process
		} else if event := task.Process.Element(catch.Element); event == nil || !leaves(event) {
			continue
		}
		exits = append(exits, exit{
			fmt.Sprintf("Camunda also runs it on a BPMN error, so the error that %s should catch fails (ENGINE-13033)", catcher),
			m.readToThrow(task, catch.Code),
		})
	}
	for event := range eventsAround(task) {
		switch event.Trigger() {
		case bpmn.Timer, bpmn.Message, bpmn.Signal, bpmn.Conditional:
			if event.Event.Interrupting && leaves(event) {
				return append(exits, exit{consequence: fmt.Sprintf("Camunda also runs it on cancellation, so the %s event %s fails", event.Trigger(), event.ID)})
			}
		}
	}
	return exits
}

// readToThrow returns the variables that a camunda:errorEventDefinition of task reads to throw code.
func (m *mappingChecker) readToThrow(task *bpmn.Element, code string) []string {
	var conditions []*bpmn.Expr
	for _, definition := range task.External().Errors {
		if code == "" || definition.Code == code {
			conditions = append(conditions, definition.Expression)
		}
	}
	return m.variables.readBy(conditions...)
}
