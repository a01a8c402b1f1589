package engine

import "context"

// An IncidentType tells what ran out of retries.
type IncidentType string

// The types of incidents that the engine raises.
const (
	FailedExternalTask IncidentType = "failedExternalTask"
	FailedJob          IncidentType = "failedJob"
)

// An Incident is a failure that waits for an operator.
type Incident struct {
	ID                  string       `json:"id"`
	Type                IncidentType `json:"incidentType"`
	Message             string       `json:"incidentMessage"`
	Time                Time         `json:"incidentTimestamp"`
	ActivityID          string       `json:"activityId"`
	ProcessInstanceID   string       `json:"processInstanceId"`
	RootCauseIncidentID string       `json:"rootCauseIncidentId"`

	// Configuration is the id of the failed task or job. It is empty in the
	// incident that a calling instance gets.
	Configuration string `json:"configuration"`
}

// Incidents lists open incidents.
func (c *Client) Incidents(ctx context.Context, filter Filter) ([]Incident, error) {
	return get[[]Incident](ctx, c, "/incident", filter.query("activityId"))
}
