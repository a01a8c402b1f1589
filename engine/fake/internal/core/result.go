package core

import "slices"

// aftermath is what Camunda's answer to a command shows, though no later query would.
type aftermath struct {
	expired   []*Variable  // transient variables
	finishing []*Execution // tokens that have ended, and are kept for a job or for the other instances of a loop
}

// ResultVariables returns the variables that the last command leaves in p's own scope, transient ones included.
func (e *Engine) ResultVariables(p *Instance) Vars {
	vars := p.Variables()
	for _, v := range e.expired {
		if v.ExecutionID == p.ID && v.TaskID == 0 {
			vars = append(vars, Var{Name: v.Name, Value: v.Value})
		}
	}
	return vars
}

// ResultEnded reports whether the answer to the last command calls x ended. The root of an ended instance is nil.
func (e *Engine) ResultEnded(x *Execution) bool {
	return x == nil || x.gone || slices.Contains(e.finishing, x)
}
