package fake

import (
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// expire ends a poll whose time is up. If its sender allows it, and the engine has
// not changed since it came, it rests instead: its repeats would find nothing either.
func (ps *polls) expire(p *poll, engine *core.Engine) {
	if p.timeout == nil || !ps.prompt || p.commits != engine.Commits() {
		ps.finish(p)
		return
	}
	p.timeout.Hold()
	p.restingSince = p.deadline
	ps.reschedule(p, never)
}

// rouse gives the resting polls the deadlines that their repeats would have by now.
func (ps *polls) rouse(engine *core.Engine, now core.Time) {
	for last := len(ps.byDeadline) - 1; last >= 0; {
		p := ps.byDeadline[last]
		if p.deadline != never || p.commits == engine.Commits() {
			return
		}
		period := p.call.Timeout()
		later := ((now-p.restingSince)/period + 1) * period
		p.timeout.Resume(time.Duration(later) * time.Millisecond)
		ps.reschedule(p, p.restingSince+later)
	}
}

func (ps *polls) reschedule(p *poll, deadline core.Time) {
	ps.unschedule(p)
	p.deadline = deadline
	ps.schedule(p)
}

func (ps *polls) schedule(p *poll) {
	i, _ := slices.BinarySearchFunc(ps.byDeadline, p, byDeadline)
	ps.byDeadline = slices.Insert(ps.byDeadline, i, p)
}

func (ps *polls) unschedule(p *poll) {
	i, _ := slices.BinarySearchFunc(ps.byDeadline, p, byDeadline)
	ps.byDeadline = slices.Delete(ps.byDeadline, i, i+1)
}
