package diagram

import "github.com/taskrig/taskrig/internal/bpmn"

// planes returns the author's planes, then one for each scope that they leave out.
func planes(model *bpmn.Model) []bpmn.Plane {
	var all []bpmn.Plane
	drawn := map[string]bool{}
	for _, plane := range model.Diagram.Planes {
		all = append(all, splitCollapsed(model, plane)...)
		for _, shape := range plane.Shapes {
			drawn[shape.ID] = true
		}
	}
	for _, process := range model.Processes {
		for _, scope := range process.Elements {
			if scope.Kind != bpmn.MultiInstanceBody && isUndrawn(scope, drawn) {
				all = append(all, layOut(scope))
			}
		}
	}
	return all
}

func isUndrawn(scope *bpmn.Element, drawn map[string]bool) bool {
	for _, child := range scope.Children {
		if drawn[child.Inner().ID] {
			return false
		}
	}
	return len(scope.Children) > 0
}

// splitCollapsed moves the contents of collapsed subprocesses to planes of their
// own. Older modelers leave them on the parent's plane and merely hide them.
// Empty planes are dropped.
func splitCollapsed(model *bpmn.Model, plane bpmn.Plane) []bpmn.Plane {
	collapsed := map[string]bool{}
	for _, shape := range plane.Shapes {
		collapsed[shape.ID] = !shape.Expanded
	}
	parts := []bpmn.Plane{{ID: plane.ID}}
	index := map[string]int{}
	partOf := func(element *bpmn.Element) *bpmn.Plane {
		for element != nil && (element.Parent == nil || !collapsed[element.Parent.ID]) {
			element = element.Parent
		}
		if element == nil {
			return &parts[0]
		}
		id := element.Parent.ID
		if index[id] == 0 {
			index[id] = len(parts)
			parts = append(parts, bpmn.Plane{ID: id})
		}
		return &parts[index[id]]
	}
	for _, shape := range plane.Shapes {
		part := partOf(elementOrSource(model.Process(shape.Process), shape.ID))
		part.Shapes = append(part.Shapes, shape)
	}
	for _, edge := range plane.Edges {
		part := partOf(elementOrSource(model.Process(edge.Process), edge.ID))
		part.Edges = append(part.Edges, edge)
	}
	if len(parts[0].Shapes) == 0 {
		return parts[1:]
	}
	return parts
}

// elementOrSource returns the element with the id, or the source of the flow with it, or nil.
func elementOrSource(process *bpmn.Process, id string) *bpmn.Element {
	if process == nil {
		return nil
	}
	if flow := process.Flow(id); flow != nil {
		return flow.Source
	}
	return process.Element(id)
}
