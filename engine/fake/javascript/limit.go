package javascript

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
)

// A script may run inside a testing/synctest bubble, where time stands still
// while it computes. So one timer, started outside any bubble, ages all scripts.

const tick = 100 * time.Millisecond

var (
	timeLimit atomic.Int64 // a time.Duration

	runningMu sync.Mutex
	running   = map[*goja.Runtime]time.Duration{}
)

func watch() {
	timeLimit.Store(int64(10 * time.Second))
	time.AfterFunc(tick, age)
}

func age() {
	runningMu.Lock()
	defer runningMu.Unlock()
	for vm := range running {
		if running[vm] += tick; running[vm] > time.Duration(timeLimit.Load()) {
			vm.Interrupt(nil)
		}
	}
	time.AfterFunc(tick, age)
}

// limit interrupts vm at the time limit, unless its result has been called by then.
func limit(vm *goja.Runtime) (done func()) {
	runningMu.Lock()
	defer runningMu.Unlock()
	running[vm] = 0
	return func() {
		runningMu.Lock()
		defer runningMu.Unlock()
		delete(running, vm)
	}
}
