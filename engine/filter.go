package engine

// A Filter narrows a list. Empty fields do not apply.
type Filter struct {
	ProcessInstanceID   string
	ProcessDefinitionID string
	ActivityID          string // a BPMN element's id
}

// query encodes the filter. Resources differ in their name for the activity.
func (f Filter) query(activityParameter string, more ...string) string {
	return queryOf(append([]string{
		"processInstanceId", f.ProcessInstanceID,
		"processDefinitionId", f.ProcessDefinitionID,
		activityParameter, f.ActivityID,
	}, more...)...)
}
