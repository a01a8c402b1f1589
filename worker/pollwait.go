package worker

import (
	"errors"
	"time"

	"github.com/taskrig/taskrig/engine"
)

const (
	minDefaultPoll = 2 * time.Second

	// minProxyTimeout tells a poll that was cut off from one that never got through.
	minProxyTimeout = 500 * time.Millisecond
)

// A pollWait is how long the engine may hold a lane's long polls. It stays below
// a proxy's timeout: Camunda goes on with a poll that was cut off and serves the
// oldest poll first, so the dead ones could take the same task again and again.
type pollWait struct {
	limit   time.Duration
	lastCut time.Duration // after how long the last poll broke, if it did
}

// suit keeps polls as short as the lock. A lock that expires wakes no poll, so a
// dead worker's tasks wait for the next one.
func (p *pollWait) suit(lock time.Duration) { p.limit = min(p.limit, max(lock, minDefaultPoll)) }

// learn takes two polls in a row that broke after the same time to show a timeout.
func (p *pollWait) learn(took time.Duration, err error) {
	previous := p.lastCut
	p.lastCut = 0
	switch {
	case !errors.Is(err, engine.ErrUnreachable), took < minProxyTimeout:
	case took >= p.limit: // it is no longer parked in the engine
	case (took - previous).Abs() > took/10:
		p.lastCut = took
	default:
		p.limit = (took - took/4).Truncate(time.Millisecond)
	}
}
