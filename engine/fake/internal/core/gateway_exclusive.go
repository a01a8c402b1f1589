package core

// exclusiveGateway takes the first flow whose condition holds, or else the default.
type exclusiveGateway struct{ passThrough }

func (exclusiveGateway) depart(x *Execution) {
	gateway := x.at.Model
	for i, flow := range gateway.Outgoing {
		if (flow != gateway.Default || flow.Condition != nil) && x.allows(flow) {
			x.exitBy(gateway.Outgoing[i : i+1])
			return
		}
	}
	flows := x.defaultFlow()
	if flows == nil {
		fail(stuckAt(x.at))
	}
	x.exitBy(flows)
}

func stuckAt(gateway *Activity) *Error {
	return engineError("ENGINE-02004 No outgoing sequence flow for the element with id '%s' "+
		"could be selected for continuing the process.", gateway.ID)
}
