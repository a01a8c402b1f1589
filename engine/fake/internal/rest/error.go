package rest

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

const (
	statusOK    = http.StatusOK
	badRequest  = http.StatusBadRequest
	notFound    = http.StatusNotFound
	serverError = http.StatusInternalServerError
)

// The exceptions of Camunda's REST layer, and the fake's own.
const (
	restException   = "RestException"
	invalidRequest  = "InvalidRequestException"
	unsupportedType = "UnsupportedByFake"
)

// failure is an error as it goes on the wire.
type failure struct {
	status    int
	exception string
	message   string
	code      *int
	details   []byte      // JSON
	cause     *core.Error // what the engine threw, if anything
}

func (f *failure) Error() string { return f.message }

var (
	errMalformed            = &failure{status: badRequest, exception: invalidRequest}
	errNoSuchPath           = httpError(notFound, "NotFoundException")
	errBadNumberParameter   = httpError(notFound, "QueryParamException")
	errMethodNotAllowed     = httpError(http.StatusMethodNotAllowed, "NotAllowedException")
	errNotAcceptable        = httpError(http.StatusNotAcceptable, "NotAcceptableException")
	errUnsupportedMediaType = httpError(http.StatusUnsupportedMediaType, "NotSupportedException")
	errTooLarge             = thrown(http.StatusRequestEntityTooLarge, unsupportedType,
		"taskrig: the request body is larger than the fake's limit of %d MiB", maxBody>>20)
)

// thrown is an exception that no engine exception caused, and so has no code.
func thrown(status int, exception, format string, args ...any) *failure {
	return &failure{status: status, exception: exception, message: fmt.Sprintf(format, args...)}
}

func httpError(status int, exception string) *failure {
	return thrown(status, exception, "HTTP %d %s", status, http.StatusText(status))
}

func invalid(status int, format string, args ...any) error {
	return thrown(status, invalidRequest, format, args...)
}

func unsupported(format string, args ...any) error {
	return thrown(http.StatusNotImplemented, unsupportedType, "taskrig: the fake does not support "+format, args...)
}

// engineError is a check that Camunda makes in its engine, and the fake makes here.
func engineError(exception, format string, args ...any) error {
	return &core.Error{Type: exception, Message: fmt.Sprintf(format, args...)}
}

// fromEngine returns err if it is a ProcessEngineException or one of its subclasses.
func fromEngine(err error) (*core.Error, bool) {
	e, ok := errors.AsType[*core.Error](err)
	return e, ok && slices.Contains(engineExceptions, e.Type)
}

// engineExceptions are ProcessEngineException and its subclasses. The engine also lets Java's own through.
var engineExceptions = []string{
	core.EngineException, core.PersistenceException, core.NullValue, core.NotFound, core.NotValid, core.BadUserRequest,
	core.SuspendedEntity, core.MismatchingMessage, core.TaskAlreadyClaimed, "ScriptEvaluationException", "ScriptCompilationException",
	"FormFieldValidatorException", "FormFieldValidationException", "BpmnError", core.PvmException,
}

// isBadUserRequest reports whether an exception is BadUserRequestException or a subclass.
func isBadUserRequest(e *core.Error) bool {
	switch e.Type {
	case core.BadUserRequest, core.NotFound, core.NotValid, core.SuspendedEntity:
		return true
	}
	return false
}

// wrapped answers for an engine exception with one of the REST layer, keeping its code.
func wrapped(cause *core.Error, status int, exception, message string) *failure {
	return &failure{status: status, exception: exception, message: message, code: &cause.Code, cause: cause}
}

// restated answers for an engine exception with its message alone.
func restated(err error, status int, exception string) error {
	if e, ok := fromEngine(err); ok {
		return &failure{status: status, exception: exception, message: e.Message, cause: e}
	}
	return err
}

// inputFailed puts what was being done before an error of the REST layer, such as a variable's conversion.
func inputFailed(err error, doing string) error {
	if f, ok := errors.AsType[*failure](err); ok && f != errMalformed && (f.exception == restException || f.exception == invalidRequest) {
		return invalid(f.status, "%s: %s", doing, f.message)
	}
	return err
}

// commandFailed puts what was being done before an error of the engine or the REST layer.
func commandFailed(err error, doing string) error {
	if e, ok := fromEngine(err); ok {
		return wrapped(e, serverError, restException, doing+": "+e.Message)
	}
	return inputFailed(err, doing)
}

// asFailure gives the answer to an error that no resource has caught.
func asFailure(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	switch e, ok := fromEngine(err); {
	case ok && isBadUserRequest(e):
		return wrapped(e, badRequest, e.Type, e.Message)
	case ok:
		return wrapped(e, serverError, e.Type, e.Message)
	case e != nil:
		return &failure{status: serverError, exception: e.Type, message: e.Message, cause: e}
	}
	return thrown(http.StatusNotImplemented, unsupportedType, "taskrig: %v", err)
}

// Unsupported returns e if the fake itself lacks something, and else nil.
func Unsupported(e *core.Error) error {
	if e != nil && (e.Unsupported || e.Missing != nil) {
		return e
	}
	return nil
}

// StubHint gives the line that supplies a missing stub.
func StubHint(elementID string) string {
	return fmt.Sprintf("Stand in for it with Stub(%q, func(call *fake.Call) error { return nil })", elementID)
}

// Abort answers with an error of the fake itself.
func (c *Call) Abort(status int, message string) {
	c.fail(thrown(status, restException, "%s", message))
}

// Answered returns a call to an endpoint of the fake's own: a status, and for an error a body like Camunda's.
func Answered(status int, err error) *Call {
	c := &Call{Answer: Answer{Status: status}}
	if err != nil {
		c.fail(invalid(status, "taskrig: %v", err))
	}
	return c
}

func (c *Call) fail(err error) {
	f := asFailure(err)
	c.route, c.waits = nil, false
	if c.Unsupported = Unsupported(f.cause); f.exception == unsupportedType {
		c.Unsupported = f
	}
	message, hint := f.message, ""
	if f.cause != nil && f.cause.Missing != nil {
		// Where the message is Camunda's own it stays as it is.
		if hint = StubHint(f.cause.Missing.ElementID); f.cause.Unsupported {
			message += ". " + hint
		}
	}
	body := jackson.AppendString(append(c.Body[:0], `{"type":`...), f.exception)
	body = text(message).onlyIf(message != "" || f.cause == nil).appendTo(append(body, `,"message":`...))
	if body = append(body, `,"code":`...); f.code == nil {
		body = append(body, "null"...)
	} else {
		body = strconv.AppendInt(body, int64(*f.code), 10)
	}
	if hint != "" {
		body = jackson.AppendString(append(body, `,"taskrig":`...), hint)
	}
	if f.details != nil {
		body = append(append(body, `,"details":`...), f.details...)
	}
	c.Answer = Answer{Status: f.status, ContentType: jsonType, Body: append(body, '}')}
}
