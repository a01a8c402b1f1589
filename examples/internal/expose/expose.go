// Package expose sweeps workers and models that are known to be faulty.
package expose

import "github.com/taskrig/taskrig/scenarios"

// Endings runs a sweep without failing t, and returns the endings of the cases
// that have a finding, by task and fault.
func Endings(t scenarios.T, body func(*scenarios.Scenario), options ...scenarios.Option) map[string]string {
	endings := map[string]string{}
	for _, c := range scenarios.Sweep(lenient{t}, body, options...) {
		if c.Finding != "" {
			endings[c.Task+" "+c.Fault] = c.Ending
		}
	}
	return endings
}

type lenient struct{ scenarios.T }

func (lenient) Errorf(string, ...any) {}
func (lenient) Logf(string, ...any)   {}
