package core

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

// An Error is the exception that Camunda's engine would throw.
type Error struct {
	Type    string // the Java class, without its package
	Message string // empty for null
	Code    int

	// Missing is set if a stub would have avoided the error.
	Missing *Need
	// Unsupported marks a limit of the fake: Camunda would have done something else.
	Unsupported bool

	cause error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// The values of [Error.Type].
const (
	EngineException      = "ProcessEngineException"
	PersistenceException = "ProcessEnginePersistenceException"
	PvmException         = "PvmException"
	NullValue            = "NullValueException"
	NotFound             = "NotFoundException"
	NotValid             = "NotValidException"
	BadUserRequest       = "BadUserRequestException"
	SuspendedEntity      = "SuspendedEntityInteractionException"
	MismatchingMessage   = "MismatchingMessageCorrelationException"
	TaskAlreadyClaimed   = "TaskAlreadyClaimedException"
	ClassCast            = "ClassCastException"
	NullPointer          = "NullPointerException"
	IllegalArgument      = "IllegalArgumentException"
	NumberFormat         = "NumberFormatException"
	NoSuchElement        = "NoSuchElementException"
)

var errTooLong = &Error{
	Type: PersistenceException,
	Code: 10002,
	Message: "An exception occurred in the persistence layer. " +
		"Please check the server logs for a detailed message and the entire exception stack trace.",
}

func exception(class, format string, args ...any) *Error {
	return &Error{Type: class, Message: fmt.Sprintf(format, args...)}
}

func engineError(format string, args ...any) *Error {
	return exception(EngineException, format, args...)
}

func unsupported(format string, args ...any) *Error {
	err := engineError("taskrig: "+format, args...)
	err.Unsupported = true
	return err
}

func suspendedError(entity string, id fmt.Stringer) *Error {
	return exception(SuspendedEntity, "ENGINE-03043 %s with id '%s' is suspended.", entity, id)
}

// wrap returns an error that Camunda throws in place of cause. What the fake itself lacks stays in plain sight.
func wrap(cause *Error, format string, args ...any) *Error {
	if cause.Unsupported {
		return cause
	}
	err := engineError(format, args...)
	err.Missing, err.cause = cause.Missing, cause
	return err
}

// asError gives the error of an expression, a script, a timer or a stub the form of an Error.
func asError(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if _, ok := errors.AsType[*value.UnsupportedError](err); ok {
		return unsupported("%v", err)
	}
	class := EngineException
	if java, ok := errors.AsType[*value.Exception](err); ok {
		class = java.Class[strings.LastIndexByte(java.Class, '.')+1:]
	}
	return &Error{Type: class, Message: err.Error(), cause: err}
}

// orNull returns text as Java prints it.
func orNull(text *string) string {
	if text == nil {
		return "null"
	}
	return *text
}

func nullIfEmpty(text string) string { return cmp.Or(text, "null") }

// isBlank reports whether Camunda's checks of an argument call text empty.
func isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > ' ' })
}
