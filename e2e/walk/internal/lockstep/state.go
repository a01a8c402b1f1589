package lockstep

import (
	"fmt"
	"net/http"
)

// State holds records by the name of the view that lists them.
type State map[string]Records

const (
	instances = "process-instance"
	trees     = "activity-instance"
	answer    = "answer"
)

// stateViews are compared after every step. Their order decides which view names an id.
var stateViews = []string{instances, "external-task", "task", "job", "incident", "event-subscription", trees, "variable-instance"}

// historyViews are compared at the end of an episode.
var historyViews = []string{"process-instance", "activity-instance", "variable-instance", "incident", "external-task-log"}

// HistorySteps read an episode's whole history.
func HistorySteps() []Step {
	steps := make([]Step, len(historyViews))
	for i, view := range historyViews {
		steps[i] = Step{Kind: "history of " + view, Method: http.MethodGet, Path: "/history/" + view, Params: viewParams(view), Reach: Nothing}
	}
	return steps
}

func viewParams(view string) map[string]string {
	if view == "variable-instance" {
		return map[string]string{"deserializeValues": "false"}
	}
	return nil
}

// observe asks the engine for the views, which must list instances before trees.
func (e *Engine) observe(views []string) (State, error) {
	state := State{}
	for _, view := range views {
		var objects []any
		var err error
		if view == trees {
			objects, err = e.activityInstances(state[instances])
		} else {
			err = e.fetch(http.MethodGet, "/"+view, viewParams(view), &objects)
		}
		if err != nil {
			return state, fmt.Errorf("read the state: %w", err)
		}
		state[view] = records(objects)
	}
	return state, nil
}

func (e *Engine) activityInstances(instances Records) ([]any, error) {
	var nodes []any
	for _, instance := range instances {
		var tree map[string]any
		if err := e.fetch(http.MethodGet, fmt.Sprintf("/process-instance/%s/activity-instances", Fields(instance)["id"]), nil, &tree); err != nil {
			return nil, err
		}
		nodes = append(nodes, flattenTree(tree)...)
	}
	return nodes, nil
}
