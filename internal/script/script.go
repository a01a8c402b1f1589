// Package script is the seam between the fake engine and its script languages.
// JavaScript joins by a blank import, so that goja stays out of other binaries.
package script

import (
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/value"
)

// JavaScript runs a script. It is set when engine/fake/javascript is imported.
var JavaScript func(source string, scope juel.Scope) (value.Value, error)

// ErrNeedsJVM matches the error of a script that only a stub can stand in for.
var ErrNeedsJVM = errors.New("needs a JVM")

// ErrNoJavaScript is the error of a JavaScript script in a binary that lacks the interpreter.
var ErrNoJavaScript = errors.New(`the fake runs JavaScript only if you add: import _ "github.com/taskrig/taskrig/engine/fake/javascript"`)

// BPMNError is the error of a script that throws Camunda's BpmnError.
type BPMNError struct{ Code, Message string }

func (e *BPMNError) Error() string { return "BPMN error " + e.Code }

// Run runs a script in language, a scriptFormat, and returns its result as a Java object.
func Run(language, source string, scope juel.Scope) (value.Value, error) {
	switch code := (bpmn.Script{Language: language}); {
	case code.IsJUEL():
		result, err := juel.RunScript(source, scope)
		if thrown, ok := errors.AsType[*value.Exception](err); ok {
			err = Failure(scope, thrown.Describe(), err)
		}
		return result, err
	case !code.IsJavaScript():
		return value.Value{}, fmt.Errorf("a %s script %w", language, ErrNeedsJVM)
	case JavaScript == nil:
		return value.Value{}, ErrNoJavaScript
	}
	return JavaScript(source, scope)
}

// Failure words the failure of a script as the engine does. cause may be nil.
func Failure(scope juel.Scope, text string, cause error) error {
	failure := value.Throw("org.camunda.bpm.engine.ScriptEvaluationException", "Unable to evaluate script%s:%s", Place(scope), text)
	return value.WithCause(failure, cause)
}

// Place says where a script runs, as the middle of a sentence.
func Place(scope juel.Scope) string {
	execution := scope.Object("execution")
	if execution == nil {
		return ""
	}
	activity, _ := execution.Property("currentActivityId")
	definition, _ := execution.Property("processDefinitionId")
	if activity.IsNull() {
		return ""
	}
	return fmt.Sprintf(" while executing activity '%s' in the process definition with id '%s'", activity, definition)
}
