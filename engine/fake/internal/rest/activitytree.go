package rest

import "github.com/taskrig/taskrig/engine/fake/internal/core"

// treeNode is a node of an instance's tree of activity instances.
type treeNode struct {
	*core.TreeNode
	instance instance
}

var treeColumns = columns[treeNode]{
	{"id", func(n treeNode) cell { return text(n.Key) }},
	{"parentActivityInstanceId", func(n treeNode) cell { return nonEmpty(n.ParentKey) }},
	{"activityId", func(n treeNode) cell {
		if n.ParentKey == "" {
			return text(n.instance.Definition.ID)
		}
		return activityID(n.Activity)
	}},
	{"activityType", func(n treeNode) cell { return text(n.Activity.Type) }},
	{"activityName", func(n treeNode) cell { return textOrNull(n.Activity.Name) }},
	{"processInstanceId", func(n treeNode) cell { return id(n.instance.ID) }},
	{"processDefinitionId", func(n treeNode) cell { return text(n.instance.Definition.ID) }},
}

var treeIncidentColumns = columns[incident]{
	{"id", func(i incident) cell { return id(i.ID) }},
	{"activityId", func(i incident) cell { return activityID(i.Activity) }},
}

func getActivityTree(c *Call) error {
	i, ok := instances.find(c)
	if !ok {
		return invalid(notFound, noSuchInstance, c.path.id())
	}
	return c.answerJSON(treeNode{instance: i}.appendActivity(c.Body, i.Tree()))
}

func appendID(dst []byte, i core.ID) []byte { return id(i).appendTo(dst) }

// open appends what activity and transition instances share.
func (n treeNode) open(dst []byte) []byte {
	dst = append(treeColumns.appendMembers(append(dst, '{'), n), `,"incidentIds":`...)
	dst = appendArray(dst, n.Incidents, func(dst []byte, i incident) []byte { return appendID(dst, i.ID) })
	return appendArray(append(dst, `,"incidents":`...), n.Incidents, treeIncidentColumns.appendObject)
}

func (n treeNode) appendActivity(dst []byte, node *core.TreeNode) []byte {
	n.TreeNode = node
	dst = textOrNull(n.Activity.Name).appendTo(append(n.open(dst), `,"name":`...))
	dst = appendArray(append(dst, `,"executionIds":`...), n.ExecutionIDs, appendID)
	dst = appendArray(append(dst, `,"childActivityInstances":`...), n.Children, n.appendActivity)
	dst = appendArray(append(dst, `,"childTransitionInstances":`...), n.Transitions, n.appendTransition)
	return append(dst, '}')
}

func (n treeNode) appendTransition(dst []byte, node *core.TreeNode) []byte {
	n.TreeNode = node
	dst = activityID(n.Activity).appendTo(append(n.open(dst), `,"targetActivityId":`...))
	return append(appendID(append(dst, `,"executionId":`...), n.ExecutionIDs[0]), '}')
}
