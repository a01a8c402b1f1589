package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

var candidateFilters = filters{
	"candidateUser":          {takes: textArgument},
	"candidateGroup":         {takes: textArgument},
	"candidateGroupLike":     {takes: textArgument},
	"candidateGroups":        {takes: listArgument},
	"involvedUser":           {takes: textArgument},
	"withCandidateGroups":    {takes: flagArgument},
	"withCandidateUsers":     {takes: flagArgument},
	"withoutCandidateGroups": {takes: flagArgument},
	"withoutCandidateUsers":  {takes: flagArgument},
	"includeAssignedTasks":   modifier,
}

// tasksOfCandidates filters by who may claim a task. The fake has no identity service, so a user is in no group.
func tasksOfCandidates(_ *Call, args arguments) (predicates []predicate[userTask], _ error) {
	includeAssigned, byCandidate := args.has("includeAssignedTasks"), false
	for _, arg := range args {
		var passes predicate[userTask]
		switch arg.name {
		case "involvedUser":
			predicates = append(predicates, func(t userTask) bool {
				return t.Assignee != nil && *t.Assignee == arg.text || slices.Contains(t.CandidateUsers, arg.text)
			})
		case "candidateUser":
			passes = func(t userTask) bool { return slices.Contains(t.CandidateUsers, arg.text) }
		case "candidateGroup":
			passes = func(t userTask) bool { return slices.Contains(t.CandidateGroups, arg.text) }
		case "candidateGroupLike":
			matches := compileLike(arg.text, false)
			passes = func(t userTask) bool { return slices.ContainsFunc(t.CandidateGroups, matches) }
		case "candidateGroups":
			passes = func(t userTask) bool {
				return slices.ContainsFunc(t.CandidateGroups, func(group string) bool { return slices.Contains(arg.list, group) })
			}
		case "withCandidateGroups", "withoutCandidateGroups":
			passes = func(t userTask) bool { return (len(t.CandidateGroups) > 0) == (arg.name == "withCandidateGroups") }
		case "withCandidateUsers", "withoutCandidateUsers":
			passes = func(t userTask) bool { return (len(t.CandidateUsers) > 0) == (arg.name == "withCandidateUsers") }
		}
		if passes != nil {
			byCandidate = true
			predicates = append(predicates, func(t userTask) bool { return passes(t) && (includeAssigned || t.Assignee == nil) })
		}
	}
	if includeAssigned && !byCandidate {
		return nil, engineError(core.EngineException, "Invalid query usage: candidateUser, candidateGroup, candidateGroupLike, candidateGroupIn, "+
			"withCandidateGroups, withoutCandidateGroups, withCandidateUsers, withoutCandidateUsers has to be called before 'includeAssignedTasks'.")
	}
	return predicates, nil
}
