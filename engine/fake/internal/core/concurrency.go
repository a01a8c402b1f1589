package core

// branch adds a token to the scope x. A token that x carried itself moves to a concurrent child first.
func (x *Execution) branch() *Execution {
	x.edit()
	switch x.tokens {
	case 0:
		x.newBranch().takeOver(x)
		x.active, x.at = false, nil
	case 1:
		only := x.firstToken()
		carrier := x.newBranch()
		carrier.active = false
		x.lendVariables(carrier)
		carrier.adopt(only)
		x.stepOut()
		x.at = nil
	}
	return x.newBranch()
}

func (x *Execution) newBranch() *Execution {
	child := x.newChild()
	child.concurrent, child.isScope = true, false
	return child
}

// endBranch removes one of several tokens. If one is left, its scope carries it again.
func (x *Execution) endBranch() {
	x.remove()
	x.parent.absorbLastBranch()
}

func (x *Execution) absorbLastBranch() {
	if x.tokens != 1 {
		return
	}
	last := x.firstToken()
	if !last.concurrent {
		return
	}
	if last.isScope { // a compensation handler, which keeps its execution
		last.edit().concurrent = false
		return
	}
	x.edit().at, x.flow = last.at, last.flow
	x.takeOver(last)
	for last.firstChild != nil {
		x.adopt(last.firstChild)
	}
	last.remove()
}

// takeOver moves the token of other, its parent or its child, to x.
func (x *Execution) takeOver(other *Execution) {
	x.edit()
	other.edit()
	if task := other.userTask; task != nil {
		other.userTask, x.userTask = nil, task
		task.moveTo(x)
	}
	if task := other.externalTask; task != nil {
		other.externalTask, x.externalTask = nil, task
		task.edit().Execution = x
	}
	for _, job := range other.jobs.all() {
		if job.Activity == other.at {
			job.moveTo(x)
		}
	}
	switch {
	case other.ended:
	case other.parent == x:
		other.returnVariables()
	default:
		other.lendVariables(x)
	}
	x.run, x.active = other.run, other.active
	x.replacedBy, other.replacedBy = nil, x
	other.stepOut()
}

// forgetReplacement is called when x ends: the token that it took from its parent is no more.
func (x *Execution) forgetReplacement() {
	if x.parent != nil && x.parent.replacedBy == x {
		x.parent.edit().replacedBy = nil
	}
}

// waitingAt returns the tokens of the scope of x that are inactive at a, as x is.
func (x *Execution) waitingAt(a *Activity) []*Execution {
	if !x.concurrent {
		return []*Execution{x}
	}
	var waiting []*Execution
	visited := 0
	for other := range x.parent.subtree {
		visited++
		if other != x.parent && other.at == a && !other.active {
			waiting = append(waiting, other)
		}
	}
	x.engine().spend(visited)
	return waiting
}

// join merges the tokens, of which x is one, and returns the execution that goes on.
func (x *Execution) join(tokens []*Execution, endsScope bool) *Execution {
	if len(tokens) > 1 {
		x.dropVariables()
	}
	for _, token := range tokens {
		token.edit().ended = true
	}
	for _, token := range tokens {
		if token != x {
			token.skipAsync = true
			token.end(endsScope)
		}
	}
	return x.successor()
}
