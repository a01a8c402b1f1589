// Package javascript lets the fake engine run JavaScript: script tasks,
// listeners, conditions and mappings. Import it for its effect:
//
//	import _ "github.com/taskrig/taskrig/engine/fake/javascript"
//
// It is a package of its own so that only binaries that need an interpreter link one.
//
// A script sees what it does on Camunda's GraalJS: the variables, execution or
// task, S, print and console. Lists, maps, dates and Json are Java objects with
// Java's methods. Of Java's classes there are ArrayList, HashMap, LinkedHashMap,
// TreeMap, Date, Exception, RuntimeException, System.out, Spin and BpmnError; a
// script that reaches for another needs a stub. What a script prints is dropped.
// It is stopped after five seconds of real time, or once it has taken 512 MiB.
//
// Unlike on Camunda, a whole number is an Integer even when fractions led to it
// (1.5 + 1.5), new Date() follows the engine's clock and this machine's time zone,
// and the interpreter words its own errors differently.
package javascript

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/script"
	"github.com/taskrig/taskrig/internal/value"
)

func init() {
	script.JavaScript = evaluate
	watch()
}

const maxCalls = 2000

// run is one run of a script.
type run struct {
	java.Runtime
	vm *goja.Runtime

	// fatal is an error that the script may not catch: the fake cannot go on as Camunda would.
	fatal error
	// longs are the Longs beyond 32 bits that the script was given, and so may hand back.
	longs map[float64]int64
	// lastMiss is the class and the name of the latest member that a Java object lacked.
	lastMiss struct{ class, name string }
}

func evaluate(source string, scope java.Scope) (value.Value, error) {
	r := &run{Runtime: java.Runtime{Scope: scope, Mutable: true, Strict: true}, vm: goja.New(), longs: map[float64]int64{}}
	r.vm.SetMaxCallStackSize(maxCalls)
	r.vm.SetTimeSource(scope.Now)
	r.vm.SetParserOptions(parser.WithDisableSourceMaps) // or a comment could name a file to read
	r.defineGlobals()
	if strings.Contains(source, "JSON.parse") {
		r.wordJSONErrors()
	}
	if err := r.defineVariables(source); err != nil {
		return value.Value{}, err
	}

	defer limit(r.vm)()
	result, err := r.vm.RunScript("<eval>", source)
	if err != nil {
		err = r.explain(err, source)
	}
	if err = cmp.Or(r.fatal, err); err != nil {
		return value.Value{}, err
	}
	return r.toJava(result), r.Save()
}

// defineVariables reads every variable at the start, as Camunda does: one that
// cannot be read fails any script. Only those that the script names are copied.
func (r *run) defineVariables(source string) error {
	own := "execution"
	if r.Scope.Object("task") != nil {
		own = "task"
	}
	reader := java.Runtime{Scope: r.Scope}
	for _, name := range append(slices.Sorted(slices.Values(r.Scope.VariableNames(false))), own) {
		_, found, err := reader.Lookup(name)
		if _, unsupported := errors.AsType[*value.UnsupportedError](err); !strings.Contains(source, name) && (err == nil || unsupported) {
			continue
		}
		if err != nil {
			return err
		}
		if found {
			v, _, _ := r.Lookup(name)         // it has just been read
			_ = r.vm.Set(name, r.toScript(v)) // fails only for a name such as undefined
		}
	}
	return nil
}

// explain words the failure of a script as the engine does.
func (r *run) explain(err error, source string) error {
	var text string
	var cause error
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		text = "RangeError: Maximum call stack size exceeded"
	} else if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		if exception, ok := exported[*exception](thrown.Value()); ok {
			cause = exception.err
		}
		// Describing what was thrown runs the script's own toString.
		describe, _ := goja.AssertFunction(r.vm.ToValue(func() { text = thrown.Value().String() }))
		text = "an object that cannot be printed"
		_, err = describe(goja.Undefined())
	} else {
		text = err.Error()
	}
	if stopped, ok := errors.AsType[*goja.InterruptedError](err); ok {
		return value.Unsupported("a script%s that %v", script.Place(r.Scope), stopped.Value())
	}
	if bpmnError, ok := errors.AsType[*script.BPMNError](cause); ok {
		return bpmnError
	}
	if miss := r.lastMiss; text == "TypeError: Object has no member '"+miss.name+"'" {
		text = "TypeError: " + cannotInvoke(miss.class, miss.name, "Unknown identifier: "+miss.name)
	}
	if cause == nil {
		cause = beanIn(source, text)
		text = "org.graalvm.polyglot.PolyglotException: " + strings.Replace(text, "SyntaxError: SyntaxError: ", "SyntaxError: ", 1)
	}
	return script.Failure(r.Scope, text, cause)
}

// abort ends the script because it needs more of Java than the fake has.
func (r *run) abort(cause error) {
	r.fatal = cmp.Or(r.fatal, fmt.Errorf("the script %w: %w", script.ErrNeedsJVM, cause))
	r.vm.Interrupt(nil)
	panic(r.vm.NewGoError(cause))
}
