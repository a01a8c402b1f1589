package core

import (
	"slices"

	"github.com/taskrig/taskrig/internal/value"
)

// aftermath is what Camunda's answer to a command shows, though no later query would.
type aftermath struct {
	expired   []*Variable // transient variables
	respelt   []respelling
	reasons   map[*Instance]*string // for an end that was announced early; a later command's end overwrites it
	finishing []*Execution          // tokens that have ended, and are kept for a job or for the other instances of a loop
}

// A respelling is a Json variable before and after a mapping has passed it on, which
// also changes the text of the original for the rest of the command.
type respelling struct {
	variable       *Variable
	stored, passed value.Value
}

func (v *Variable) noteRespelling(passed value.Value) {
	push(&v.Instance.engine.respelt, respelling{v, v.Value, passed})
}

// ResultVariables returns the variables that the last command leaves in p's own scope, transient ones included.
func (e *Engine) ResultVariables(p *Instance) Vars {
	vars := p.Variables()
	for _, v := range e.expired {
		if v.ExecutionID == p.ID && v.TaskID == 0 {
			vars = append(vars, Var{Name: v.Name, Value: v.Value})
		}
	}
	for _, text := range e.respelt {
		if v := text.variable; v.ExecutionID == p.ID && !v.Deleted && !v.Value.Transient() && value.Equal(v.Value, text.stored) {
			vars = vars.put(v.Name, text.passed)
		}
	}
	return vars
}

// ResultEnded reports whether the answer to the last command calls x ended. The root of an ended instance is nil.
func (e *Engine) ResultEnded(x *Execution) bool {
	return x == nil || x.gone || slices.Contains(e.finishing, x)
}
