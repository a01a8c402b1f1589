package value

import (
	"errors"
	"fmt"
	"strings"
)

// Exception is a Java exception that the real engine would throw.
type Exception struct {
	Class   string // with its package
	Message string
}

// Throw returns an [Exception] of the class with a formatted message.
func Throw(class, format string, args ...any) error {
	return &Exception{Class: class, Message: fmt.Sprintf(format, args...)}
}

// Error returns the exception's message, as the REST API shows it.
func (e *Exception) Error() string { return e.Message }

// Describe returns what the exception's toString gives.
func (e *Exception) Describe() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// The exception classes that more than one package throws.
const (
	EngineException  = "org.camunda.bpm.engine.ProcessEngineException"
	NullPointer      = "java.lang.NullPointerException"
	IllegalArgument  = "java.lang.IllegalArgumentException"
	StringIndex      = "java.lang.StringIndexOutOfBoundsException"
	SpinException    = "org.camunda.spin.json.SpinJsonException"
	FormatException  = "org.camunda.spin.json.SpinJsonDataFormatException"
	ClassCast        = "java.lang.ClassCastException"
	IndexOutOfBounds = "java.lang.IndexOutOfBoundsException"
)

// UnsupportedError reports something that Camunda can do and the fake cannot.
type UnsupportedError struct {
	What string // such as "the method java.lang.String.getBytes"
}

// Unsupported returns an [UnsupportedError] with a formatted subject.
func Unsupported(format string, args ...any) error {
	return &UnsupportedError{What: fmt.Sprintf(format, args...)}
}

func (e *UnsupportedError) Error() string { return e.What + " is not supported by the fake" }

// BadCast returns the exception of a failed cast from one class to another.
func BadCast(from, to string) error {
	home := func(class string) string {
		if strings.HasPrefix(class, "java.") || strings.HasPrefix(class, "[") {
			return "module java.base of loader 'bootstrap'"
		}
		return "unnamed module of loader 'app'"
	}
	where := fmt.Sprintf("%s is in %s; %s is in %s", from, home(from), to, home(to))
	if home(from) == home(to) {
		where = fmt.Sprintf("%s and %s are in %s", from, to, home(to))
	}
	return Throw(ClassCast, "class %s cannot be cast to class %s (%s)", from, to, where)
}

// conversionError is a failure of [Value.Java] or [Value.Variable], which do not know the variable's name.
type conversionError struct{ verb, cause string }

func (e *conversionError) Error() string { return "Cannot " + e.verb + " object: " + e.cause }

// InVariable puts the variable's name into an error of [Value.Java], [Value.Variable]
// or [Value.AppendJSON], as Camunda words it. Other errors, and nil, pass unchanged.
func InVariable(name string, err error) error {
	if e, ok := errors.AsType[*conversionError](err); ok {
		return Throw(EngineException, "Cannot %s object in variable '%s': %s", e.verb, name, e.cause)
	}
	return err
}

// WithCause returns an error that reads as err does, and also matches cause, which may be nil.
func WithCause(err, cause error) error {
	if cause == nil {
		return err
	}
	return &causedError{err, cause}
}

// Cause returns the cause that [WithCause] gave to err, or nil.
func Cause(err error) error {
	if caused, ok := errors.AsType[*causedError](err); ok {
		return caused.cause
	}
	return nil
}

type causedError struct{ err, cause error }

func (e *causedError) Error() string   { return e.err.Error() }
func (e *causedError) Unwrap() []error { return []error{e.err, e.cause} }
