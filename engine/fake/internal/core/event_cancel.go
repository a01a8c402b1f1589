package core

import "github.com/taskrig/taskrig/internal/bpmn"

// cancelEnd ends a transaction: it compensates what was done, and leaves by the cancel boundary event.
type cancelEnd struct{}

func (cancelEnd) execute(x *Execution) {
	if cancelBoundary(x.at.parent) == nil {
		fail(exception(NullValue,
			"Could not find cancel boundary event for cancel end event Activity(%s): cancelBoundaryEvent is null", x.at.ID))
	}
	x.compensateAndLeave(x.compensable())
}

func (cancelEnd) depart(x *Execution) {
	boundary := cancelBoundary(x.at.parent)
	x.executionOf(boundary.host).start(boundary)
}

func cancelBoundary(transaction *Activity) *Activity {
	for _, event := range transaction.Model.Outer().Catchers {
		if event.Trigger() == bpmn.Cancel {
			return transaction.process.activity(event)
		}
	}
	return nil
}
