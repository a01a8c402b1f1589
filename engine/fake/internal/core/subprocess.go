package core

// subProcess is an embedded subprocess, an event subprocess or a transaction.
type subProcess struct{}

func (subProcess) execute(x *Execution) {
	initial := x.at.process.activity(x.at.Model.Initial)
	if initial == nil {
		fail(exception(NullValue, "No initial activity found for subprocess %s: initialActivity is null", x.at.ID))
	}
	x.start(initial)
}

func (subProcess) branchEnded(_, branch *Execution) { branch.endBranch() }

func (subProcess) emptied(scope *Execution) { scope.leave() }

func (subProcess) depart(x *Execution) {
	x.leaveRemnant()
	passThrough{}.depart(x)
}
