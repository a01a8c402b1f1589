package diagram

import (
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

const (
	columnWidth = 180
	rowHeight   = 170
	taskWidth   = 110
	taskHeight  = 80
)

type cell struct{ column, row int }

// A layout puts the children of one scope on a grid, with flows running left to right.
type layout struct {
	cells  map[*bpmn.Element]cell
	bounds map[*bpmn.Element]bpmn.Bounds
	plane  bpmn.Plane
}

// layOut draws a process or subprocess that has no coordinates. The
// subprocesses in it are collapsed.
func layOut(scope *bpmn.Element) bpmn.Plane {
	l := layout{cells: map[*bpmn.Element]cell{}, bounds: map[*bpmn.Element]bpmn.Bounds{}, plane: bpmn.Plane{ID: scope.ID}}
	order := inFlowOrder(scope)
	l.assignCells(order)
	for _, e := range order {
		l.place(e, l.centreOf(e))
		boundaries := boundaryEvents(e)
		for i, boundary := range boundaries {
			at := below(l.bounds[e], 0)
			at.X += taskWidth * ((float64(i)+0.5)/float64(len(boundaries)) - 0.5)
			l.place(boundary, at)
			l.cells[boundary] = l.cells[e]
		}
	}
	for _, e := range scope.Children {
		for _, flow := range e.Outgoing {
			l.connect(flow)
		}
	}
	return l.plane
}

// inFlowOrder sorts the children, less boundary events, so that only loops lead backwards.
func inFlowOrder(scope *bpmn.Element) []*bpmn.Element {
	var order, finished []*bpmn.Element
	seen := map[*bpmn.Element]bool{}
	var visit func(*bpmn.Element)
	visit = func(e *bpmn.Element) {
		if seen[e] || isBoundaryEvent(e) || e.Parent != scope {
			return
		}
		seen[e] = true
		for _, next := range slices.Backward(successors(e)) {
			visit(next)
		}
		finished = append(finished, e)
	}
	for _, startsOnly := range []bool{true, false} {
		for _, e := range scope.Children {
			if !startsOnly || e.Kind == bpmn.StartEvent {
				visit(e)
				slices.Reverse(finished)
				order, finished = append(order, finished...), nil
			}
		}
	}
	for _, e := range scope.Children {
		if e.Loop != nil { // a multi-instance body also holds its activity's compensation handler
			order = append(order, slices.DeleteFunc(slices.Clone(e.Children[1:]), isBoundaryEvent)...)
		}
	}
	return order
}

func successors(e *bpmn.Element) []*bpmn.Element {
	var next []*bpmn.Element
	for _, source := range append([]*bpmn.Element{e}, boundaryEvents(e)...) {
		for _, flow := range source.Outgoing {
			next = append(next, flow.Target)
		}
	}
	return next
}

func boundaryEvents(e *bpmn.Element) []*bpmn.Element {
	catchers := slices.Clone(e.Catchers)
	if e.Inner() != e {
		catchers = append(catchers, e.Inner().Catchers...)
	}
	return slices.DeleteFunc(catchers, func(c *bpmn.Element) bool { return !isBoundaryEvent(c) })
}

func isBoundaryEvent(e *bpmn.Element) bool { return e.Kind == bpmn.BoundaryEvent }

// assignCells puts each element right of all that lead to it, and as near to
// the row of the first of them as is free.
func (l *layout) assignCells(order []*bpmn.Element) {
	wanted := map[*bpmn.Element]cell{}
	freeRow := map[int]int{} // by column
	rows := 0
	for _, e := range order {
		at, reached := wanted[e]
		if !reached {
			at.row = rows
		}
		at.row = max(at.row, freeRow[at.column])
		l.cells[e], freeRow[at.column], rows = at, at.row+1, max(rows, at.row+1)
		for i, next := range successors(e) {
			want, reached := wanted[next]
			if !reached {
				want.row = at.row + i
			}
			wanted[next] = cell{column: max(want.column, at.column+1), row: min(want.row, at.row+i)}
		}
	}
}

func (l *layout) centreOf(e *bpmn.Element) bpmn.Point {
	return bpmn.Point{X: float64(l.cells[e].column * columnWidth), Y: float64(l.cells[e].row * rowHeight)}
}

func (l *layout) place(e *bpmn.Element, at bpmn.Point) {
	inner := e.Inner()
	s := bpmn.Shape{
		ID: inner.ID, Text: inner.Name, Trigger: inner.Trigger(), MarkerVisible: true,
		TriggeredByEvent: inner.Kind == bpmn.EventSubProcess, ForCompensation: e.ForCompensation,
		NonInterrupting: e.Host != nil && e.Kind != bpmn.CatchEvent && !e.Event.Interrupting && e.Trigger() != bpmn.Compensation,
	}
	s.Tag, s.Bounds.Width, s.Bounds.Height = outline(inner.Kind)
	s.Bounds.X, s.Bounds.Y = at.X-s.Bounds.Width/2, at.Y-s.Bounds.Height/2
	if s.Text == "" && s.Bounds.Width == taskWidth {
		s.Text = s.ID
	}
	if e.Loop != nil {
		s.Loop = "parallel"
		if e.Loop.Sequential {
			s.Loop = "sequential"
		}
	}
	l.bounds[e] = s.Bounds
	l.plane.Shapes = append(l.plane.Shapes, s)
}

// outline returns the XML name and the usual size of a kind of element.
func outline(kind bpmn.Kind) (tag string, width, height float64) {
	tag = [...]string{
		bpmn.StartEvent: "startEvent", bpmn.EndEvent: "endEvent", bpmn.BoundaryEvent: "boundaryEvent",
		bpmn.CatchEvent: "intermediateCatchEvent", bpmn.ThrowEvent: "intermediateThrowEvent",
		bpmn.Task: "task", bpmn.ManualTask: "manualTask", bpmn.UserTask: "userTask", bpmn.ServiceTask: "serviceTask",
		bpmn.SendTask: "sendTask", bpmn.ReceiveTask: "receiveTask", bpmn.ScriptTask: "scriptTask",
		bpmn.BusinessRuleTask: "businessRuleTask", bpmn.CallActivity: "callActivity",
		bpmn.SubProcess: "subProcess", bpmn.EventSubProcess: "subProcess", bpmn.Transaction: "transaction",
		bpmn.ExclusiveGateway: "exclusiveGateway", bpmn.ParallelGateway: "parallelGateway",
		bpmn.InclusiveGateway: "inclusiveGateway", bpmn.EventBasedGateway: "eventBasedGateway",
	}[kind]
	switch {
	case kind <= bpmn.BoundaryEvent:
		return tag, eventSize, eventSize
	case kind >= bpmn.ExclusiveGateway:
		return tag, gatewaySize, gatewaySize
	default:
		return tag, taskWidth, taskHeight
	}
}

// connect routes a flow through the gaps between rows and columns, so that it crosses no shape.
func (l *layout) connect(flow *bpmn.Flow) {
	from, to := l.bounds[flow.Source], l.bounds[flow.Target]
	source, target := l.centreOf(flow.Source), l.centreOf(flow.Target)
	start, end := bpmn.Point{X: from.X + from.Width, Y: source.Y}, bpmn.Point{X: to.X, Y: target.Y}
	exit, entry, gap := source.X+columnWidth/2-25, target.X-columnWidth/2, source.Y+rowHeight/2+15
	entry += float64(l.cells[flow.Source].row%4*8 - 12) // flows from different rows keep apart

	var points []bpmn.Point
	switch {
	case flow.Source.Kind == bpmn.BoundaryEvent:
		start = below(from, 0)
		points = []bpmn.Point{start, {X: start.X, Y: gap}, {X: entry, Y: gap}, {X: entry, Y: end.Y}, end}
	case target.X-source.X == columnWidth:
		points = []bpmn.Point{start, {X: entry, Y: start.Y}, {X: entry, Y: end.Y}, end}
	default:
		gap = source.Y - rowHeight/2 + 25
		points = []bpmn.Point{start, {X: exit, Y: start.Y}, {X: exit, Y: gap}, {X: entry, Y: gap}, {X: entry, Y: end.Y}, end}
	}
	l.plane.Edges = append(l.plane.Edges, bpmn.Edge{
		ID: flow.ID, Tag: "sequenceFlow", Text: flow.Name, Points: slices.Compact(points),
		Default:     flow == flow.Source.Default,
		Conditional: flow.Condition != nil && flow.Source.Kind < bpmn.ExclusiveGateway,
	})
}
