package scenarios

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/onsi/gomega/types"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/timeline"
)

// satisfies compares a value with what a spec gave in its place: a Gomega
// matcher, or a Go value that would make an equal variable.
func satisfies(actual, expected any) (bool, error) {
	if m, ok := expected.(types.GomegaMatcher); ok {
		return m.Match(actual)
	}
	want, err := asVariable(expected)
	if err != nil {
		return false, err
	}
	got, err := asVariable(actual)
	if when, ok := want.(time.Time); ok {
		other, ok := got.(time.Time)
		return ok && when.Equal(other), err
	}
	return reflect.DeepEqual(got, want), err
}

// asVariable returns v as it would come back from the engine.
func asVariable(v any) (back any, err error) {
	value, err := engine.ValueOf(v)
	if err != nil {
		return nil, err
	}
	err = value.Decode(&back)
	return back, err
}

// mismatch shows a value, and what a Gomega matcher has to say about it.
func mismatch(actual, expected any) string {
	m, ok := expected.(types.GomegaMatcher)
	if !ok {
		return show(actual)
	}
	if holds, _ := m.Match(actual); holds {
		return show(actual)
	}
	return show(actual) + ":\n  " + strings.ReplaceAll(m.FailureMessage(actual), "\n", "\n  ")
}

func isMatcher(v any) bool {
	_, is := v.(types.GomegaMatcher)
	return is
}

func show(v any) string {
	switch v := v.(type) {
	case string:
		return timeline.OneLine(fmt.Sprintf("%q", v))
	case float32, float64:
		return fmt.Sprintf("%v (a Double)", v)
	}
	return timeline.OneLine(fmt.Sprintf("%+v", v))
}
