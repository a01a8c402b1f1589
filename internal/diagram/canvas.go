package diagram

import (
	"fmt"
	"html"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/bpmn"
)

const (
	margin     = 24 // around a drawing
	labelWidth = 90 // at which modelers wrap a label beside a shape
	lineHeight = 13
)

// A canvas collects SVG and the area that it covers. A model's text reaches it
// only through open and text, which escape it.
type canvas struct {
	svg      strings.Builder
	min, max bpmn.Point
}

func newCanvas() *canvas {
	far := math.Inf(1)
	return &canvas{min: bpmn.Point{X: far, Y: far}, max: bpmn.Point{X: -far, Y: -far}}
}

func (c *canvas) cover(b bpmn.Bounds) {
	c.min = bpmn.Point{X: min(c.min.X, b.X), Y: min(c.min.Y, b.Y)}
	c.max = bpmn.Point{X: max(c.max.X, b.X+b.Width), Y: max(c.max.Y, b.Y+b.Height)}
}

func (c *canvas) extent() bpmn.Bounds {
	return inset(bpmn.Bounds{X: c.min.X, Y: c.min.Y, Width: c.max.X - c.min.X, Height: c.max.Y - c.min.Y}, -margin)
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(&c.svg, format, args...) }

// open starts the group of one element.
func (c *canvas) open(id, class string) {
	c.printf(`<g class="%s" data-id="%s">`, class, html.EscapeString(id))
}

func (c *canvas) close() { c.svg.WriteString("</g>") }

func (c *canvas) rect(b bpmn.Bounds, radius float64, class string) {
	c.printf(`<rect class="%s" x="%.7g" y="%.7g" width="%.7g" height="%.7g" rx="%g"/>`, class, b.X, b.Y, b.Width, b.Height, radius)
}

func (c *canvas) circle(at bpmn.Point, radius float64, class string) {
	c.printf(`<circle class="%s" cx="%.7g" cy="%.7g" r="%.7g"/>`, class, at.X, at.Y, radius)
}

func (c *canvas) line(class string, points ...bpmn.Point) {
	c.printf(`<polyline class="%s" points="`, class)
	for _, p := range points {
		c.printf("%.7g,%.7g ", p.X, p.Y)
	}
	c.svg.WriteString(`"/>`)
}

// stamp draws a glyph with its origin at a point.
func (c *canvas) stamp(g glyph, at bpmn.Point, scale, degrees float64, class string) {
	if g != "" {
		c.printf(`<g class="glyph %s" transform="translate(%.7g %.7g) scale(%.3g) rotate(%.0f)">%s</g>`, class, at.X, at.Y, scale, degrees, g)
	}
}

// text leaves the wrapping to the browser, which knows the font and the script.
func (c *canvas) text(text string, b bpmn.Bounds, class string) {
	if text = strings.TrimSpace(text); text != "" {
		c.printf(`<foreignObject x="%.7g" y="%.7g" width="%.7g" height="%.7g"><div xmlns="http://www.w3.org/1999/xhtml" class="text %s">%s</div></foreignObject>`,
			b.X, b.Y, b.Width, b.Height, class, html.EscapeString(text))
	}
}

// label writes text beside a shape: where its author put it, or else hanging from a point.
func (c *canvas) label(text string, placed *bpmn.Bounds, from bpmn.Point) {
	if text == "" {
		return
	}
	const lettersPerLine = 14
	lines := 1 + utf8.RuneCountInString(text)/lettersPerLine
	b := bpmn.Bounds{X: from.X, Y: from.Y, Height: float64(lines * lineHeight)}
	if placed != nil && placed.Height > 0 {
		b = *placed
	}
	width := max(b.Width+2, labelWidth)
	b.X, b.Width = centre(b).X-width/2, width
	c.cover(b)
	c.text(text, b, "label")
}

func centre(b bpmn.Bounds) bpmn.Point { return bpmn.Point{X: b.X + b.Width/2, Y: b.Y + b.Height/2} }

func below(b bpmn.Bounds, gap float64) bpmn.Point {
	return bpmn.Point{X: centre(b).X, Y: b.Y + b.Height + gap}
}

func inset(b bpmn.Bounds, by float64) bpmn.Bounds {
	return bpmn.Bounds{X: b.X + by, Y: b.Y + by, Width: max(b.Width-2*by, 0), Height: max(b.Height-2*by, 0)}
}
