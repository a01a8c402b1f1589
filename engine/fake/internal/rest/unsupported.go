package rest

import (
	"slices"
	"strings"
)

// What Camunda serves and the fake does not is told apart from a path that nobody serves.

const anyMethod = "*"

// unsupportedResources are left out whole.
var unsupportedResources = strings.Fields(`
	authorization batch case-definition case-execution case-instance condition decision-definition
	decision-requirements-definition filter group identity job-definition metrics migration modification
	optimize schema telemetry tenant user
	history/batch history/case-activity-instance history/case-definition history/case-instance history/cleanup
	history/decision-definition history/decision-instance history/decision-requirements-definition history/detail
	history/identity-link-log history/job-log history/process-definition history/task history/user-operation`)

func inUnsupportedResource(path string) bool {
	return slices.ContainsFunc(unsupportedResources, func(resource string) bool {
		return strings.HasPrefix(path+"/", resource+"/")
	})
}

// unsupportedRoutes are the gaps in the other resources.
func unsupportedRoutes() []route {
	routes := []route{
		action("PUT /task/{id}", nil), action("DELETE /task/{id}", nil), action("DELETE /incident/{id}", nil),
		action("DELETE /history/variable-instance/{id}", nil),
	}
	under := func(prefix, paths string) {
		for path := range strings.FieldsSeq(paths) {
			routes = append(routes, route{method: anyMethod, pattern: prefix + "/" + path})
		}
	}
	for _, definition := range definitionPaths {
		routes = append(routes, action("DELETE "+definition.pattern, nil))
		under(definition.pattern, `delete deployed-start-form diagram form-variables history-time-to-live rendered-form restart
			restart-async startForm static-called-process-definitions statistics submit-form suspended`)
	}
	under("/deployment", "registered {id}/redeploy")
	under("/process-definition", "statistics suspended")
	under("/process-instance", `delete delete-historic-query-based job-retries job-retries-historic-query-based message-async
		suspended-async variables-async {id}/comment {id}/comment/{id} {id}/modification {id}/modification-async`)
	under("/execution/{id}", "create-incident signal messageSubscriptions/{name} messageSubscriptions/{name}/trigger")
	under("/task", "create report/candidate-group-count")
	under("/task/{id}", `attachment attachment/{id} attachment/{id}/data comment comment/{id} delegate deployed-form form
		form-variables identity-links identity-links/delete rendered-form resolve submit-form`)
	under("/job", "retries suspended {id}/duedate/recalculate {id}/stacktrace {id}/suspended")
	under("/incident", "{id}/annotation")
	under("/history/process-instance", "delete report set-removal-time {id}/variable-instances")
	return routes
}
