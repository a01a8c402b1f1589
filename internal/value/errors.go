package value

import "fmt"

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
