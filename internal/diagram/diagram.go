// Package diagram draws a BPMN model as SVG, from the coordinates that its
// author gave it. What the author did not draw is laid out automatically.
package diagram

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// Style is the style sheet that drawings need. A page colours an element by
// setting --line and --fill on the group that has its id in data-id.
//
//go:embed diagram.css
var Style string

// A Drawing is one plane of a model: its top level, or the inside of a
// collapsed subprocess.
type Drawing struct {
	ID    string `json:"id"` // of the process, collaboration or subprocess
	Title string `json:"title"`
	SVG   string `json:"svg"`
}

// Draw returns the model's drawings, the top level first. Every executable
// process and subprocess is on one of them.
func Draw(model *bpmn.Model) []Drawing {
	var drawings []Drawing
	for _, plane := range planes(model) {
		drawings = append(drawings, Drawing{ID: plane.ID, Title: title(model, plane), SVG: drawPlane(plane)})
	}
	return drawings
}

func title(model *bpmn.Model, plane bpmn.Plane) string {
	for _, process := range model.Processes {
		if process.ID == plane.ID {
			return cmp.Or(process.Name, process.ID)
		}
		if subprocess := process.Element(plane.ID); subprocess != nil {
			return cmp.Or(subprocess.Name, subprocess.ID)
		}
	}
	return "Collaboration"
}

func drawPlane(plane bpmn.Plane) string {
	// Larger shapes go first, so that what a pool or subprocess holds lies on top of it.
	shapes := slices.SortedStableFunc(slices.Values(plane.Shapes), func(a, b bpmn.Shape) int {
		return cmp.Compare(b.Bounds.Width*b.Bounds.Height, a.Bounds.Width*a.Bounds.Height)
	})
	c := newCanvas()
	for _, shape := range shapes {
		c.shape(shape)
	}
	for _, edge := range plane.Edges {
		c.edge(edge)
	}
	view := c.extent()
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" class="bpmn" role="img" viewBox="%.0f %.0f %.0f %.0f">%s</svg>`,
		view.X, view.Y, view.Width, view.Height, c.svg.String())
}
