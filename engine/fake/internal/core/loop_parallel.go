package core

import "slices"

// parallelLoop runs all its instances at once, each on a token that stays until the last has ended.
type parallelLoop struct{ multiInstance }

func (l parallelLoop) execute(body *Execution) {
	a, n := body.at, body.countInstances()
	if n == 0 {
		body.leave()
		return
	}
	elements := body.elements()
	// Backwards, because the step that is booked last runs first.
	for i, token := range slices.Backward(l.open(body, n)) {
		token.runInstance(a, i, elements)
	}
}

func (parallelLoop) open(body *Execution, n int) []*Execution {
	body.setCount(totalInstances, n)
	body.setCount(completedInstances, 0)
	body.setCount(activeInstances, n)
	body.at, body.active = nil, false
	body.engine().spend(n * tokenWork)
	tokens := make([]*Execution, n)
	for i := range tokens {
		tokens[i] = body.newBranch()
	}
	return tokens
}

func (l parallelLoop) branchEnded(body, token *Execution) {
	body.addToCount(completedInstances, 1)
	body.addToCount(activeInstances, -1)
	token.active, token.run = false, nil
	a := token.at.parent
	if !token.loopIsDone(a) && !l.allEnded(body, token) {
		body.settle()
		return
	}
	for _, other := range body.children(false) {
		if other.active || other.at == nil {
			other.cancel(cancellation{reason: new("Multi instance completion condition satisfied.")})
		} else {
			other.remove()
		}
	}
	body.edit().at, body.active = a, true
	body.leave()
}

func (parallelLoop) allEnded(body, token *Execution) bool {
	return body.count(activeInstances) <= 0 && len(token.waitingAt(token.at)) == int(body.tokens)+len(body.children(true))
}

func (parallelLoop) emptied(*Execution) {}

func (l parallelLoop) openWithOne(body *Execution) *Execution {
	token := l.open(body, 1)[0]
	token.setCount(loopCounter, 0)
	return token
}

func (parallelLoop) addInstance(body *Execution) *Execution {
	token, index := body.newBranch(), body.count(totalInstances)
	body.addToCount(totalInstances, 1)
	body.addToCount(activeInstances, 1)
	token.setCount(loopCounter, index)
	return token
}

func (parallelLoop) dropInstance(token *Execution) {
	token.remove()
	token.parent.addToCount(activeInstances, -1)
}
