package core

import "github.com/taskrig/taskrig/internal/bpmn"

// eventBasedGateway is a scope that listens for the events after it. The first to occur cancels it.
type eventBasedGateway struct{ passThrough }

func (eventBasedGateway) execute(x *Execution) {
	for _, element := range x.at.Model.Catchers {
		if event := x.at.process.activity(element); element.Trigger() == bpmn.Conditional && x.satisfies(event) {
			x.react(event)
			return
		}
	}
}
