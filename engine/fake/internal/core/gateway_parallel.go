package core

// parallelGateway waits for as many tokens as it has incoming flows, and then takes every outgoing one.
type parallelGateway struct{ passThrough }

func (parallelGateway) execute(x *Execution) {
	gateway := x.at.Model
	x.active = false
	tokens := []*Execution{x}
	if len(gateway.Incoming) != 1 { // at a mere fork none can be waiting, however many the scope has
		tokens = x.waitingAt(x.at)
	}
	if len(tokens) == len(gateway.Incoming) {
		x.join(tokens, len(gateway.Outgoing) == 0).exitBy(gateway.Outgoing)
	}
}
