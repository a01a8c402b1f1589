package serve_test

import (
	"testing"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// BenchmarkDrain locks and completes tasks through the guard, the faults and the journal, with no socket.
func BenchmarkDrain(b *testing.B) {
	r := newRig(b)
	for range b.N {
		r.start("{}")
	}
	fetch := engine.Fetch{WorkerID: "w", MaxTasks: 50, Topics: []engine.Topic{{Name: "pay-out", LockDuration: time.Minute}}}
	b.ResetTimer()
	for done := 0; done < b.N; {
		tasks, err := r.client.FetchAndLock(b.Context(), fetch)
		for _, task := range tasks {
			err = r.complete(task)
		}
		if done += len(tasks); err != nil || len(tasks) == 0 {
			b.Fatalf("after %d tasks: %v", done, err)
		}
	}
}

// BenchmarkLiveView draws the page of a server with 20,000 instances.
func BenchmarkLiveView(b *testing.B) {
	r := newRig(b)
	for range 20_000 {
		r.start("{}")
	}
	for b.Loop() {
		if page := r.call("GET", "/taskrig/", ""); page.Code != 200 {
			b.Fatal(page.Body)
		}
	}
}
