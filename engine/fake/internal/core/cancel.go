package core

// A cancellation says why and how executions are cut short.
type cancellation struct {
	reason        *string
	external      bool // asked for through the API
	skipListeners bool
	skipMappings  bool
	keepCalled    bool // called processes live on without their caller
}

// cancel removes x and all below it, leaves first.
func (x *Execution) cancel(c cancellation) {
	x.edit().cancelRoot, x.ended = true, true
	for !x.gone {
		leaf := x
		for leaf.firstChild != nil {
			leaf = leaf.firstChild
		}
		leaf.edit().skipListeners, leaf.skipMappings = c.skipListeners, c.skipMappings
		leaf.cancelCalled(c)
		leaf.cancelLeaf(c)
	}
}

func (x *Execution) cancelCalled(c cancellation) {
	called := x.called
	if called == nil || called.Root == nil {
		return
	}
	if c.keepCalled {
		called.edit().caller, called.Super = nil, nil
		return
	}
	called.Root.cancel(c)
}

func (x *Execution) cancelLeaf(c cancellation) {
	x.engine().focus = x.at
	x.phase = canceled
	if a := x.innermostActivity(); a.parent != nil {
		x.announceEnd(a, false)
	} else {
		x.announceProcessEnd(c)
	}
	a := x.at
	if x.isScope && a != nil && (!a.isScope && !a.Model.ForCompensation || a.isScope && x.run == nil) {
		// x carries a token in its scope. That is now over, and the scope comes next.
		x.deleteTasks()
		x.stepOut()
		x.at = a.enclosing()
		x.cancelLeaf(c)
		return
	}
	if x.isScope {
		x.destroy()
	}
	x.remove()
	if x.cancelRoot {
		return
	}
	parent := x.parent
	if !parent.isScope && parent.firstChild == nil {
		if parent.remove(); parent.cancelRoot {
			return
		}
		parent = parent.parent
	}
	if parent.at == nil && a != nil {
		parent.edit().at = a.enclosing()
	}
}

// innermostActivity returns the activity of x or of its nearest ancestor that has one, or else the process.
func (x *Execution) innermostActivity() *Activity {
	for holder := x; holder != nil; holder = holder.parent {
		if holder.at != nil {
			return holder.at
		}
	}
	return x.Instance.process().root
}

// interrupt ends all that goes on in the scope x, which itself stays.
func (x *Execution) interrupt(c cancellation) {
	x.edit()
	for _, job := range x.jobs.all() {
		if !x.keepAlive || job.Activity == x.at {
			job.delete(IncidentDeleted)
		}
	}
	if !x.keepAlive {
		x.unsubscribe()
	}
	if x.userTask != nil {
		x.userTask.cancel(c.skipListeners)
	}
	x.skipListeners, x.skipMappings = c.skipListeners, c.skipMappings
	x.cancelCalled(c)
	for _, child := range x.children(false) {
		child.cancel(c)
	}
	if x.at == nil || !x.active && !c.external {
		return
	}
	if x.phase != leaving || x.endListenerFailed {
		x.phase = canceled
		x.requireActive()
		x.move().notifyEnd(x.at, false)
	}
	x.phase = running
}

// cancelFor cancels the scope x to make way for the event a, and returns the execution that has the token afterwards.
func (x *Execution) cancelFor(a *Activity) *Execution {
	if x.concurrent { // a scope that is being compensated, and is its own token
		c := cancellation{reason: new("Scope Activity(" + a.host.ID + ") cancelled.")}
		x.interrupt(c)
		x.at = a.host
		x.stepOut()
		x.interrupt(c)
		x.destroy()
	} else {
		x.cancel(cancellation{reason: new("Cancel scope activity Activity(" + a.ID + ") executed.")})
		x = x.parent.edit()
	}
	x.active, x.ended = true, false
	return x
}

// clearScopeFor ends every token in the scope of x to make way for a, and returns the scope.
func (x *Execution) clearScopeFor(a *Activity) *Execution {
	x.engine().focus = x.at
	scope := x.nearestScope()
	if scope != x {
		x.remove()
	}
	scope.interrupt(cancellation{reason: new("Interrupting activity Activity(" + a.ID + ") executed.")})
	scope.active, scope.flow = true, x.flow
	return scope
}
