package worker_test

import (
	"context"
	"encoding/json"
	"math"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

type Audit struct{ Author, Shadowed string }

type inner struct{ Depth int }

func TestDecodeMatchesFieldsAsJSONDoes(t *testing.T) {
	g := NewWithT(t)
	task := worker.Task{ExternalTask: engine.ExternalTask{Variables: engine.Values{"unread": {Type: engine.TypeJSON, Raw: json.RawMessage(`"{"`)}}}}
	for name, value := range (engine.Vars{
		"id": int64(math.MaxInt64), "author": "ada", "shadowed": "outer", "depth": 2, "Exact": "yes", "exact": "no",
		"skipped": "x", "hidden": "x", "nothing": nil,
	}) {
		task.Variables[name] = must(engine.ValueOf(value))
	}
	type input struct {
		*Audit
		inner
		Number                  int64 `json:"id,omitempty"`
		Shadowed, Exact, Absent string
		Skipped                 string `json:"-"`
		Nothing                 *int
		hidden                  string
	}
	got := input{Absent: "default", hidden: "kept"}
	g.Expect(task.Decode(&got)).To(Succeed())
	g.Expect(got).To(Equal(input{
		Audit: &Audit{Author: "ada"}, inner: inner{2}, Number: math.MaxInt64,
		Shadowed: "outer", Exact: "yes", Absent: "default", hidden: "kept",
	}))

	g.Expect(task.Decode(new(map[string]any))).To(MatchError(`variable "unread": this Json is not valid JSON`))
	g.Expect(task.Decode(new(struct{ ID int32 }))).To(MatchError(`variable "id": cannot decode this Long into *int32`))
	g.Expect(task.Get("absent", new(int))).To(MatchError(`variable "absent" is missing`))
	for _, target := range []any{nil, got, new(int), (*input)(nil)} {
		g.Expect(task.Decode(target)).To(MatchError(ContainSubstring("pass a pointer to a struct or a map")))
	}
}

func TestTypedSendsOnlyWhatWasSet(t *testing.T) {
	type output struct {
		*Audit
		Count   int       `json:"count"`
		Note    string    `json:"note,omitempty"`
		Tags    []string  `json:"tags,omitempty"`
		When    time.Time `json:"when,omitzero"`
		Result  string    `json:"result" camunda:"local"`
		Ignored string    `json:"-"`
	}
	bubble(t, func(r *rig) {
		r.work(worker.Typed(func(ctx context.Context, _ struct{}) (*output, error) {
			return &output{Tags: []string{}, Result: worker.TaskFrom(ctx).ActivityID, Ignored: "x"}, nil
		}), worker.ID("w"))
		r.start("plain", engine.Vars{"input": 1})
		r.Expect(r.sent("complete")[0].body).To(MatchJSON(`{"workerId":"w",
			"variables":{"count":{"type":"Integer","value":0}},"localVariables":{"result":{"type":"String","value":"Work"}}}`))
	})
}

func TestTypedRefusesAResultWithoutNamesBeforeItRuns(t *testing.T) {
	bubble(t, func(r *rig) {
		r.work(worker.Typed(func(context.Context, struct{}) (int, error) { panic("ran") }))
		r.start("plain", nil)
		message, _ := r.incident()
		r.Expect(message).To(ContainSubstring("a struct or a map of variables, not int"))
	})
}

func TestOnlyDecodedFilesAreDownloadedAndAnOutageIsWaitedOut(t *testing.T) {
	bubble(t, func(r *rig) {
		r.tamperWith("data", 2, loseRequest)
		r.work(worker.Typed(func(_ context.Context, in struct{ Scan []byte }) (map[string]string, error) {
			return map[string]string{"text": string(in.Scan)}, nil
		}))
		file := engine.File{Name: "a.txt", Data: []byte("hello")}
		id := r.start("plain", engine.Vars{"scan": file, "other": file})
		r.advance(time.Second)
		r.Expect(r.variables(id)).To(HaveKeyWithValue("text", "hello"))
		r.Expect(r.sent("data")).To(HaveLen(3))
	})
}
