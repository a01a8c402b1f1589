package bpmn

import "strings"

func (b *builder) userTask(n *node, e *Element) {
	e.Form = b.form(n)
	t := &UserTaskDetails{Name: b.attrExpr(n, "name")}
	e.UserTask = t
	if text := first(n.Named("documentation")); text != nil {
		t.Description = b.expr(text, e.Documentation)
	}
	b.performers(n, t)
	if hasExt(n, "assignee") {
		if t.Assignee != nil {
			b.fail(n, "Invalid usage: duplicate assignee declaration for task "+orNull(n, "name"))
		}
		t.Assignee = b.extExpr(n, "assignee")
	}
	t.CandidateUsers = append(t.CandidateUsers, b.commaExprs(n, ext(n, "candidateUsers"))...)
	t.CandidateGroups = append(t.CandidateGroups, b.commaExprs(n, ext(n, "candidateGroups"))...)
	t.Listeners = b.taskListeners(n, e)
	t.DueDate, t.FollowUpDate, t.Priority = b.extExpr(n, "dueDate"), b.extExpr(n, "followUpDate"), b.extExpr(n, "priority")
	e.IsScope = e.IsScope || n.Named("property") != nil
	b.finish(n, e)
}

// performers reads the standard's way to assign a task.
func (b *builder) performers(n *node, t *UserTaskDetails) {
	assignment := func(role *node) *node {
		return b.child(b.child(role, "resourceAssignmentExpression"), "formalExpression")
	}
	if performers := n.Named("humanPerformer"); len(performers) > 1 {
		b.fail(n, "Invalid task definition: multiple humanPerformer sub elements defined for "+orNull(n, "name"))
	} else if assignee := assignment(first(performers)); assignee != nil {
		t.Assignee = b.expr(assignee, assignee.Text)
	}
	for _, owner := range n.Named("potentialOwner") {
		list := assignment(owner)
		if list == nil {
			continue
		}
		for _, item := range splitCommas(list.Text) {
			candidates := &t.CandidateGroups
			if kind, name, _ := strings.Cut(item, "("); name != "" && (kind == "user" || kind == "group") {
				item = trim(name[:len(name)-1])
				if kind == "user" {
					candidates = &t.CandidateUsers
				}
			}
			*candidates = append(*candidates, b.expr(list, item))
		}
	}
}
