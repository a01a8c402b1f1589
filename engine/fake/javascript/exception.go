package javascript

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/taskrig/taskrig/internal/java"
	"github.com/taskrig/taskrig/internal/script"
	"github.com/taskrig/taskrig/internal/value"
)

// exception is a Java exception in a script.
type exception struct {
	readOnly
	run *run
	err error
}

// check throws err into the script.
func (r *run) check(err error) {
	if unsupported, ok := errors.AsType[*value.UnsupportedError](err); ok {
		r.abort(unsupported)
	}
	if err != nil {
		panic(r.exception(err))
	}
}

func (r *run) exception(err error) *goja.Object {
	if thrown, ok := errors.AsType[*java.Thrown](err); ok {
		err = thrown.Cause
	}
	return r.vm.NewDynamicObject(&exception{run: r, err: err})
}

func (e *exception) Get(name string) goja.Value {
	bpmnError, isBPMN := errors.AsType[*script.BPMNError](e.err)
	var text string
	switch {
	case name == "toString":
		text = (&java.Thrown{Cause: e.err}).Error()
	case name == "getErrorCode" && isBPMN:
		text = bpmnError.Code
	case name == "getMessage" && isBPMN:
		text = bpmnError.Message
	case name == "getMessage":
		text = e.err.Error()
	default:
		return nil
	}
	return e.run.vm.ToValue(func() string { return text })
}

// readOnly completes a [goja.DynamicObject] that only has Get.
type readOnly struct{}

func (readOnly) Set(string, goja.Value) bool { return false }
func (readOnly) Has(string) bool             { return false }
func (readOnly) Delete(string) bool          { return false }
func (readOnly) Keys() []string              { return nil }
