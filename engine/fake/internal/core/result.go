package core

import (
	"slices"

	"github.com/taskrig/taskrig/internal/value"
)

// aftermath is what Camunda's answer to a command shows, though no later query would.
type aftermath struct {
	expired   []*Variable               // transient variables
	parsed    map[*Variable]value.Value // Json variables that were read, as they were then
	finishing []*Execution              // tokens that have ended, and are kept for a job or for the other instances of a loop
}

// read returns v, which may be nil, after noting that Camunda would now have parsed it.
func (v *Variable) read() *Variable {
	if v != nil && v.Value.Kind() == value.JSON && !v.Value.IsNull() && !v.Value.Transient() {
		e := v.Instance.engine
		if e.parsed == nil {
			e.parsed = map[*Variable]value.Value{}
		}
		e.parsed[v] = v.Value
	}
	return v
}

// ResultVariables returns the variables that the last command leaves in p's own scope, transient ones included.
func (e *Engine) ResultVariables(p *Instance) Vars {
	vars := p.Variables()
	for v, read := range e.parsed {
		if v.ExecutionID != p.ID || v.TaskID != 0 || v.Deleted || !value.Equal(v.Value, read) {
			continue
		}
		if node, err := read.Java(); err == nil {
			vars = vars.put(v.Name, value.OfJSON(node.String())) // in Jackson's spelling
		}
	}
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
