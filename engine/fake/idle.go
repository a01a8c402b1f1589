package fake

import (
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// mayRest reports that the poll's repeats would find nothing, and that no other
// poll would get ahead of them in a topic's queue.
func (p *poll) mayRest(engine *core.Engine) bool {
	return p.timeout != nil && p.commitsAtPark == engine.Commits() &&
		!slices.ContainsFunc(p.topics, func(t *topic) bool { return len(t.polls) > 1 })
}

// expire ends a poll whose time is up, or lets it rest in place of its repeats.
func (ps *polls) expire(p *poll, engine *core.Engine) {
	if !ps.prompt || !p.mayRest(engine) {
		ps.finish(p)
		return
	}
	p.timeout.Hold()
	p.restingSince = p.deadline
	ps.reschedule(p, never)
}

// rouse gives the polls that can rest no longer the deadlines that their repeats would have by now.
func (ps *polls) rouse(engine *core.Engine, now core.Time) {
	for i := len(ps.byDeadline) - 1; i >= 0 && ps.byDeadline[i].deadline == never; {
		p := ps.byDeadline[i]
		if p.mayRest(engine) {
			i--
			continue
		}
		period, rested := p.call.Timeout(), now-p.restingSince
		later := (rested/period + 1) * period
		if rested > 0 && rested%period == 0 && now != ps.lastRequest {
			later = rested // what is due goes before a repeat's end, and a request after it
		}
		p.timeout.Resume(time.Duration(later) * time.Millisecond)
		ps.reschedule(p, p.restingSince+later) // which puts another at i
	}
}

func (ps *polls) reschedule(p *poll, deadline core.Time) {
	ps.unschedule(p)
	p.deadline = deadline
	ps.schedule(p)
}
