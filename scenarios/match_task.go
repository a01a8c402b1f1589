package scenarios

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/onsi/gomega/types"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/suggest"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// tasksAt returns the tasks that an external task's element has had delivered.
func (p *Instance) tasksAt(element string) ([]timeline.Task, error) {
	err := p.element(element, "an external task", func(e *bpmn.Element) bool { return e.External() != nil })
	return p.s.log.TasksAt(p.id, element), err
}

// HaveRetried succeeds if workers have reported exactly these retry timeouts
// for an external task, in order. The failure that raises an incident has none.
// With no waits given, any retry will do.
func HaveRetried(element string, waits ...time.Duration) types.GomegaMatcher {
	return match(func(_ context.Context, p *Instance) (verdict, error) {
		tasks, err := p.tasksAt(element)
		var reported []time.Duration
		for _, task := range tasks {
			reported = append(reported, task.Waits...)
		}
		if len(reported) == 0 {
			return verdict{false, says("no retry was reported")}, err
		}
		holds := len(waits) == 0 || slices.Equal(reported, waits)
		return verdict{holds, func() string { return "it was retried" + after(reported) }}, err
	}, func() string { return "have retried " + element + after(waits) })
}

func after(waits []time.Duration) string {
	const shown = 20
	var spans []string
	for _, wait := range waits[:min(len(waits), shown)] {
		spans = append(spans, timeline.Span(wait).String())
	}
	if len(waits) > shown {
		spans = append(spans, fmt.Sprintf("and %d more", len(waits)-shown))
	}
	if len(spans) == 0 {
		return ""
	}
	return " after " + strings.Join(spans, ", ")
}

// HaveBeenDelivered succeeds if an element's external tasks have been fetched
// this many times in all. Times is an int, or a matcher such as BeNumerically.
func HaveBeenDelivered(element string, times any) types.GomegaMatcher {
	return match(func(_ context.Context, p *Instance) (verdict, error) {
		tasks, err := p.tasksAt(element)
		if err != nil {
			return verdict{}, err
		}
		count := 0
		for _, task := range tasks {
			count += task.Deliveries
		}
		holds, err := satisfies(count, times)
		return verdict{holds, func() string { return "the count is " + mismatch(count, times) }}, err
	}, func() string {
		if isMatcher(times) {
			return "have had " + element + " delivered a matching number of times"
		}
		return fmt.Sprintf("have had %s delivered %v times", element, times)
	})
}

// HaveRaised succeeds if a worker has reported a BPMN error with this code for
// an external task, whether or not the model caught it.
func HaveRaised(element, code string) types.GomegaMatcher {
	return match(func(_ context.Context, p *Instance) (verdict, error) {
		tasks, err := p.tasksAt(element)
		codes := raised(tasks)
		return verdict{slices.Contains(codes, code), func() string { return raisedInWords(codes) }}, err
	}, says("have raised the BPMN error %q at %s", code, element))
}

func raised(tasks []timeline.Task) (codes []string) {
	for _, task := range tasks {
		if task.State == timeline.Raised && !slices.Contains(codes, task.Code) {
			codes = append(codes, task.Code)
		}
	}
	return codes
}

func raisedInWords(codes []string) string {
	if len(codes) == 0 {
		return "no worker raised any there"
	}
	return "a worker raised " + suggest.Quoted(codes, " and ")
}

// HaveCaught succeeds if a BPMN error with this code came out of an element,
// and a boundary event or event subprocess caught it. The element is an
// external task, a stubbed task, a subprocess or a call activity.
func HaveCaught(element, code string) types.GomegaMatcher {
	return match(func(ctx context.Context, p *Instance) (verdict, error) {
		e, err := p.lookUp(element)
		if err != nil {
			return verdict{}, err
		}
		if e.Trigger() == bpmn.Error && e.Host != nil {
			return verdict{}, fmt.Errorf("that is the catching event; name the element that the error came out of, or write HavePassed(%q)", element)
		}
		codes := raised(p.s.log.TasksAt(p.id, element))
		if slices.Contains(codes, code) {
			caught, err := p.s.models.Caught(ctx, catalog.Place{DefinitionID: p.definitionID, InstanceID: p.id, Element: element}, code)
			if !caught {
				return verdict{false, says("it was raised, and nothing catches it")}, err
			}
			return verdict{true, says("it has")}, nil
		}
		if len(codes) > 0 {
			return verdict{false, func() string { return raisedInWords(codes) }}, nil
		}
		return p.caughtByHistory(ctx, e, code)
	}, says("have caught the BPMN error %q from %s", code, element))
}

// caughtByHistory judges an error that no worker reported. History has no
// codes, but shows the element interrupted as the code's catcher began.
func (p *Instance) caughtByHistory(ctx context.Context, e *bpmn.Element, code string) (verdict, error) {
	catcher := e.ErrorCatcher(code)
	if catcher == nil {
		return verdict{false, says("nothing in its process catches that code")}, nil
	}
	visits, err := p.visits(ctx, "")
	for _, source := range visits {
		if source.ActivityID == e.ID && source.Canceled && slices.ContainsFunc(visits, func(v engine.HistoricActivity) bool {
			return v.ActivityID == catcher.ID && v.StartTime.Equal(source.EndTime.Time)
		}) {
			return verdict{true, says("it has, at %s", catcher.ID)}, nil
		}
	}
	return verdict{false, says("%s has caught nothing from there", catcher.ID)}, err
}

// HaveVanished succeeds if a BPMN error at an element was caught by nothing, so
// that the engine silently ended the token. A scenario in which that happens
// fails, unless it expects it with this matcher.
func HaveVanished(element string) types.GomegaMatcher {
	return match(func(ctx context.Context, p *Instance) (verdict, error) {
		if err := p.has([]string{element}); err != nil {
			return verdict{}, err
		}
		throws, err := p.s.uncaught(ctx, p.s.log.TasksAt(p.id, element))
		for _, throw := range throws {
			if throw.InstanceID == p.id && throw.Element == element {
				p.s.expect(expectation{damage: vanished, instanceID: p.id, element: element})
				return verdict{true, says("nothing caught %s", throw.Describe())}, nil
			}
		}
		return verdict{false, says("no BPMN error went uncaught there")}, err
	}, says("have vanished at %s", element))
}

// BeLooping succeeds if an external task has been delivered over and over with
// no outcome: a fifth time after four locks ran out, not counting those that a
// passing fault spoilt. A scenario in which that happens fails, unless it
// expects it with this matcher.
func BeLooping(element string) types.GomegaMatcher {
	return match(func(_ context.Context, p *Instance) (verdict, error) {
		tasks, err := p.tasksAt(element)
		lapses := 0
		for _, task := range tasks {
			if lapses = max(lapses, task.Lapses); task.Looping() {
				p.s.expect(expectation{damage: looping, instanceID: p.id, element: element})
				return verdict{true, says("it has been delivered %d times", task.Deliveries)}, err
			}
		}
		return verdict{false, says("only %d of its deliveries have lapsed with no outcome", lapses)}, err
	}, says("be looping at %s", element))
}
