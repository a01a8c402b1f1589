package core

import "slices"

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

// DeleteDeployment removes a deployment. The start events of the versions before it come back.
func (e *Engine) DeleteDeployment(now Time, id string, options DeleteOptions) error {
	deployment := e.Deployment(ParseID(id))
	if deployment == nil {
		return nil // as in Camunda's engine; its REST layer looks first
	}
	err := e.do(now, func() {
		for _, d := range deployment.Definitions {
			e.deleteInstancesOf(d, options)
		}
		for _, d := range deployment.Definitions {
			e.disarm(d)
			if versions := e.versions[d.lineage()]; last(versions) == d && len(versions) > 1 {
				e.arm(versions[len(versions)-2])
			}
		}
	})
	if err != nil {
		return err
	}
	e.deployments = without(e.deployments, deployment)
	for _, d := range deployment.Definitions {
		d.Deleted = true
		delete(e.definitions, d.ID)
		e.versions[d.lineage()] = without(e.versions[d.lineage()], d)
	}
	if options.Cascade {
		e.incidentLog = slices.DeleteFunc(e.incidentLog, func(i *Incident) bool { return i.Definition.Deployment == deployment })
	}
	return nil
}

func (e *Engine) deleteInstancesOf(d *Definition, options DeleteOptions) {
	running := 0
	for p := range e.instances.all {
		switch {
		case p.Definition != d:
		case options.Cascade:
			if !p.Ended() {
				p.delete(cancellation{
					reason: new("deleted deployment"), skipListeners: options.SkipCustomListeners, skipMappings: options.SkipIOMappings,
				})
			}
			p.edit().gone = true
		case !p.Ended():
			running++
		}
	}
	if running > 0 {
		fail(engineError("ENGINE-03076 Deletion of process definition without cascading failed. Process definition with id: %s "+
			"can't be deleted, because there are %d dependent process instances.", d.ID, running))
	}
}
