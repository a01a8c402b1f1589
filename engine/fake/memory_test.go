package fake_test

import (
	"runtime"
	"strings"
	"testing"
	"time"
)

// The requests' buffers must not stay behind with the history.
func TestAFinishedInstanceTakesUnder4KB(t *testing.T) {
	const instances = 2_000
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

func TestARollbackFreesWhatTheCommandMade(t *testing.T) {
	r := newRig(t, []string{`<userTask id="Ask"><multiInstanceLoopCharacteristics><loopCardinality>${n}</loopCardinality>
		</multiInstanceLoopCharacteristics></userTask>`})
	const start = "POST /process-definition/key/p/start"
	r.do(start, `{"variables":{"n":{"value":1}}}`)
	before := heap()
	status, _ := r.try(start, `{"businessKey":"`+strings.Repeat("k", 256)+`","variables":{"n":{"value":10000}}}`)
	r.equal("a key that is too long", status, 500)
	r.do(start, `{"variables":{"n":{"value":1}}}`)
	if kept := heap() - before; kept > 2<<20 {
		t.Errorf("%d KB stay behind", kept>>10)
	}
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
