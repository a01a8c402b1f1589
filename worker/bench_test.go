package worker_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

// An endlessEngine always has tasks, and costs next to nothing beyond HTTP.
type endlessEngine struct {
	roundTrip         time.Duration
	issued, remaining atomic.Int64
	done              func()
}

const endlessTask = `{"id":"%d","topicName":"work","workerId":"w","activityId":"Work","activityInstanceId":"Work:1","executionId":"2",` +
	`"processInstanceId":"3","processDefinitionId":"plain:1:4","processDefinitionKey":"plain","retries":null,"priority":0,` +
	`"createTime":"2030-01-01T00:00:00.000+0000","lockExpirationTime":"2030-01-01T00:01:00.000+0000","extensionProperties":{},` +
	`"variables":{"amount":{"type":"Integer","value":7,"valueInfo":{}}}},`

func (e *endlessEngine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(e.roundTrip)
	if !strings.HasSuffix(r.URL.Path, "/fetchAndLock") {
		w.WriteHeader(http.StatusNoContent)
		if e.remaining.Add(-1) == 0 {
			e.done()
		}
		return
	}
	var fetch struct{ MaxTasks int }
	if err := json.NewDecoder(r.Body).Decode(&fetch); err != nil {
		return
	}
	var tasks []byte
	for range fetch.MaxTasks {
		tasks = fmt.Appendf(tasks, endlessTask, e.issued.Add(1))
	}
	_, _ = io.WriteString(w, "["+string(tasks[:len(tasks)-1])+"]")
}

// BenchmarkThroughput runs 32 handlers over loopback. The server shares the process.
func BenchmarkThroughput(b *testing.B) {
	const ms20 = 20 * time.Millisecond
	for _, c := range []struct{ handler, roundTrip time.Duration }{{0, ms20}, {ms20, ms20}, {0, 0}} {
		b.Run(fmt.Sprintf("handler=%v/roundTrip=%v", c.handler, c.roundTrip), func(b *testing.B) {
			ctx, done := context.WithCancel(b.Context())
			defer done()
			e := &endlessEngine{roundTrip: c.roundTrip, done: done}
			e.remaining.Store(int64(b.N))
			server := httptest.NewServer(e)
			defer server.Close()
			w := worker.New(engine.NewClient(server.URL), worker.Concurrency(32))
			w.Handle("work", func(_ context.Context, task *worker.Task) error {
				time.Sleep(c.handler)
				task.Set("done", true)
				return nil
			})
			b.ReportAllocs()
			if err := w.Run(ctx); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "tasks/s")
		})
	}
}
