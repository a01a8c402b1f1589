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

func (m *mappingChecker) check(task *bpmn.Element) {
	for scope := task; scope != nil; scope = scope.Parent {
		if len(scope.Outputs) == 0 {
			continue
		}
		consequence := m.cutShort(task, scope)
		if consequence == "" {
			continue
		}
		written := map[string]bool{} // by earlier outputs, which later ones can read
		for i := range scope.Outputs {
			output := &scope.Outputs[i]
			missing := slices.DeleteFunc(m.variables.readBy(valueExpressions(scope.Outputs[i:i+1])), func(name string) bool {
				return written[name] || m.variables.existsAt(task, name)
			})
			written[output.Name] = true
			if len(missing) == 0 || m.reported[output] {
				continue
			}
			m.reported[output] = true
			slices.Sort(missing)
			m.report(outputMapping, scope.ID, output.Line,
				fmt.Sprintf("the output mapping %q reads %s, which nothing sets before %s ends; %s",
					output.Name, listed(slices.Compact(missing)), task.ID, consequence),
				fmt.Sprintf("read it as ${execution.getVariable('%s')}, which gives null when it is missing", missing[0]))
		}
	}
}

// cutShort says what fails if scope is left while task waits, or "" if nothing makes it leave.
func (m *mappingChecker) cutShort(task, scope *bpmn.Element) string {
	const breaksError = "Camunda also runs it on a BPMN error, so the error that %s should catch fails (ENGINE-13033)"
	inside := map[*bpmn.Element]bool{}
	for e := task; e != scope; e = e.Parent {
		inside[e] = true
	}
	leaves := func(event *bpmn.Element) bool {
		return !inside[event.Host] && (event.Host != scope || event.Kind == bpmn.BoundaryEvent)
	}
	for _, event := range task.ErrorCatchers() {
		if leaves(event) {
			return fmt.Sprintf(breaksError, event.ID)
		}
	}
	for _, catch := range m.calls.catches(task) {
		if catch.Process != task.Process.ID {
			return fmt.Sprintf(breaksError, catch.Element+" in "+catch.Process)
		}
	}
	for event := range eventsAround(task) {
		switch event.Trigger() {
		case bpmn.Timer, bpmn.Message, bpmn.Signal, bpmn.Conditional:
			if event.Event.Interrupting && leaves(event) {
				return fmt.Sprintf("Camunda also runs it on cancellation, so the %s event %s fails", event.Trigger(), event.ID)
			}
		}
	}
	return ""
}
