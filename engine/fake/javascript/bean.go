package javascript

import (
	"errors"
	"regexp"
	"strings"

	"github.com/taskrig/taskrig/internal/juel"
)

// beanIn returns an error that lets a stub stand in, if a script failed for a name
// that it calls a method on: an engine in Spring would look for a bean of that name.
func beanIn(source, failure string) error {
	name, isReference := strings.CutPrefix(failure, "ReferenceError: ")
	name, isUndefined := strings.CutSuffix(name, " is not defined")
	if !isReference || !isUndefined {
		return nil
	}
	if called, _ := regexp.MatchString(regexp.QuoteMeta(name)+`\s*\.\s*\w+\s*\(`, source); !called {
		return nil
	}
	return unknownBean{&juel.UnknownIdentifierError{Name: name, Receiver: true}}
}

// unknownBean does not unwrap to [juel.ErrUnknownProperty]: that would make a
// conditional event's condition false, where Camunda fails.
type unknownBean struct{ cause *juel.UnknownIdentifierError }

func (b unknownBean) Error() string { return b.cause.Error() }

func (b unknownBean) As(target any) bool { return errors.As(b.cause, target) }
