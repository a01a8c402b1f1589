package worker

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/taskrig/taskrig/engine"
)

// Camunda answers most faults with the same status, so this file reads its texts.

const valueTooLongCode = 10002

var (
	// What a fault of the database, the JVM or a gateway looks like, or a race between two commands.
	passingType    = regexp.MustCompile(`Persistence|Transaction|SQL|Jdbc|DataAccess|Connection|NullPointer|Error$`)
	passingMessage = regexp.MustCompile(`in the persistence layer|Cannot find execution with id`)
)

// turnedAway reports whether a request failed before the engine looked at it, or its answer did.
func turnedAway(err error) bool {
	return errors.Is(err, engine.ErrUnreachable) || errors.Is(err, engine.ErrUnauthorized)
}

func isGone(err error) bool {
	return errors.Is(err, engine.ErrNotFound) || errors.Is(err, engine.ErrLockedByAnother)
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
	return e.Code != valueTooLongCode && (passingType.MatchString(e.Type) || passingMessage.MatchString(e.Message))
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
