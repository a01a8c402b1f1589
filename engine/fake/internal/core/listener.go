package core

import "github.com/taskrig/taskrig/internal/bpmn"

// notify calls the execution listeners of a. If catching, an error event may
// catch what one throws, and then notify reports false.
func (x *Execution) notify(a *Activity, listeners []*bpmn.Listener, catching bool) bool {
	if len(listeners) == 0 {
		return true
	}
	return x.handleListenerError(x.callListeners(listeners, a.origin()), catching)
}

func (x *Execution) notifyTake(flow *bpmn.Flow, catching bool) bool {
	return x.handleListenerError(x.callListeners(flow.Listeners, flowOrigin(flow)), catching)
}

// notifyEnd calls the end listeners of a, unless they have failed before, and then records the end.
func (x *Execution) notifyEnd(a *Activity, catching bool) bool {
	if len(a.endListeners) > 0 {
		if err := x.callListeners(a.endListeners, a.origin()); err != nil {
			x.endListenerFailed = true
			return x.handleListenerError(err, catching)
		}
	}
	x.recordEnd(a)
	return true
}

func (x *Execution) callListeners(listeners []*bpmn.Listener, o origin) error {
	if x.skipListeners || x.endListenerFailed {
		return nil
	}
	e := x.engine()
	defer func() { e.event = "" }()
	for _, listener := range listeners {
		o.event, e.event = listener.Event, listener.Event
		s := x.site(o)
		if _, err := s.run(&listener.Implementation); err != nil {
			return err
		}
	}
	return nil
}

func (x *Execution) handleListenerError(err error, catching bool) bool {
	if err == nil {
		return true
	}
	if !catching {
		check(err)
	}
	x.raise(err)
	return false
}
