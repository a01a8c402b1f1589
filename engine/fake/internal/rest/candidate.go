package rest

import (
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

var candidateFilters = filters{
	"candidateUser":          {takes: textArgument},
	"candidateGroup":         {takes: textArgument},
	"candidateGroupLike":     {takes: textArgument},
	"candidateGroups":        filter{takes: listArgument}.refusingEmpty(engineError(core.EngineException, "Candidate group list is empty")),
	"involvedUser":           {takes: textArgument},
	"withCandidateGroups":    {takes: flagArgument},
	"withCandidateUsers":     {takes: flagArgument},
	"withoutCandidateGroups": {takes: flagArgument},
	"withoutCandidateUsers":  {takes: flagArgument},
	"includeAssignedTasks":   modifier,
}

// tasksOfCandidates filters by who may claim a task. The fake has no identity service, so a user is in no group.
func tasksOfCandidates(_ *Call, args arguments) (predicates []predicate[userTask], _ error) {
	if named := namedCandidates(args); named != nil {
		predicates = append(predicates, named)
	}
	for _, arg := range args {
		switch wanted := !strings.HasPrefix(arg.name, "without"); arg.name {
		case "withCandidateGroups", "withoutCandidateGroups":
			predicates = append(predicates, func(t userTask) bool { return (len(t.CandidateGroups) > 0) == wanted })
		case "withCandidateUsers", "withoutCandidateUsers":
			predicates = append(predicates, func(t userTask) bool { return (len(t.CandidateUsers) > 0) == wanted })
		}
	}
	includeAssigned := args.has("includeAssignedTasks")
	if includeAssigned && len(predicates) == 0 {
		return nil, engineError(core.EngineException, "Invalid query usage: candidateUser, candidateGroup, candidateGroupLike, candidateGroupIn, "+
			"withCandidateGroups, withoutCandidateGroups, withCandidateUsers, withoutCandidateUsers has to be called before 'includeAssignedTasks'.")
	}
	for i, passes := range predicates {
		predicates[i] = func(t userTask) bool { return passes(t) && (includeAssigned || t.Assignee == nil) }
	}
	if user, ok := args.get("involvedUser"); ok {
		predicates = append(predicates, func(t userTask) bool {
			return t.Assignee != nil && *t.Assignee == user.text || slices.Contains(t.CandidateUsers, user.text)
		})
	}
	return predicates, nil
}

// namedCandidates keeps the tasks that any of the named user and groups may claim. It is nil if none is named.
func namedCandidates(args arguments) predicate[userTask] {
	user, byUser := args.get("candidateUser")
	group, byGroup := args.get("candidateGroup")
	groups, byGroups := args.get("candidateGroups")
	pattern, byPattern := args.get("candidateGroupLike")
	if !byUser && !byGroup && !byGroups && !byPattern {
		return nil
	}
	matches := compileLike(pattern.text, false)
	isNamed := func(name string) bool {
		listed := (byGroup || byGroups) && (!byGroup || name == group.text) && (!byGroups || slices.Contains(groups.list, name))
		return listed || byPattern && matches(name)
	}
	return func(t userTask) bool {
		return byUser && slices.Contains(t.CandidateUsers, user.text) || slices.ContainsFunc(t.CandidateGroups, isNamed)
	}
}
