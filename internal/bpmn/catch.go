package bpmn

// ErrorCatcher returns the boundary event, or the start event of an event
// subprocess, that catches a BPMN error thrown at e. It returns nil when the
// error leaves the process; the search then goes on at the calling call activity.
func (e *Element) ErrorCatcher(code string) *Element {
	for catcher := range e.errorCatchers {
		if catcher.Event.Code == "" || catcher.Event.Code == code {
			return catcher
		}
	}
	return nil
}

// ErrorCatchers returns the events of e's process that can catch an error thrown
// at e, innermost first and one for each code. A catch-all, whose Event.Code is
// empty, comes last.
func (e *Element) ErrorCatchers() []*Element {
	var catchers []*Element
	seen := map[string]bool{}
	for catcher := range e.errorCatchers {
		code := catcher.Event.Code
		if !seen[code] {
			seen[code] = true
			catchers = append(catchers, catcher)
		}
		if code == "" {
			break
		}
	}
	return catchers
}

// errorCatchers yields the error events around e in the order that Camunda tries them.
func (e *Element) errorCatchers(yield func(*Element) bool) {
	var from *Element
	for scope := e; scope != nil; from, scope = scope, scope.Parent {
		for _, kind := range [...]Kind{StartEvent, BoundaryEvent} {
			for _, catchAll := range [...]bool{false, true} {
				for _, c := range scope.Catchers {
					if c.Trigger() != Error || c.Event.emptyCode || c.Kind != kind || (c.Event.Code == "") != catchAll {
						continue
					}
					if c.Parent == from { // an event subprocess never catches its own errors
						continue
					}
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}
