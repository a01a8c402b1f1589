package diagram

import "github.com/taskrig/taskrig/internal/bpmn"

// A glyph is SVG around the origin. Its parts are outlined, unless their class
// is "ink" (filled) or "mark" (a stroke that shows on the glyph's own fill).
type glyph string

const (
	envelope glyph = `<path d="M-9-6.5h18v13h-18z"/><path class="mark" d="M-9-6.5L0 1l9-7.5"/>`
	rewind   glyph = `<path d="M-10 0l8-6v12zM-2 0l8-6v12z"/>`
	pentagon glyph = `<path d="M0-8l7.6 5.5-2.9 9h-9.4l-2.9-9z"/>`

	parallelBars   glyph = `<path class="ink" d="M-6-5h2v10h-2zM-1-5h2v10h-2zM4-5h2v10H4z"/>`
	sequentialBars glyph = `<path class="ink" d="M-5-6h10v2H-5zM-5-1h10v2H-5zM-5 4h10v2H-5z"/>`
	loopArrow      glyph = `<path class="mark" d="M2.5 5A5.5 5.5 0 1 0-3.5 4.3M-7.5 4.8h4.4V.5"/>`
	tilde          glyph = `<path class="mark bold" d="M-6 2q3-6 6-2t6-2"/>`
	plusBox        glyph = `<path d="M-7-7H7V7H-7z"/><path class="mark" d="M-4 0h8M0-4v8"/>`

	// These sit on an edge that runs towards positive x.
	arrowHead glyph = `<path d="M0 0l-10-4.5v9z"/>`
	openHead  glyph = `<path class="mark" d="M-9-4.5L0 0l-9 4.5"/>`
	tailDot   glyph = `<circle r="3.5"/>`
	slash     glyph = `<path class="mark" d="M7 5l6-10"/>`
	diamond   glyph = `<path d="M0 0l8-5 8 5-8 5z"/>`

	dataObject glyph = `<path d="M-18-25H8l10 10v40h-36z"/><path class="mark" d="M8-25v10h10"/>`
	dataStore  glyph = `<path d="M-25-18c0-9 50-9 50 0v36c0 9-50 9-50 0z"/>` +
		`<path class="mark" d="M-25-18c0 9 50 9 50 0M-25-13c0 9 50 9 50 0M-25-8c0 9 50 9 50 0"/>`
)

// eventGlyph fits an event of diameter 36.
func eventGlyph(trigger bpmn.Trigger) glyph {
	switch trigger {
	case bpmn.Message:
		return envelope
	case bpmn.Signal:
		return `<path d="M0-10l9 15.5H-9z"/>`
	case bpmn.Timer:
		return `<circle r="11"/><circle class="mark ticks" r="9.5" pathLength="60"/><path class="mark" d="M2.5-7L0 0h5.5"/>`
	case bpmn.Error:
		return `<path d="M-8.5 9L-3.5-8.5 3 1l5.5-10L3.5 8.5-3-1z"/>`
	case bpmn.Escalation:
		return `<path d="M0-10L7.5 9 0 2l-7.5 7z"/>`
	case bpmn.Conditional:
		return `<path d="M-7-9H7V9H-7z"/><path class="mark" d="M-4.5-5.5h9m-9 3.7h9m-9 3.7h9m-9 3.7h9"/>`
	case bpmn.Link:
		return `<path d="M-8-3.5H2V-8l8 8-8 8V3.5H-8z"/>`
	case bpmn.Terminate:
		return `<circle r="10.5"/>`
	case bpmn.Compensation:
		return rewind
	case bpmn.Cancel:
		return `<path d="M-9-6l3-3 6 6 6-6 3 3-6 6 6 6-3 3-6-6-6 6-3-3 6-6z"/>`
	default:
		return ""
	}
}

// taskGlyph goes in a task's top left corner.
func taskGlyph(tag string) glyph {
	switch tag {
	case "serviceTask":
		return `<circle class="mark teeth" r="7" pathLength="16"/><circle r="5.8"/><circle r="2.3"/>`
	case "userTask":
		return `<path d="M-7.5 8V4.5Q-7 1-3 0h6q4 1 4.5 4.5V8z"/><circle cy="-3.5" r="4.2"/><path class="mark" d="M-4 5v3m8-3v3"/>`
	case "sendTask", "receiveTask":
		return envelope
	case "manualTask":
		return `<path d="M-9-2l5-4.5h5q1.5 1 0 2.5h7.5q1.5 1.2 0 2.5H8Q9.5 0 8 1H7q1.5 1.2 0 2.5H5.5Q7 5 5.5 6H-7q-2 0-2-2z"/>` +
			`<path class="mark" d="M-3-4h4m0 2.5h7M1 1h6M1 3.5h4.5"/>`
	case "scriptTask":
		return `<path d="M-3-8H8C0-3 10 3 3 8H-8C-1 3-11-3-3-8z"/><path class="mark" d="M-3.5-4h6M-3 0h6m-6 4h6"/>`
	case "businessRuleTask":
		return `<path d="M-9-7H9V7H-9z"/><path class="ink" d="M-9-7H9v4H-9z"/><path class="mark" d="M-9 2H9M-4-3V7"/>`
	default:
		return ""
	}
}

// gatewayGlyph fits a gateway of width 50.
func gatewayGlyph(s bpmn.Shape) glyph {
	switch {
	case s.Tag == "exclusiveGateway" && s.MarkerVisible:
		return `<path class="mark heavy" d="M-7.5-8.5l15 17m0-17l-15 17"/>`
	case s.Tag == "parallelGateway":
		return `<path class="mark heavy" d="M-12 0h24M0-12v24"/>`
	case s.Tag == "inclusiveGateway":
		return `<circle class="mark bold" r="11.5"/>`
	case s.Tag == "complexGateway":
		return `<path class="mark bold" d="M-12 0h24M0-12v24M-8.5-8.5l17 17m0-17l-17 17"/>`
	case s.Tag == "eventBasedGateway":
		return `<circle r="14"/><circle r="11.5"/>` + pentagon
	default:
		return ""
	}
}
