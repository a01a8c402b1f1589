package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
)

// Decode stores the task's variables in the struct or map that into points at.
//
// Fields are matched as by encoding/json: by tag or name, in any letter case.
// One without a variable keeps its value, and a variable without a field is not
// read. [engine.Value.Decode] tells what fits what. A File is downloaded into an
// [engine.File] or a []byte. Errors name the variable and never quote its value.
func (t *Task) Decode(into any) error {
	if pointer := reflect.ValueOf(into); pointer.Kind() == reflect.Pointer && !pointer.IsNil() {
		switch target := allocated(pointer); {
		case target.Kind() == reflect.Struct:
			return t.decodeStruct(target)
		case target.Kind() == reflect.Map && target.Type().Key().Kind() == reflect.String:
			return t.decodeMap(target)
		}
	}
	return fmt.Errorf("cannot decode variables into %T; pass a pointer to a struct or a map", into)
}

// Get is [Task.Decode] for one variable. Its absence is an error.
func (t *Task) Get(name string, into any) error {
	value, present := t.Variables[name]
	if !present {
		return fmt.Errorf("variable %q is missing", name)
	}
	if err := t.decodeValue(name, value, into); err != nil {
		return fmt.Errorf("variable %q: %w", name, err)
	}
	return nil
}

func (t *Task) decodeStruct(target reflect.Value) error {
	for _, f := range fieldsOf(target.Type()) {
		name, present := t.variableFor(f.name)
		if !present {
			continue
		}
		field := target
		for _, i := range f.index {
			field = allocated(field).Field(i)
		}
		if err := t.Get(name, field.Addr().Interface()); err != nil {
			return err
		}
	}
	return nil
}

func (t *Task) decodeMap(target reflect.Value) error {
	if target.IsNil() {
		target.Set(reflect.MakeMap(target.Type()))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Variables)) {
		item := reflect.New(target.Type().Elem())
		if err := t.Get(name, item.Interface()); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(name).Convert(target.Type().Key()), item.Elem())
	}
	return nil
}

// variableFor prefers the exact name, then the first of those that differ in case.
func (t *Task) variableFor(field string) (match string, present bool) {
	if _, present := t.Variables[field]; present {
		return field, true
	}
	for name := range t.Variables {
		if strings.EqualFold(name, field) && (match == "" || name < match) {
			match = name
		}
	}
	return match, match != ""
}

// allocated follows pointers, and fills those that are nil.
func allocated(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer {
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	return v
}

func (t *Task) decodeValue(name string, value engine.Value, into any) error {
	if value.Type != engine.TypeFile || t.delivery == nil {
		return value.Decode(into)
	}
	data, err := t.download(name)
	if err != nil {
		return err
	}
	if target, ok := into.(*[]byte); ok {
		*target = data
		return nil
	}
	value.Raw, _ = json.Marshal(data) // bytes always marshal
	return value.Decode(into)
}

// download fetches a File's content, which comes without the task. It outlasts
// an outage, since handlers take an error of Decode to be final.
func (t *Task) download(name string) (data []byte, err error) {
	s, executionID := t.delivery.session, t.delivery.task.ExecutionID
	fetch := func(ctx context.Context) {
		for pauses := s.newBackoff(executionID, firstFetchPause); ; {
			attempt, cancel := context.WithTimeout(ctx, 2*maxRequestTimeout)
			data, err = s.worker.client.VariableData(attempt, executionID, name)
			cancel()
			if (!turnedAway(err) && !mayPass(err)) || isForbidden(err) {
				return
			}
			if !sleep(ctx, pauses.next(maxErrorPause)) {
				err = fmt.Errorf("%w: %w", context.Cause(ctx), err)
				return
			}
		}
	}
	if enter := s.worker.hooks.Enter; enter == nil {
		fetch(t.ctx)
	} else if failed := enter(t.ctx, fetch); failed != nil {
		return nil, failed
	}
	return data, err
}
