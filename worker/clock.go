package worker

import "time"

// An engineClock relates the engine's clock to this machine's, however far
// apart they are. It keeps one pair of readings that were taken together.
type engineClock struct{ engine, local time.Time }

// locate returns when the engine's clock showed at, which is known to have been
// between sent and received. Each call narrows the estimate, which tells a task
// found late in a long poll from one whose answer was delayed.
func (c *engineClock) locate(at, sent, received time.Time) time.Time {
	local := c.toLocal(at)
	switch {
	case c.engine.IsZero() || local.After(received):
		local = received
	case local.Before(sent):
		local = sent
	}
	c.engine, c.local = at, local
	return local
}

func (c *engineClock) toLocal(at time.Time) time.Time { return c.local.Add(at.Sub(c.engine)) }
