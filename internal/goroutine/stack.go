// Package goroutine prepares goroutines for deep calls, and lets them sleep safely on a virtual clock.
package goroutine

// frame makes the runtime choose a stack of 16 KiB, the largest that it caches
// for each processor, and enough for a request through JSON and HTTP.
const frame = 10 << 10

// GrowStack gives a new goroutine its stack in one step. Left to grow on
// demand, the stack is copied three times, each time with more frames to adjust.
//
//go:noinline
func GrowStack() {
	var room [frame]byte
	keep(room[:])
}

//go:noinline
func keep([]byte) {}
