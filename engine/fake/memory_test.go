package fake_test

import (
	"runtime"
	"testing"
	"time"
)

// The requests' buffers must not stay behind with the history.
func TestAFinishedInstanceTakesUnder4KB(t *testing.T) {
	const instances = 2_000
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	r := newRig(t, []string{topicTask, `<endEvent id="End"/>`})
	before := heap()
	for range instances {
		r.start("t", "order")
		r.do("POST /external-task/"+r.fetch("t", time.Minute)+"/complete", `{"workerId":"w","variables":{"receipt":{"value":"R-1"}}}`)
	}
	each := (heap() - before) / instances
	if t.Logf("%d bytes an instance", each); each > 4000 {
		t.Error("want at most 4000")
	}
}
