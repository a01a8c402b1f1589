package core

// destroy ends the scope of x: its outputs are mapped, and what it holds is dropped.
func (x *Execution) destroy() {
	if x.at != nil && !x.skipMappings {
		x.mapOutputs()
	}
	x.edit().release()
	x.isScope = false
	x.unsubscribe()
}

// release drops the tasks, variables, jobs and incidents of x. If its parent took over, that gets the last two.
func (x *Execution) release() {
	x.deleteTasks()
	if x.parent == nil && x.Instance.finalVariables == nil && x.variables.list != nil {
		x.Instance.edit().finalVariables = new(x.variables.list)
	}
	x.dropVariables()
	absorbed := x.replacedBy != nil && x.replacedBy == x.parent
	for _, job := range x.jobs.all() {
		if absorbed {
			job.moveTo(x.parent)
		} else {
			job.delete(IncidentDeleted)
		}
	}
	for _, incident := range x.incidents.all() {
		if absorbed {
			incident.moveTo(x.parent)
		} else {
			incident.close(IncidentDeleted)
		}
	}
}

func (x *Execution) deleteTasks() {
	if x.userTask != nil {
		x.userTask.cancel(x.skipListeners)
	}
	if x.externalTask != nil {
		x.externalTask.delete(TaskDeleted)
	}
}

// remove takes x out of the tree.
func (x *Execution) remove() {
	if x.gone {
		return
	}
	if x.edit(); x.parent == nil {
		x.Instance.edit().Root = nil
	} else {
		x.unlink()
		x.parent.skipListeners = x.parent.skipListeners || x.skipListeners
		x.parent.skipMappings = x.parent.skipMappings || x.skipMappings
	}
	x.active, x.ended, x.gone = false, true, true
	x.forgetReplacement()
	for _, remnant := range x.children(true) {
		remnant.destroy()
		remnant.remove()
	}
	x.release()
	for _, s := range x.subscriptions.all() {
		if x.replacedBy != nil {
			s.moveTo(x.replacedBy)
		} else {
			s.delete()
		}
	}
}
