package bpmn

import (
	"fmt"
	"strings"
)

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
	for _, property := range n.Named("property") {
		if e.IsScope = true; !property.Has("id") && !property.Has("name") {
			b.fail(property, fmt.Sprintf("Invalid property usage on line %d: no id or name specified.", property.Opened.Line), e.ID)
		}
	}
	b.finish(n, e)
}

// assignment returns the expression that fills a role, or nil.
func (b *builder) assignment(role *node) *node {
	return b.child(b.child(role, "resourceAssignmentExpression"), "formalExpression")
}

// checkStarters judges who may start a process, which only authorization uses.
func (b *builder) checkStarters(n *node) {
	for _, starter := range extChildren(extensions(n), "potentialStarter") {
		if list := b.assignment(starter); list != nil {
			b.commaExprs(list, list.Text)
		}
	}
	b.commaExprs(n, ext(n, "candidateStarterUsers"))
	b.commaExprs(n, ext(n, "candidateStarterGroups"))
}

// performers reads the standard's way to assign a task.
func (b *builder) performers(n *node, t *UserTaskDetails) {
	if performers := n.Named("humanPerformer"); len(performers) > 1 {
		b.fail(n, "Invalid task definition: multiple humanPerformer sub elements defined for "+orNull(n, "name"))
	} else if assignee := b.assignment(first(performers)); assignee != nil {
		t.Assignee = b.expr(assignee, assignee.Text)
	}
	for _, owner := range n.Named("potentialOwner") {
		list := b.assignment(owner)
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
