package bpmn

import (
	"cmp"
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
	if bounds := first(n.Named("Bounds")); bounds != nil {
		s.Bounds = boundsOf(bounds)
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
	for _, point := range n.Named("waypoint") {
		e.Points = append(e.Points, Point{number(point, "x"), number(point, "y")})
	}
	if b.process != nil && len(e.Points) < 2 {
		if f := b.process.flows[e.ID]; f != nil && f.Source.Kind != EventBasedGateway {
			b.fail(n, "Minimum 2 waypoint elements must be definted for a 'BPMNEdge'") //nolint:misspell // Camunda's spelling
		}
	}
	if source := b.nodes[drawn.Get("sourceRef")]; source != nil && e.Tag == "sequenceFlow" && !b.seen[drawn] {
		b.seen[drawn] = true
		kind, isActivity := activityKinds[source.Local]
		e.Default = source.Get("default") == e.ID
		e.Conditional = isActivity && !kind.IsGateway() && drawn.Named("conditionExpression") != nil
	}
	return e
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
