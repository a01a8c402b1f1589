package worker

import "time"

// Fetches for one topic overlap to hide latency. But those that Camunda runs at
// once choose the same tasks, and all but one come back short, at the engine's
// full cost. Where that shows, they take turns for this long.
const turnTaking = time.Minute

// learnCollision takes a short answer beside another fetch, and then a full one,
// to show that the first was not the end of the backlog.
func (f *fetch) learnCollision(full bool) {
	for _, sub := range f.topics {
		switch {
		case !full && f.overlapped:
			sub.shortAt = f.received
		case sub.shortAt.IsZero() || f.sent.Before(sub.shortAt):
		case full && f.received.Sub(sub.shortAt) < turnTaking:
			f.lane.turnsUntil = f.received.Add(turnTaking)
			fallthrough
		default:
			sub.shortAt = time.Time{}
		}
	}
}

func (l *lane) takesTurns() bool { return time.Now().Before(l.turnsUntil) }
