package bpmn

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
)

func (b *builder) diagrams() {
	for _, diagram := range b.root.Named("BPMNDiagram") {
		n := b.child(diagram, "BPMNPlane")
		if n == nil || !b.namesElement(n, "BPMNPlane ") {
			continue
		}
		plane := Plane{ID: n.Get("bpmnElement")}
		for _, shape := range n.Named("BPMNShape") {
			if drawn := b.drawn(shape); drawn != nil {
				plane.Shapes = append(plane.Shapes, b.shape(shape, drawn))
			}
		}
		for _, edge := range n.Named("BPMNEdge") {
			if drawn := b.drawn(edge); drawn != nil {
				plane.Edges = append(plane.Edges, b.edge(edge, drawn))
			}
		}
		b.model.Diagram.Planes = append(b.model.Diagram.Planes, plane)
	}
}

func (b *builder) namesElement(n *node, tag string) bool {
	if n.Get("bpmnElement") == "" {
		b.fail(n, "'bpmnElement' attribute is required on "+tag)
		return false
	}
	return true
}

// drawn returns the XML element that a shape or edge stands for, or nil.
func (b *builder) drawn(n *node) *node {
	if !b.namesElement(n, n.Local) {
		return nil
	}
	const invalid = "Invalid reference in 'bpmnElement' attribute, "
	id := n.Get("bpmnElement")
	switch {
	case b.nodes[id] != nil:
	case n.Local == "BPMNEdge":
		b.fail(n, invalid+"sequenceFlow "+id+"not found")
	default:
		b.failTimes(len(b.model.Processes), n, invalid+"activity "+id+" not found")
	}
	return b.nodes[id]
}

func (b *builder) shape(n, drawn *node) Shape {
	s := Shape{
		ID: n.Get("bpmnElement"), Tag: drawn.Local, Text: drawn.Get("name"), Process: cmp.Or(drawn.Get("processRef"), processID(drawn)),
		Label:            labelOf(n),
		NonInterrupting:  drawn.Get("cancelActivity") == "false" || drawn.Get("isInterrupting") == "false",
		TriggeredByEvent: drawn.Get("triggeredByEvent") == "true",
		ForCompensation:  isForCompensation(drawn),
		Expanded:         n.Get("isExpanded") == "true",
		Vertical:         n.Get("isHorizontal") == "false",
		MarkerVisible:    n.Get("isMarkerVisible") == "true",
	}
	bounds := first(n.Named("Bounds"))
	if bounds != nil {
		s.Bounds = boundsOf(bounds)
	}
	if p := b.processes[s.Process]; len(b.errors) > 0 && p != nil && (p.elements[s.ID] != nil || s.Tag == "participant" || s.Tag == "lane") {
		if bounds == nil {
			b.fail(n, "'Bounds' element is required")
		} else {
			b.checkNumbers(n, bounds, "x", "y", "width", "height")
		}
	}
	if category := b.nodes[drawn.Get("categoryValueRef")]; category != nil {
		s.Text = category.Get("value")
	}
	for _, a := range n.Attrs {
		switch a.Local {
		case "fill", "background-color":
			s.Fill = a.Value
		case "stroke", "border-color":
			s.Stroke = a.Value
		}
	}
	if !b.seen[drawn] { // reading a large subprocess for each of many shapes would be quadratic
		b.seen[drawn] = true
		s.readMarkers(drawn)
	}
	return s
}

func (s *Shape) readMarkers(drawn *node) {
	for _, child := range drawn.Children {
		switch child.Local {
		case "text":
			s.Text = child.Text
		case "standardLoopCharacteristics":
			s.Loop = "standard"
		case "multiInstanceLoopCharacteristics":
			if s.Loop = "parallel"; child.Get("isSequential") == "true" {
				s.Loop = "sequential"
			}
		default:
			if i := slices.Index(definitionTags[:], child.Local); i > 0 {
				s.Trigger = Trigger(i)
			}
		}
	}
}

func (b *builder) edge(n, drawn *node) Edge {
	e := Edge{ID: n.Get("bpmnElement"), Tag: drawn.Local, Text: drawn.Get("name"), Process: processID(drawn), Label: labelOf(n)}
	points := n.Named("waypoint")
	e.Points = make([]Point, len(points))
	for i, point := range points {
		e.Points[i] = Point{number(point, "x"), number(point, "y")}
	}
	if len(b.errors) > 0 {
		b.checkWaypoints(n, points)
	}
	if source := b.nodes[drawn.Get("sourceRef")]; source != nil && e.Tag == "sequenceFlow" && !b.seen[drawn] {
		b.seen[drawn] = true
		kind, isActivity := activityKinds[source.Local]
		e.Default = source.Get("default") == e.ID
		e.Conditional = isActivity && !kind.IsGateway() && drawn.Named("conditionExpression") != nil
	}
	return e
}

// checkWaypoints repeats what the schema has found, for the flows of the last process only.
func (b *builder) checkWaypoints(n *node, points []*node) {
	if b.process == nil {
		return
	}
	if f := b.process.flows[n.Get("bpmnElement")]; f == nil || f.Source.Kind == EventBasedGateway {
		return
	}
	if len(points) < 2 {
		b.fail(n, "Minimum 2 waypoint elements must be definted for a 'BPMNEdge'") // Camunda's spelling
		return
	}
	for _, point := range points {
		b.checkNumbers(point, point, "x", "y")
	}
}

// checkNumbers objects, at n, to each attribute of holder that is not a number.
func (b *builder) checkNumbers(n, holder *node, names ...string) {
	for _, name := range names {
		text := holder.Get(name)
		switch _, err := strconv.ParseFloat(trim(text), 64); {
		case !errors.Is(err, strconv.ErrSyntax):
		case text == "":
			b.fail(n, name+" is required")
		case trim(text) == "":
			b.fail(n, "Cannot parse "+name+": empty String")
		default:
			b.fail(n, "Cannot parse "+name+`: For input string: "`+trim(text)+`"`)
		}
	}
}

func processID(n *node) string {
	for ; n != nil; n = n.Parent {
		if n.Local == "process" {
			return n.Get("id")
		}
	}
	return ""
}

func labelOf(n *node) *Bounds {
	if bounds := first(first(n.Named("BPMNLabel")).Named("Bounds")); bounds != nil {
		return new(boundsOf(bounds))
	}
	return nil
}

func boundsOf(n *node) Bounds {
	return Bounds{number(n, "x"), number(n, "y"), number(n, "width"), number(n, "height")}
}

// number returns a coordinate, or 0 if it is not a finite number.
func number(n *node, name string) float64 {
	x, err := strconv.ParseFloat(n.Get(name), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}
