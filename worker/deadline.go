package worker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// deadlineSlack is how much sooner than asked a deadline may be.
const deadlineSlack = 500 * time.Microsecond

// deadlines lets the tasks of a batch share a deadline. One of its own would
// cost each a timer, a channel and a map.
type deadlines struct {
	parent context.Context
	cause  error

	mu     sync.Mutex
	latest *deadline
}

type deadline struct {
	at     time.Time
	ctx    context.Context
	cancel context.CancelFunc
	users  atomic.Int32 // being the latest counts as one
}

// share returns a deadline for about that time, which the caller releases.
func (ds *deadlines) share(at time.Time) *deadline {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if old := ds.latest; old == nil || at.Before(old.at) || at.Sub(old.at) > deadlineSlack {
		if old != nil {
			old.release()
		}
		ds.latest = &deadline{at: at}
		ds.latest.ctx, ds.latest.cancel = context.WithDeadlineCause(ds.parent, at, ds.cause)
		ds.latest.users.Store(1)
	}
	ds.latest.users.Add(1)
	return ds.latest
}

func (d *deadline) release() {
	if d.users.Add(-1) == 0 {
		d.cancel()
	}
}
