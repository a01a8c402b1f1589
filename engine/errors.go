package engine

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
)

// Every [*Error] matches exactly one of these with [errors.Is].
var (
	// ErrNotFound means that the engine has no such thing. A task is gone once
	// it is finished or cancelled.
	ErrNotFound = errors.New("not found")

	// ErrLockedByAnother means that the task's lock is not this worker's.
	ErrLockedByAnother = errors.New("locked by another worker")

	// ErrConflict means that another transaction changed the same data. Nothing
	// was stored, so the call can be repeated.
	ErrConflict = errors.New("conflict")

	// ErrRefused means that the call was turned down and nothing was stored.
	ErrRefused = errors.New("refused")

	// ErrUnauthorized means that credentials are missing, wrong or insufficient.
	ErrUnauthorized = errors.New("unauthorized")

	// ErrUnreachable means that no answer came from the engine's API: the
	// network failed, the context ended, or something else answered, such as a
	// proxy. The call may or may not have taken effect.
	ErrUnreachable = errors.New("unreachable")
)

var (
	errUnexpectedContent = errors.New("the answer is not the engine's: it has content where none is due")
	errRedirected        = errors.New("a redirect turned the request into a GET; check the base URL and the credentials")
)

// An Error is a failed call.
type Error struct {
	Method, Path string // the path is relative to the base URL
	Status       int    // 0 if no answer came

	// The engine's own account, if it gave one.
	Type    string // a Java exception, such as ProcessEngineException
	Message string
	Code    int

	kind  error
	cause error
}

func (e *Error) Error() string {
	text := fmt.Sprintf("engine: %s %s: %v", e.Method, e.Path, e.kind)
	if e.Status != 0 {
		text += strings.TrimRight(fmt.Sprintf(": %d %s", e.Status, cmp.Or(e.Type, http.StatusText(e.Status))), " ")
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.cause != nil {
		text += ": " + e.cause.Error()
	}
	return text
}

// Is reports whether target is this error's kind, such as [ErrNotFound].
func (e *Error) Is(target error) bool { return target == e.kind }

// Unwrap returns the cause on this side, such as [context.Canceled], if there is one.
func (e *Error) Unwrap() error { return e.cause }

func (r request) unreachable(status int, cause error) *Error {
	return &Error{Method: r.method, Path: r.path, Status: status, kind: ErrUnreachable, cause: cause}
}

func (r request) unsendable(cause error) *Error {
	if semantic, ok := errors.AsType[*json.SemanticError](cause); ok && semantic.Err != nil {
		cause = semantic.Err
	}
	return &Error{Method: r.method, Path: r.path, kind: ErrRefused, cause: cause}
}

// failed drops a body that is not the engine's JSON: a proxy's page may echo the
// request, with its credentials and variables.
func (r request) failed(status int, answer []byte) *Error {
	e := &Error{Method: r.method, Path: r.path, Status: status}
	var body struct {
		Type    string `json:"type"`
		Message string `json:"message"`
		Code    int    `json:"code"`
	}
	if !isGatewayStatus(status) && json.Unmarshal(answer, &body, wireOptions) == nil && isJavaThrowable(body.Type) {
		e.Type, e.Message, e.Code = body.Type, body.Message, body.Code
	}
	e.kind = e.classify()
	if e.kind == ErrUnreachable && status == http.StatusNotFound { //nolint:errorlint // kinds are never wrapped
		e.cause = errors.New("check the base URL, which usually ends in /engine-rest")
	}
	return e
}

// isGatewayStatus reports a status that is not the engine's, whatever its body looks like.
func isGatewayStatus(status int) bool {
	return status >= http.StatusBadGateway || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

// isJavaThrowable tells the engine's errors from a gateway's JSON, which may have a type too.
func isJavaThrowable(name string) bool {
	return strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")
}

const optimisticLockingCode = 1

func (e *Error) classify() error {
	switch {
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden:
		return ErrUnauthorized
	case e.Type == "":
		// Camunda answers malformed JSON in plain text, and a proxy's size limit stays.
		if e.Status == http.StatusBadRequest || e.Status == http.StatusRequestEntityTooLarge {
			return ErrRefused
		}
		return ErrUnreachable
	case e.Code == optimisticLockingCode, e.Type == "OptimisticLockingException":
		return ErrConflict
	case e.Status == http.StatusNotFound && e.Message == "HTTP 404 Not Found": // an unknown path
		return ErrUnreachable
	case e.Status == http.StatusNotFound:
		return ErrNotFound
	case e.Status == http.StatusBadRequest && strings.Contains(e.Message, "It is locked by worker '"):
		return ErrLockedByAnother
	}
	return ErrRefused
}
