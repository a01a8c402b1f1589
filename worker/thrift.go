package worker

import (
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// Requests overlap to hide latency. This file holds them back where that would
// only be a cost, and each time only for a request that should be answered soon.

const (
	// An engine is near while some of its answers come within quickAnswer. More
	// requests under way, or smaller batches, then only cost processor time.
	quickAnswer = time.Millisecond

	// Fetches that Camunda runs at once choose the same tasks, and all but one come
	// back short, at its full cost. Where that shows, they take turns for this long.
	turnTaking = time.Minute

	minPatience = 100 * time.Millisecond
)

// thrift is that part of a lane's state.
type thrift struct {
	pacing     int // first reports to a near engine, which still occupy their slots
	turnsUntil time.Time

	patience  *time.Timer // set while something is held back
	fetched   bool        // for a backlog, since it was set
	impatient bool        // the next such fetch goes regardless
}

func (l *lane) near() bool {
	return time.Since(time.Unix(0, l.session.lastQuickAnswer.Load())) < time.Second
}

// soon is how long an answer may take before it is no longer waited for.
func (l *lane) soon() time.Duration { return max(minPatience, slowRoundTrips*l.roundTrip) }

// holdsBack reports whether a fetch for a backlog should wait for its turn, or for room for a whole batch.
func (l *lane) holdsBack(sub *subscription, ahead int) bool {
	if l.impatient {
		return false
	}
	smallBatch := ahead > 0 && l.unheld() < l.slots
	if time.Now().Before(l.turnsUntil) {
		return smallBatch || sub.fetch != nil
	}
	return smallBatch && l.near()
}

// boundWait ends the holding back if what it waits for does not come.
func (l *lane) boundWait() {
	if l.patience != nil {
		return
	}
	s, name := l.session, l.topics[0].Name
	l.fetched = false
	l.patience = time.AfterFunc(l.soon(), func() {
		s.awaitTurn("patience", name)
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, d := range s.inHand {
			if d.lane == l && d.pacing && time.Since(d.began) >= l.soon()/2 {
				d.setPacing(false)
			}
		}
		l.patience, l.impatient = nil, !l.fetched
		l.advance()
		l.impatient = false
	})
}

func (d *delivery) setPacing(pacing bool) {
	switch {
	case pacing == d.pacing:
	case pacing:
		d.lane.pacing++
	default:
		d.lane.pacing--
	}
	d.pacing = pacing
}

// stopPacing keeps a report that has to be repeated from holding up others.
func (d *delivery) stopPacing() {
	d.session.mu.Lock()
	defer d.session.mu.Unlock()
	d.setPacing(false)
	d.lane.advance()
}

// learnCollision takes a short answer beside another fetch, and a full one right
// after it, to show that the first was not the end of the backlog.
func (f *fetch) learnCollision(tasks []engine.ExternalTask) {
	if len(tasks) < f.limit {
		if f.overlapped {
			f.topics[0].shortAt = f.received
		}
		return
	}
	confirms := func(sub *subscription) bool {
		return sub.Name == tasks[0].TopicName && !f.sent.Before(sub.shortAt) && f.received.Sub(sub.shortAt) < f.lane.soon()
	}
	if slices.ContainsFunc(f.topics, confirms) {
		f.lane.turnsUntil = f.received.Add(turnTaking)
	}
}
