package core

// sequentialLoop runs its instances one after the other, on the body's own execution.
type sequentialLoop struct{ multiInstance }

func (l sequentialLoop) execute(body *Execution) {
	n := body.countInstances()
	if n == 0 {
		body.leave()
		return
	}
	elements := body.elements()
	l.open(body, n)
	body.runInstance(body.at, 0, elements)
}

func (sequentialLoop) open(body *Execution, n int) {
	body.setCount(totalInstances, n)
	body.setCount(completedInstances, 0)
	body.setCount(activeInstances, 1)
}

func (sequentialLoop) emptied(body *Execution) {
	next, total := body.count(loopCounter)+1, body.count(totalInstances)
	body.addToCount(completedInstances, 1)
	if next == total || body.loopIsDone(body.at) {
		body.leave()
	} else {
		body.runInstance(body.at, next, body.elements())
	}
}

func (sequentialLoop) branchEnded(_, _ *Execution) {}

func (l sequentialLoop) openWithOne(body *Execution) *Execution {
	l.open(body, 1)
	body.setCount(loopCounter, 0)
	return body
}

func (sequentialLoop) dropInstance(body *Execution) {
	body.lookUp(loopCounter, true).delete()
	body.addToCount(activeInstances, -1)
}
