package failuremodes_test

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

type order struct {
	ID    int64
	Items []string
}

func needSpin() {
	if os.Getenv("TASKRIG_ENGINE") == "operaton" {
		Skip("Json variables need Spin, which an Operaton image may lack")
	}
}

var _ = Describe("Variables", func() {
	It("that cannot be decoded fail only their own task, by name", func() {
		needSpin()
		s := newStage("plain")
		broken := s.Start("plain", engine.Vars{"order": engine.Value{Type: engine.TypeJSON, Raw: json.RawMessage(`"{s3cret"`)}})
		sound := s.Start("plain", engine.Vars{"order": engine.JSON(order{ID: 1})})
		s.handle(worker.Typed(func(context.Context, struct{ Order order }) (struct{}, error) { return struct{}{}, nil }))
		s.Advance(time.Second)
		Expect(broken).To(scenarios.HaveIncident("Work", `variable "order": this Json is not valid JSON`))
		Expect(sound).To(scenarios.HaveCompleted())
	})

	It("of every type reach a typed handler unchanged, and its results the process", func() {
		needSpin()
		type input struct {
			Long           int64
			Double         float64
			Date           time.Time
			Bytes          []byte
			File           engine.File
			JSON, Object   order
			Tags           []string         // the model's list, and
			Limits         map[string]int64 // its map, which arrive Java-serialized
			Null, Whatever *string
		}
		type output struct {
			Result int64 `json:"result" camunda:"local"`
		}
		big := order{ID: math.MaxInt64, Items: []string{"ü"}}
		want := input{
			Long: math.MinInt64, Double: 1e7, Date: time.Date(2031, 2, 3, 4, 5, 6, 7e6, time.UTC), Bytes: []byte{0, 255},
			File: engine.File{Name: "a.txt", MimeType: "text/plain", Data: []byte("hello")}, JSON: big, Object: big,
			Tags: []string{"a", "b"}, Limits: map[string]int64{"max": 1<<53 + 1},
		}
		s := newStage("mapped")
		var got input
		s.handle(worker.Typed(func(_ context.Context, in input) (output, error) {
			got = in
			return output{in.Limits["max"]}, nil
		}))
		p := s.Start("mapped", engine.Vars{
			"long": want.Long, "double": want.Double, "date": want.Date, "bytes": want.Bytes, "file": want.File,
			"json": engine.JSON(big), "object": big, "null": nil,
		})
		Expect(p).To(And(scenarios.HaveCompleted(), scenarios.HaveVariable("mapped", int64(1<<53+1))))
		Expect(got).To(BeComparableTo(want))
	})

	It("come with an idempotency key that stays with the task", func() {
		s := newStage("plain")
		var keys []string
		s.handle(func(_ context.Context, task *worker.Task) error {
			keys = append(keys, task.IdempotencyKey())
			return nil
		})
		s.Inject(scenarios.CrashAfter("work"))
		s.Start("plain", nil)
		s.Advance(time.Minute)
		s.Start("plain", nil)
		Expect(keys).To(HaveExactElements(Not(BeEmpty()), keys[0], Not(Equal(keys[0]))))
	})
})
