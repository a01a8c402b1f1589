package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/taskrig/taskrig/engine"
)

// A Task is one delivery of an external task. Its methods are safe for
// concurrent use. To test a handler alone, fill in the ExternalTask of a literal.
type Task struct {
	engine.ExternalTask

	delivery *delivery
	ctx      context.Context // the handler's, as Decode may have a file to download

	mu                sync.Mutex
	variables, locals engine.Vars
	unsendable        error
}

// IdempotencyKey is the same in every delivery of this task, and differs from
// that of any other, also at the same element in a loop. A process can die
// between its side effect and its report, so give the key to whatever must not
// happen twice.
func (t *Task) IdempotencyKey() string { return t.ID }

// Set writes a variable with the completion or BPMN error, and not with a
// failure. [engine.ValueOf] gives the value its type; a value that has none
// raises an incident. The engine updates the nearest variable of that name, or
// else creates it on the process instance.
func (t *Task) Set(name string, value any) { t.set(&t.variables, name, value) }

// SetLocal writes a variable of the task's own with the completion, for its output
// mappings, or with a failure, for its next run.
func (t *Task) SetLocal(name string, value any) { t.set(&t.locals, name, value) }

func (t *Task) set(vars *engine.Vars, name string, value any) {
	typed, err := engine.ValueOf(value)
	if name == "" {
		err = errors.New("it has no name")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.unsendable = errors.Join(t.unsendable, fmt.Errorf("cannot send variable %q: %w", name, err))
		return
	}
	if *vars == nil {
		*vars = engine.Vars{}
	}
	(*vars)[name] = typed
}

// takeResults removes what was set, out of reach of goroutines that outlive the handler.
func (t *Task) takeResults() (variables, locals engine.Vars, unsendable error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	variables, locals = t.variables, t.locals
	t.variables, t.locals = nil, nil
	return variables, locals, t.unsendable
}

// LogValue implements [slog.LogValuer]. It holds no variable.
func (t *Task) LogValue() slog.Value { return logValue(&t.ExternalTask) }

func logValue(task *engine.ExternalTask) slog.Value {
	return slog.GroupValue(
		slog.String("id", task.ID), slog.String("topic", task.TopicName),
		slog.String("element", task.ActivityID), slog.String("instance", task.ProcessInstanceID),
	)
}
