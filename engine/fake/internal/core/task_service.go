package core

// serviceTask is the behaviour of tasks and message events that run an expression, a script or a stub.
// The stub of a connector stands in for the connector's own mappings too.
type serviceTask struct{ passThrough }

func (serviceTask) execute(x *Execution) {
	code, s := x.at.Model.Implementation, x.here()
	result, err := s.run(code)
	if err == nil && code.HasResultVariable && (code.Script == nil || !result.IsNull()) {
		err = x.setVariable(code.ResultVariable, storable(code.ResultVariable, result))
	}
	if err != nil {
		x.raise(err)
		return
	}
	x.leave()
}
