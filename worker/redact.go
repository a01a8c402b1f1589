package worker

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/taskrig/taskrig/engine"
)

// quotedValue finds where the engine quotes a value.
var quotedValue = regexp.MustCompile(`(?s)(Cannot coerce '|Cannot convert value '|serializer for value '|For input string: ")` +
	`.*(' to class|' of type|'\.?$|"$)`)

// explain returns the engine's account of a failed report, without the values
// of variables that it may quote.
func (d *delivery) explain(err error, o *outcome) string {
	text := err.Error()
	if e := refusalIn(err); e.Type != "" && e.Message != "" {
		text = e.Message
		if e.Code == valueTooLongCode {
			text = "a value is too long for the database; a String holds 4000 characters and a name 255. " + text
		}
	}
	text = quotedValue.ReplaceAllString(text, "${1}"+redacted+"${2}")
	for _, value := range d.task.Variables {
		text = redact(text, value)
	}
	for _, sent := range [...]engine.Vars{o.variables, o.locals} {
		for _, value := range sent {
			if value, ok := value.(engine.Value); ok {
				text = redact(text, value)
			}
		}
	}
	return text
}

const (
	redacted = "***"

	// A shorter value is taken out only where it is quoted: elsewhere it is more
	// likely to be part of the engine's own words.
	minBareSecret = 6
)

func redact(text string, value engine.Value) string {
	var content any
	if value.Decode(&content) != nil {
		_ = json.Unmarshal(value.Raw, &content) // then it can only be quoted as it was sent
	}
	return redactContent(text, content)
}

func redactContent(text string, content any) string {
	switch content := content.(type) {
	case []any:
		for _, item := range content {
			text = redactContent(text, item)
		}
	case map[string]any:
		for _, item := range content {
			text = redactContent(text, item)
		}
	case int64, float64:
		number, _ := json.Marshal(content) // NaN is no secret
		return redactContent(text, string(number))
	case string:
		if len(content) >= minBareSecret {
			return strings.ReplaceAll(text, content, redacted)
		}
		if content != "" {
			text = strings.ReplaceAll(text, "'"+content+"'", "'"+redacted+"'")
			return strings.ReplaceAll(text, `"`+content+`"`, `"`+redacted+`"`)
		}
	}
	return text
}
