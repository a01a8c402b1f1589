package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/taskrig/taskrig/engine"
)

// HaveCompleted succeeds if the instance ran to its end. The engine counts a
// terminate end event as that, and an uncaught BPMN error too; see [HaveVanished].
func HaveCompleted() types.GomegaMatcher {
	return inState("have completed", engine.Completed)
}

// HaveBeenCancelled succeeds if the instance was deleted, or ended by its caller.
func HaveBeenCancelled() types.GomegaMatcher {
	return inState("have been cancelled", engine.ExternallyTerminated, engine.InternallyTerminated)
}

func inState(wanted string, states ...engine.State) types.GomegaMatcher {
	return match(func(ctx context.Context, p *Instance) (verdict, error) {
		record, err := p.s.engine.HistoricInstance(ctx, p.id)
		return verdict{holds: slices.Contains(states, record.State)}, err
	}, func() string { return wanted })
}

// BeWaitingAt succeeds if each of the elements holds a token. Others may too.
func BeWaitingAt(elements ...string) types.GomegaMatcher {
	return match(func(ctx context.Context, p *Instance) (verdict, error) {
		if err := p.has(elements); err != nil {
			return verdict{}, err
		}
		active, _, err := p.tokens(ctx)
		return verdict{holds: !slices.ContainsFunc(elements, func(e string) bool { return !slices.Contains(active, e) })}, err
	}, func() string { return "be waiting at " + strings.Join(elements, " and ") })
}

// HavePassed succeeds if the instance has entered the elements in this order,
// with any others between them, and has left each without being interrupted.
// Elements of parallel branches that are entered at one instant have no order.
func HavePassed(elements ...string) types.GomegaMatcher {
	return match(func(ctx context.Context, p *Instance) (verdict, error) {
		if err := p.has(elements); err != nil {
			return verdict{}, err
		}
		visits, err := p.visits(ctx, "")
		passed := 0
		for _, v := range visits {
			if passed < len(elements) && v.ActivityID == elements[passed] && !v.EndTime.IsZero() && !v.Canceled {
				passed++
			}
		}
		return verdict{passed == len(elements), func() string {
			switch passed {
			case len(elements):
				return "it has"
			case 0:
				return "it has not passed " + elements[0]
			}
			return fmt.Sprintf("it has not passed %s after %s", elements[passed], elements[passed-1])
		}}, err
	}, func() string { return "have passed " + strings.Join(elements, ", then ") })
}

func (p *Instance) has(elements []string) error {
	if len(elements) == 0 {
		return errors.New("name at least one element")
	}
	for _, id := range elements {
		if _, err := p.lookUp(id); err != nil {
			return err
		}
	}
	return nil
}

// HaveVariable succeeds if the instance, running or ended, has a process
// variable, and if that has the value, when one is given.
//
// The value is a Gomega matcher, or a Go value as a worker would set it. A
// matcher is given what [engine.Value.Decode] makes of the variable in an any,
// where whole numbers are int64.
func HaveVariable(name string, value ...any) types.GomegaMatcher {
	return match(func(ctx context.Context, p *Instance) (verdict, error) {
		if len(value) > 1 {
			return verdict{}, errors.New("give one value; several matchers combine with And")
		}
		variable, missing, err := p.variable(ctx, name)
		if missing != "" || err != nil {
			return verdict{false, says("%s", missing)}, err
		}
		var actual any
		if err := variable.Decode(&actual); err != nil && len(value) > 0 {
			return verdict{}, err
		}
		if len(value) == 0 {
			return verdict{true, func() string { return "it is " + show(actual) }}, nil
		}
		holds, err := satisfies(actual, value[0])
		return verdict{holds, func() string { return "it is " + mismatch(actual, value[0]) }}, err
	}, func() string { return fmt.Sprintf("have the variable %q%s", name, with("value", value)) })
}

// HaveIncident succeeds if an incident is open at an element, and if it has the
// message, when one is given: a whole string, or a matcher such as
// ContainSubstring. At a call activity it is the message of the root cause.
func HaveIncident(element string, message ...any) types.GomegaMatcher {
	return match(func(ctx context.Context, p *Instance) (verdict, error) {
		if len(message) > 1 {
			return verdict{}, errors.New("give one message; several matchers combine with And")
		}
		incidents, err := p.incidentsAt(ctx, element)
		if len(incidents) == 0 {
			return verdict{false, says("there is none there")}, err
		}
		if p.s.trial != nil {
			for _, incident := range incidents {
				p.s.expect(expectation{incidentID: incident.RootCauseIncidentID})
			}
		}
		if len(message) == 0 {
			return verdict{true, func() string { return "there is one: " + show(incidents[0].Message) }}, nil
		}
		for _, incident := range incidents {
			if holds, err := satisfies(incident.Message, message[0]); holds || err != nil {
				return verdict{holds, func() string { return "there is one: " + show(incident.Message) }}, err
			}
		}
		return verdict{false, func() string { return "its message is " + mismatch(incidents[0].Message, message[0]) }}, nil
	}, func() string { return "have an incident at " + element + with("message", message) })
}

func with(noun string, optional []any) string {
	if len(optional) == 0 {
		return ""
	}
	if isMatcher(optional[0]) {
		return " with a matching " + noun
	}
	return " with the " + noun + " " + show(optional[0])
}
