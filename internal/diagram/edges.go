package diagram

import (
	"math"

	"github.com/taskrig/taskrig/internal/bpmn"
)

func (c *canvas) edge(e bpmn.Edge) {
	if len(e.Points) < 2 {
		return
	}
	for _, p := range e.Points {
		c.cover(bpmn.Bounds{X: p.X, Y: p.Y})
	}
	last := len(e.Points) - 1
	tail := func(g glyph) { c.stamp(g, e.Points[0], 1, heading(e.Points[0], e.Points[1]), "") }
	head := func(g glyph, class string) {
		c.stamp(g, e.Points[last], 1, heading(e.Points[last-1], e.Points[last]), class)
	}
	switch e.Tag {
	case "sequenceFlow":
		c.open(e.ID, "flow")
		c.line("outline", e.Points...)
		head(arrowHead, "solid")
		if e.Default {
			tail(slash)
		} else if e.Conditional {
			tail(diamond)
		}
	case "messageFlow":
		c.open(e.ID, "artifact")
		c.line("outline dashed", e.Points...)
		tail(tailDot)
		head(arrowHead, "")
	default:
		c.open(e.ID, "artifact")
		c.line("outline dotted", e.Points...)
		if e.Tag != "association" {
			head(openHead, "")
		}
	}
	from, to := e.Points[last/2], e.Points[last/2+1]
	c.label(e.Text, e.Label, bpmn.Point{X: (from.X + to.X) / 2, Y: (from.Y+to.Y)/2 + 3})
	c.close()
}

// heading returns the direction from one point to another in degrees.
func heading(from, to bpmn.Point) float64 {
	return math.Atan2(to.Y-from.Y, to.X-from.X) * 180 / math.Pi
}
