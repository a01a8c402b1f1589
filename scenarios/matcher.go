package scenarios

import (
	"context"
	"fmt"
	"strings"

	"github.com/onsi/gomega/types"
)

// A verdict is what a matcher found. Its words are put together only for a failure.
type verdict struct {
	holds bool
	found func() string // completes "but ..."; nil if the timeline says it all
}

type matcher struct {
	wanted func() string // completes "Expected the instance to ..."
	judge  func(context.Context, *Instance) (verdict, error)
	last   verdict
}

func match(judge func(context.Context, *Instance) (verdict, error), wanted func() string) types.GomegaMatcher {
	return &matcher{wanted: wanted, judge: judge}
}

// Match gives an error, which also fails under NotTo, when the question makes no sense.
func (m *matcher) Match(actual any) (bool, error) {
	p, ok := actual.(*Instance)
	if !ok || p == nil {
		return false, fmt.Errorf("only a *scenarios.Instance can be expected to %s, and this is a %T", m.wanted(), actual)
	}
	p.s.startCrew()
	var err error
	m.last, err = m.judge(context.Background(), p)
	if trouble := p.s.takeTrouble(); trouble != nil {
		return false, p.s.trial.divert(fmt.Errorf("%w\n\n%s", trouble, p.s.story(p)))
	}
	holds, err := p.s.trial.afterMatch(m.last.holds, err)
	if err != nil {
		p.s.trial.leaveIfStruck()
		return false, fmt.Errorf("cannot expect %s to %s: %w", p.process.ID, m.wanted(), plain(err))
	}
	return holds, nil
}

func (m *matcher) FailureMessage(actual any) string { return m.message(actual.(*Instance), "to") }

func (m *matcher) NegatedFailureMessage(actual any) string {
	return m.message(actual.(*Instance), "not to")
}

func (m *matcher) message(p *Instance, to string) string {
	p.s.trial.leaveIfStruck() // Gomega asks for the message just before it fails the test
	var found string
	if m.last.found != nil {
		found = m.last.found()
	} else {
		found = "it " + p.standing(context.Background())
	}
	if !strings.HasSuffix(found, "?") {
		found += "."
	}
	return fmt.Sprintf("Expected %s %s %s,\nbut %s\n\n%s", p.process.ID, to, m.wanted(), found, p.s.story(p))
}

func says(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf(format, args...) }
}
