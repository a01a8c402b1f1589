package core

// A Signal is a signal sent through the API.
type Signal struct {
	Name        string
	ExecutionID *string // the only execution to get it
	Tenant      *string // nil for every tenant, "" for none
	Variables   Vars
}

// Broadcast delivers a signal to the executions that wait for it, and then starts the processes that begin with it.
func (e *Engine) Broadcast(now Time, signal Signal) error {
	return e.do(now, func() {
		var starts []*Subscription
		for _, s := range e.signalReceivers(signal) {
			switch {
			case signal.Tenant != nil && s.Tenant != *signal.Tenant:
			case s.Execution == nil:
				starts = append(starts, s)
			case s.reachable():
				s.deliver(admit(signal.Variables), nil)
			}
		}
		for _, s := range starts {
			e.startBy(s, nil, admit(signal.Variables))
		}
	})
}

func (e *Engine) signalReceivers(signal Signal) []*Subscription {
	if signal.ExecutionID == nil {
		return e.listeningFor(eventKey{kind: SignalEvent, name: signal.Name})
	}
	x := e.executions.get(ParseID(*signal.ExecutionID))
	if x == nil {
		fail(exception(NullValue, "Cannot find execution with id '%s': execution is null", *signal.ExecutionID))
	}
	receivers := x.subscribedTo(SignalEvent, &signal.Name)
	if len(receivers) == 0 {
		fail(exception(NotFound, "Execution '%s' has not subscribed to a signal event with name '%s'. is empty", x.ID, signal.Name))
	}
	return receivers
}

// reachable reports whether the execution of s has survived the command so far.
func (s *Subscription) reachable() bool { return !s.Execution.ended && s.Execution.phase != canceled }

// signalThrow is an intermediate or end event that throws a signal.
type signalThrow struct{ passThrough }

func (signalThrow) execute(x *Execution) {
	e, event, here := x.engine(), x.at.Model.Event, x.here()
	before := len(e.respelt)
	variables, businessKey := x.collectInputs(event.Payload, event.BusinessKey)
	delivered := false
	for _, s := range e.listeningFor(eventKey{kind: SignalEvent, name: orNull(here.text(event.Name))}) {
		switch {
		case s.Tenant != "" && s.Tenant != x.Instance.Tenant:
		case s.Execution != nil && !s.reachable():
		case event.Async && s.Activity.asyncSignal != nil:
			job := e.newJob(s.Activity.asyncSignal, s.Definition, s.Execution)
			job.subscription, job.DefinitionID = s, 0 // Camunda has no job definition for these
		default:
			s.receiveSignal(businessKey, variables)
			delivered = true
		}
	}
	if !delivered {
		e.respelt = e.respelt[:before] // Camunda writes a payload only into a receiver
	}
	x.leave()
}

func (s *Subscription) receiveSignal(businessKey *string, variables Vars) {
	if s.Execution == nil {
		s.engine.startBy(s, businessKey, variables)
	} else {
		s.deliver(variables, nil)
	}
}
