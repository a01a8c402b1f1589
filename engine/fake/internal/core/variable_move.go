package core

// A loan is a variable that has followed its token from a scope to a new branch. Until the command
// ends Camunda keeps it in both, and it is lost if either drops it or the branch is absorbed again.
type loan struct {
	variable      *Variable
	scope, branch *Execution
}

// lendVariables passes the variables of the token that the scope x carried on to its new branch.
func (x *Execution) lendVariables(branch *Execution) {
	for _, v := range x.variables.list {
		if v.followsToken {
			branch.edit().variables.add(v)
			v.edit().Execution, v.lent = branch, true
			push(&x.engine().loans, loan{v, x, branch})
		}
	}
}

// returnVariables gives the variables of the last branch x to its scope.
func (x *Execution) returnVariables() {
	scope, variables := x.parent, x.variables.list
	x.edit().variables = variableSet{}
	for _, v := range variables {
		v.edit().Execution = scope
		if existing := scope.variables.find(v.Name); existing != nil {
			existing.edit().Value = v.Value
			scope.noteChange(existing, "update")
			v.end()
		} else {
			scope.edit().variables.add(v)
		}
	}
}

// end takes v from the running process. The history keeps its last value.
func (v *Variable) end() {
	if v.edit().lent {
		v.lost = true
	} else {
		v.Execution = nil
	}
}

// settleLoans leaves each lent variable in one place, or in none.
func (e *Engine) settleLoans() {
	for _, l := range e.loans {
		v := l.variable
		if v.lost {
			v.Execution = nil
		}
		for _, holder := range [...]*Execution{l.scope, l.branch} {
			if holder != v.Execution && holder.variables.find(v.Name) == v {
				holder.edit().variables.remove(v)
			}
		}
		v.lent, v.lost = false, false
	}
}
