package javascript

import (
	"fmt"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/dop251/goja"
)

// A script may run inside a testing/synctest bubble, where time stands still
// while it computes. So one timer, started outside any bubble, watches all scripts.

const tick = 100 * time.Millisecond

// A budget is what a script may use.
type budget struct {
	time time.Duration
	heap uint64 // the growth of the program's heap, as Go does not count it by goroutine
}

// usage is what a script has used, as of the last tick.
type usage struct {
	time      time.Duration
	leastHeap uint64
}

var (
	mu sync.Mutex
	// The time is well within a scenario's watchdog, which could not name the script.
	allowed = budget{time: 5 * time.Second, heap: 512 << 20}
	running = map[*goja.Runtime]*usage{}
)

// watch interrupts the scripts that are over budget, with what they did as the value.
func watch() {
	mu.Lock()
	defer mu.Unlock()
	for vm, used := range running {
		heap := heapSize()
		if used.time == 0 || heap < used.leastHeap {
			used.leastHeap = heap
		}
		switch used.time += tick; {
		case used.time > allowed.time:
			vm.Interrupt(fmt.Sprint("runs for more than ", allowed.time))
		case heap-used.leastHeap > allowed.heap:
			vm.Interrupt(fmt.Sprint("takes more than ", allowed.heap>>20, " MiB"))
		}
	}
	time.AfterFunc(tick, watch)
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// limit holds vm to the budget until its result is called.
func limit(vm *goja.Runtime) (done func()) {
	mu.Lock()
	defer mu.Unlock()
	running[vm] = new(usage)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		delete(running, vm)
	}
}
