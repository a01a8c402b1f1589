package core

import "github.com/taskrig/taskrig/internal/value"

// A StartRequest says how to start a process instance.
type StartRequest struct {
	BusinessKey *string
	Variables   Vars

	// Instructions, if any, say where to start instead of at the start event.
	Instructions                        []Instruction
	SkipCustomListeners, SkipIOMappings bool
}

// Start starts an instance of a definition.
func (e *Engine) Start(now Time, d *Definition, request StartRequest) (*Instance, error) {
	var p *Instance
	err := e.do(now, func() {
		if len(request.Instructions) > 0 {
			p = e.startInMiddle(d, request)
			return
		}
		p = e.newInstance(d, d.initial(), request.BusinessKey)
		p.Root.launch(admit(request.Variables))
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (d *Definition) initial() *Activity {
	initial := d.process.activity(d.Model.Root.Initial)
	if initial == nil {
		fail(exception(NullValue, "Process 'null' has no default start activity (e.g. none start event), hence you cannot use "+
			"'startProcessInstanceBy...' but have to start it using one of the modeled start events "+
			"(e.g. message start events): initial is null"))
	}
	return initial
}

// newInstance creates an instance whose root execution is about to start at first.
func (e *Engine) newInstance(d *Definition, first *Activity, businessKey *string) *Instance {
	e.storeNullable(businessKey, nameColumn)
	p := e.instances.create(e.nextID())
	p.engine, p.Definition, p.BusinessKey, p.Tenant = e, d, businessKey, d.Tenant
	p.HistoricBusinessKey = businessKey
	p.State, p.StartTime, p.EndTime, p.StartActivity, p.RootInstance = Active, e.now, NoTime, first, p

	root := e.executions.create(p.ID)
	root.Instance, root.scope, root.at = p, d.process.root, first
	root.isScope, root.active = true, true
	p.Root = root
	return p
}

// launch starts the process whose root x is.
func (x *Execution) launch(variables Vars) {
	x.prepare(variables)
	x.schedule(startProcess)
}

func (x *Execution) prepare(variables Vars) {
	root := x.scope
	if initiator := root.process.initiator; initiator != "" {
		check(x.setVariable(initiator, value.Value{})) // nobody is authenticated
	}
	x.subscribe()
	x.setVariables(variables, false)
	x.startTimers(root)
}

func (x *Execution) startProcess() {
	root := x.Instance.process().root
	x.notify(root, root.startListeners, false)
	if root.process.conditional {
		if x = x.unlessMovedBy(func() { x.checkConditions(nil) }); x == nil {
			return
		}
	}
	x.edit().skipAsync = true // an asynchronous start event has had its job
	x.schedule(startActivity)
}
