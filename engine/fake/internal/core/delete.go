package core

// DeleteOptions say how to delete process instances.
type DeleteOptions struct {
	Reason                              *string
	SkipCustomListeners, SkipIOMappings bool
	SkipSubprocesses                    bool
	Cascade                             bool // a deployment takes its instances and their history with it
}

// DeleteInstance cancels a running process instance, and the call activity that waits for it.
func (e *Engine) DeleteInstance(now Time, id string, options DeleteOptions) error {
	return e.do(now, func() {
		p := e.Instance(ParseID(id))
		if p == nil {
			fail(exception(NotFound, "No process instance found for id '%s': processInstance is null", id))
		}
		c := cancellation{
			reason: options.Reason, external: true, keepCalled: options.SkipSubprocesses,
			skipListeners: options.SkipCustomListeners, skipMappings: options.SkipIOMappings,
		}
		p.delete(c)
		if p.caller != nil {
			c.keepCalled = false
			p.caller.abandonCall(c)
		}
	})
}

func (p *Instance) delete(c cancellation) {
	for _, task := range p.UserTasks() {
		task.cancel(c.skipListeners)
	}
	p.Root.cancel(c)
}

// abandonCall cancels the call activity at x, and every scope and caller that has nothing else to do.
func (x *Execution) abandonCall(c cancellation) {
	root := x.Instance.Root
	if top := x.lastInScopes(false); top == root {
		root.edit().keepAlive = true
		root.interrupt(c)
		root.stepOut()
		root.at = nil
	} else {
		top.withdraw(c)
	}
	if root.firstChild == nil && !root.gone && root.at == nil {
		root.lastInScopes(true).withdraw(c)
	}
}

// lastInScopes returns the outermost scope, x or above, that would be empty without x.
func (x *Execution) lastInScopes(acrossCalls bool) *Execution {
	for {
		above := x.parent
		if above == nil && acrossCalls {
			above = x.Instance.caller
		}
		if above == nil || above.nearestScope().tokens > 1 {
			return x
		}
		x = above.nearestScope()
	}
}

// withdraw cancels x, and has its scope go on with the other tokens.
func (x *Execution) withdraw(c cancellation) {
	x.cancel(c)
	if x.at == nil && x.parent == nil {
		x = x.Instance.caller
	}
	if x == nil || x.at == nil {
		return
	}
	token := x
	if !x.concurrent {
		token = x.parent
	}
	if loop, ok := x.at.parent.behaviour.(loop); ok {
		loop.dropInstance(token)
	} else if token.concurrent {
		token.endBranch()
	}
}
