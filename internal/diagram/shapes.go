package diagram

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/bpmn"
)

const (
	eventSize    = 36
	gatewaySize  = 50
	cornerRadius = 10
	poolHeader   = 30
)

func (c *canvas) shape(s bpmn.Shape) {
	c.cover(s.Bounds)
	switch {
	case strings.HasSuffix(s.Tag, "Event"):
		c.event(s)
	case strings.HasSuffix(s.Tag, "Gateway"):
		c.gateway(s)
	case s.Tag == "participant", s.Tag == "lane":
		c.pool(s)
	case s.Tag == "textAnnotation", s.Tag == "group", strings.HasPrefix(s.Tag, "data"):
		c.artifact(s)
	default:
		c.activity(s)
	}
	c.close()
}

func (c *canvas) event(s bpmn.Shape) {
	c.open(s.ID, "node")
	at, radius := centre(s.Bounds), min(s.Bounds.Width, s.Bounds.Height)/2
	dashed := classIf(s.NonInterrupting, " dashed")
	switch s.Tag {
	case "startEvent":
		c.circle(at, radius, "body"+dashed)
	case "endEvent":
		c.circle(at, radius, "body thick")
	default:
		c.circle(at, radius, "body thin"+dashed)
		c.circle(at, radius*5/6, "body thin"+dashed)
	}
	throws := s.Tag == "endEvent" || s.Tag == "intermediateThrowEvent"
	c.stamp(eventGlyph(s.Trigger), at, 2*radius/eventSize, 0, classIf(throws, "solid"))
	c.label(s.Text, s.Label, below(s.Bounds, 6))
}

func (c *canvas) gateway(s bpmn.Shape) {
	c.open(s.ID, "node")
	b, at := s.Bounds, centre(s.Bounds)
	c.printf(`<path class="body" d="M%.7g %.7gL%.7g %.7gL%.7g %.7gL%.7g %.7gz"/>`,
		at.X, b.Y, b.X+b.Width, at.Y, at.X, b.Y+b.Height, b.X, at.Y)
	c.stamp(gatewayGlyph(s), at, b.Width/gatewaySize, 0, "")
	c.label(s.Text, s.Label, below(b, 6))
}

func (c *canvas) activity(s bpmn.Shape) {
	b := s.Bounds
	holdsOthers := s.Tag == "subProcess" || s.Tag == "transaction" || s.Tag == "adHocSubProcess"
	expanded := holdsOthers && s.Expanded
	c.open(s.ID, "node"+classIf(expanded, " expanded"))
	c.rect(b, cornerRadius, "body"+classIf(s.Tag == "callActivity", " thick")+classIf(s.TriggeredByEvent, " dotted"))
	if s.Tag == "transaction" {
		c.rect(inset(b, 3), cornerRadius-2, "outline")
	}
	icon := taskGlyph(s.Tag)
	c.stamp(icon, bpmn.Point{X: b.X + 14, Y: b.Y + 12}, 0.9, 0, classIf(s.Tag == "sendTask", "solid"))
	c.text(s.Text, inset(b, 3), classIf(expanded, "heading")+classIf(icon != "", " lowered")+classIf(isCramped(s.Text, b), " small"))

	const markerWidth = 18
	markers := activityMarkers(s, s.Tag == "callActivity" || holdsOthers && !expanded)
	at := below(b, -10)
	at.X -= markerWidth * float64(len(markers)-1) / 2
	for _, marker := range markers {
		c.stamp(marker, at, 0.9, 0, "")
		at.X += markerWidth
	}
}

// isCramped guesses whether a name would overflow its shape, or break within a word.
func isCramped(name string, b bpmn.Bounds) bool {
	const letterWidth, letterArea = 6.6, 190
	isLong := func(word string) bool { return float64(utf8.RuneCountInString(word))*letterWidth > b.Width }
	return slices.ContainsFunc(strings.Fields(name), isLong) || float64(utf8.RuneCountInString(name))*letterArea > b.Width*b.Height
}

func activityMarkers(s bpmn.Shape, collapsed bool) []glyph {
	var markers []glyph
	switch s.Loop {
	case "parallel":
		markers = append(markers, parallelBars)
	case "sequential":
		markers = append(markers, sequentialBars)
	case "standard":
		markers = append(markers, loopArrow)
	}
	if s.ForCompensation {
		markers = append(markers, rewind)
	}
	if collapsed {
		markers = append(markers, plusBox)
	}
	if s.Tag == "adHocSubProcess" {
		markers = append(markers, tilde)
	}
	return markers
}

// pool draws a pool or a lane.
func (c *canvas) pool(s bpmn.Shape) {
	c.open(s.ID, "pool")
	b := s.Bounds
	c.rect(b, 0, "outline")
	if s.Tag == "participant" && s.Process == "" { // a black box
		c.text(s.Text, b, "")
		return
	}
	header, class := b, ""
	if s.Vertical {
		header.Height = poolHeader
	} else {
		header.Width, class = poolHeader, "upright"
	}
	if s.Tag == "participant" {
		c.rect(header, 0, "header")
	}
	c.text(s.Text, header, class)
}

func (c *canvas) artifact(s bpmn.Shape) {
	c.open(s.ID, "artifact")
	b := s.Bounds
	switch s.Tag {
	case "textAnnotation":
		c.printf(`<path class="outline" d="M%.7g %.7gh-10v%.7gh10"/>`, b.X+10, b.Y, b.Height)
		c.text(s.Text, inset(b, 5), "note")
	case "group":
		c.rect(b, cornerRadius, "outline chain")
		c.label(s.Text, s.Label, bpmn.Point{X: centre(b).X, Y: b.Y + 6})
	default:
		symbol := dataObject
		if s.Tag == "dataStoreReference" {
			symbol = dataStore
		}
		c.stamp(symbol, centre(b), b.Height/50, 0, "")
		c.label(s.Text, s.Label, below(b, 6))
	}
}

func classIf(condition bool, class string) string {
	if condition {
		return class
	}
	return ""
}
