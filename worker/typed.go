package worker

import (
	"context"
	"fmt"
	"reflect"
)

// Typed makes a [Handler] of a function from one struct to another.
//
// In is filled by [Task.Decode]; input that does not fit raises an incident.
// Each field of Out becomes a variable, named and omitted by its json tag, and
// local with the tag camunda:"local". Out may also be a pointer or a map; for no
// variables, use struct{}. [TaskFrom] gives the function its task.
func Typed[In, Out any](f func(context.Context, In) (Out, error)) Handler {
	return func(ctx context.Context, task *Task) error {
		if err := checkResultType(reflect.TypeFor[Out]()); err != nil {
			return Incident(err) // before any side effect
		}
		var in In
		if err := task.Decode(&in); err != nil {
			return Incident(err)
		}
		out, err := f(context.WithValue(ctx, taskKey{}, task), in)
		if err == nil {
			task.setAll(reflect.Indirect(reflect.ValueOf(out)))
		}
		return err
	}
}

type taskKey struct{}

// TaskFrom returns the task of a [Typed] handler's context, and nil for any other.
func TaskFrom(ctx context.Context) *Task {
	task, _ := ctx.Value(taskKey{}).(*Task)
	return task
}

func checkResultType(t reflect.Type) error {
	content := t
	if t.Kind() == reflect.Pointer {
		content = t.Elem()
	}
	if content.Kind() == reflect.Struct || (content.Kind() == reflect.Map && content.Key().Kind() == reflect.String) {
		return nil
	}
	return fmt.Errorf("a typed handler returns a struct or a map of variables, not %v", t)
}

func (t *Task) setAll(out reflect.Value) {
	if out.Kind() == reflect.Map {
		for name, value := range out.Seq2() {
			t.Set(name.String(), value.Interface())
		}
	}
	if out.Kind() != reflect.Struct {
		return
	}
	for _, f := range fieldsOf(out.Type()) {
		switch value, err := out.FieldByIndexErr(f.index); {
		case err != nil || f.omits(value): // err: inside an embedded nil pointer
		case f.local:
			t.SetLocal(f.name, value.Interface())
		default:
			t.Set(f.name, value.Interface())
		}
	}
}
