package worker

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/taskrig/taskrig/engine"
)

// Camunda answers most faults with the same status, so this file reads its texts.

const valueTooLongCode = 10002

var (
	// What a database fault or a race between two commands looks like.
	passingType    = regexp.MustCompile(`Persistence|Transaction|SQL|Jdbc|DataAccess|Connection|NullPointer|OutOfMemory`)
	passingMessage = regexp.MustCompile(`in the persistence layer|Cannot find execution with id`)

	// Where the engine quotes a value.
	quotedValue = regexp.MustCompile(`(?s)(Cannot coerce '|Cannot convert value '|serializer for value '|For input string: ")` +
		`.*(' to class|' of type|'\.?$|"$)`)
)

// turnedAway reports whether a request failed before the engine looked at it, or its answer did.
func turnedAway(err error) bool {
	return errors.Is(err, engine.ErrUnreachable) || errors.Is(err, engine.ErrUnauthorized)
}

// isForbidden reports whether the credentials are good but lack a permission.
func isForbidden(err error) bool {
	e, ok := errors.AsType[*engine.Error](err)
	return ok && e.Status == http.StatusForbidden
}

// isFinal reports whether sending the same again would be refused again.
func isFinal(err error) bool {
	return errors.Is(err, engine.ErrRefused) && !isSuspended(err) && !mayPass(err)
}

// mayPass reports whether a refusal may be the engine's own, passing trouble.
func mayPass(err error) bool {
	e := refusalIn(err)
	return e.Code != valueTooLongCode &&
		(e.Status > http.StatusInternalServerError || passingType.MatchString(e.Type) || passingMessage.MatchString(e.Message))
}

func isSuspended(err error) bool { return strings.Contains(refusalIn(err).Message, "ENGINE-03043") }

func isLockExpired(err error) bool {
	return strings.HasPrefix(refusalIn(err).Message, "Cannot extend a lock that expired")
}

func refusalIn(err error) engine.Error {
	if e, ok := errors.AsType[*engine.Error](err); ok && errors.Is(e, engine.ErrRefused) {
		return *e
	}
	return engine.Error{}
}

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
