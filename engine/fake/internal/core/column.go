package core

import "github.com/taskrig/taskrig/internal/value"

// The widths of Camunda's columns, in UTF-16 units.
const (
	idColumn      = 64
	nameColumn    = 255
	textColumn    = 4000
	messageColumn = 666 // longer messages are cut, not refused
)

// store notes that text goes into a column of the given width.
func (e *Engine) store(text string, width int) {
	const widestUnit = 3 // bytes: a huge text need not be measured
	if len(text) > width*widestUnit || len(text) > width && value.Length(text) > width {
		e.overflow = true
	}
}

// storeNullable is store for text that may be null.
func (e *Engine) storeNullable(text *string, width int) {
	if text != nil {
		e.store(*text, width)
	}
}

func cutMessage(message *string) *string {
	if message == nil || len(*message) <= messageColumn {
		return message
	}
	return new(value.Cut(*message, messageColumn))
}
