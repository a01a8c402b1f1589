package scenarios

import (
	"bytes"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// A handler may call its dependency with a context of its own, as http.Get does.
// No fault could reach such an orphaned fault point, and a sweep would miss that
// its errors are ignored. So it is known by the goroutine that it runs on.
// That is slow, and is done only while it may matter.
var (
	handlerContexts sync.Map // by goroutine
	tracked         atomic.Int32
)

// An orphanage notes whether a scenario looks out for orphaned fault points, and has met one.
type orphanage struct{ open, used atomic.Bool }

// track returns run, with its context to be found from its goroutine.
func (o *orphanage) track(run func(context.Context) error) func(context.Context) error {
	if !o.open.Load() {
		return run
	}
	return func(ctx context.Context) error {
		id := goroutineID()
		handlerContexts.Store(id, ctx)
		tracked.Add(1)
		defer tracked.Add(-1)
		defer handlerContexts.Delete(id)
		return run(ctx)
	}
}

// adopt returns the context of the handler that is running on this goroutine, if ctx belongs to none.
func adopt(ctx context.Context) context.Context {
	if tracked.Load() == 0 || scopeOf(ctx) != nil {
		return ctx
	}
	found, _ := handlerContexts.Load(goroutineID())
	if own, ok := found.(context.Context); ok && scopeOf(own) != nil {
		scopeOf(own).s.orphans.used.Store(true)
		return own
	}
	return ctx
}

func goroutineID() string {
	var header [32]byte // "goroutine 18 [running]:"
	id, _, _ := bytes.Cut(header[:runtime.Stack(header[:], false)], []byte(" ["))
	return string(id)
}
