package core

// The values of [Incident.Type].
const (
	FailedJob          = "failedJob"
	FailedExternalTask = "failedExternalTask"
)

// An IncidentState tells whether an incident is open, and how it was closed.
type IncidentState uint8

const (
	IncidentOpen IncidentState = iota
	IncidentResolved
	IncidentDeleted
)

// An Incident is a job or an external task that has run out of retries, or a call activity that waits for one.
type Incident struct {
	record
	Type                string
	Message             *string
	State               IncidentState
	CreateTime, EndTime Time

	Configuration        ID // the job or the task
	HistoryConfiguration ID // the log entry of its last failure
	JobDefinitionID      ID
	CauseID, RootCauseID ID

	Activity, FailedActivity *Activity
	Definition               *Definition
	Tenant                   string
	ExecutionID              ID
	HistoricExecutionID      ID        // history learns of a move only when the incident closes
	Instance                 *Instance // nil for a start timer

	engine    *Engine
	execution *Execution
	effect    *Incident // in the calling process
	earlier   *Incident
}

func (i *Incident) edit() *Incident {
	if !i.dirty {
		i.engine.incidents.save(i)
	}
	return i
}

// openIncident opens an incident at x, which may be nil, and one at each call activity above it.
func (e *Engine) openIncident(details Incident, x *Execution) *Incident {
	i := e.incidents.create(e.nextID())
	details.record = i.record
	*i = details
	i.engine, i.CreateTime, i.EndTime = e, e.now, NoTime
	if i.CauseID == 0 {
		i.CauseID, i.RootCauseID = i.ID, i.ID
	}
	if x == nil {
		return i
	}
	p := x.Instance.edit()
	i.Instance, i.earlier, p.lastIncident = p, p.lastIncident, i
	i.moveTo(x)
	i.HistoricExecutionID = x.ID
	if caller := p.caller; caller != nil {
		i.effect = e.openIncident(Incident{
			Type: i.Type, CauseID: i.ID, RootCauseID: i.RootCauseID, Activity: caller.at, FailedActivity: caller.at,
			Definition: caller.Instance.Definition, Tenant: caller.Instance.Tenant,
		}, caller)
	}
	return i
}

func (i *Incident) moveTo(x *Execution) {
	i.detach()
	i.edit().execution, i.ExecutionID = x, x.ID
	x.edit().incidents.add(i)
}

func (i *Incident) detach() {
	if x := i.execution; x != nil {
		x.edit().incidents.remove(i)
	}
}

// close closes the incident, which may be nil, and those that it caused.
func (i *Incident) close(state IncidentState) {
	if i == nil {
		return
	}
	if i.effect != nil && !i.effect.gone && i.Instance.caller != nil {
		i.effect.close(state)
	}
	i.detach()
	i.edit().State, i.EndTime, i.gone, i.execution = state, i.engine.now, true, nil
	i.HistoricExecutionID = i.ExecutionID
}
