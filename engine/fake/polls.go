package fake

import (
	"cmp"
	"maps"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/rest"
	"github.com/taskrig/taskrig/internal/idlepoll"
)

// sweepInterval is how long Camunda leaves its parked polls alone, in milliseconds.
const sweepInterval = 30_000

// poll is a parked fetchAndLock.
type poll struct {
	call     *rest.Call
	topics   []*topic
	ticket   int // lower is older
	deadline core.Time
	answered bool
	done     chan struct{}

	// See idle.go.
	timeout       *idlepoll.Timeout
	commitsAtPark uint64
	restingSince  core.Time
}

// topic holds the polls for one topic name, oldest first.
type topic struct {
	name    string
	polls   []*poll
	watched bool
}

// polls are the parked polls. Camunda sweeps them, trying each from the oldest, when a task is
// created or unlocked, when a poll is parked or times out, and else every 30 s. The sweeps
// here have the same outcome, but look only at the topics that can have a task ready.
type polls struct {
	prompt bool // sweep also whenever a task becomes ready

	topics     map[string]*topic
	pruneAt    int // the number of topics at which those without polls go
	byDeadline []*poll
	tickets    int

	watched []*topic  // those that have changed since the last sweep, or have a task that no poll took
	changed bool      // since the last serve
	taskDue core.Time // no task of another topic becomes ready before this

	stirred     bool // a sweep is owed
	lastSweep   core.Time
	lastRequest core.Time
	signals     uint64 // the engine's count of Camunda's wake-ups, when last seen
}

func byTicket(p *poll, ticket int) int { return cmp.Compare(p.ticket, ticket) }

func byDeadline(a, b *poll) int {
	return cmp.Or(cmp.Compare(a.deadline, b.deadline), cmp.Compare(a.ticket, b.ticket))
}

func (ps *polls) park(call *rest.Call, engine *core.Engine, now core.Time) *poll {
	if len(ps.byDeadline) == 0 {
		ps.taskDue = never
	}
	ps.prune()
	ps.tickets++
	p := &poll{
		call: call, topics: make([]*topic, 0, len(call.Topics())),
		ticket: ps.tickets, deadline: now + call.Timeout(), done: make(chan struct{}),
		timeout: call.IdleTimeout(), commitsAtPark: engine.Commits(),
	}
	for _, wanted := range call.Topics() {
		t := ps.topics[wanted.Name]
		if t == nil {
			t = &topic{name: wanted.Name}
			ps.topics[t.name] = t
		}
		if len(t.polls) == 0 || t.polls[len(t.polls)-1] != p {
			t.polls, p.topics = append(t.polls, p), append(p.topics, t)
			ps.watch(t)
		}
	}
	ps.schedule(p)
	ps.stirred = true
	return p
}

func (ps *polls) schedule(p *poll) {
	i, _ := slices.BinarySearchFunc(ps.byDeadline, p, byDeadline)
	ps.byDeadline = slices.Insert(ps.byDeadline, i, p)
}

func (ps *polls) unschedule(p *poll) {
	i, _ := slices.BinarySearchFunc(ps.byDeadline, p, byDeadline)
	ps.byDeadline = slices.Delete(ps.byDeadline, i, i+1)
}

// prune forgets unused topics now and then. At once would be wasteful: a worker soon polls them again.
func (ps *polls) prune() {
	if ps.topics == nil {
		ps.topics = map[string]*topic{}
	}
	if len(ps.topics) >= ps.pruneAt {
		maps.DeleteFunc(ps.topics, func(_ string, t *topic) bool { return len(t.polls) == 0 })
		ps.pruneAt = 2*len(ps.topics) + 1024
	}
}

// finish lets a poll go with the answer that it has. Its call is then no longer ours to touch.
func (ps *polls) finish(p *poll) {
	for _, t := range p.topics {
		i, _ := slices.BinarySearchFunc(t.polls, p.ticket, byTicket)
		t.polls = slices.Delete(t.polls, i, i+1)
	}
	ps.unschedule(p)
	p.answered = true
	close(p.done)
}

func (ps *polls) abortAll() {
	for len(ps.byDeadline) > 0 {
		p := ps.byDeadline[len(ps.byDeadline)-1]
		abortOnShutdown(p.call)
		ps.finish(p)
	}
}

// taskChanged hears from the engine that a task of the topic is due at another time.
func (ps *polls) taskChanged(name string) {
	if t := ps.topics[name]; t != nil && len(t.polls) > 0 {
		ps.watch(t)
		ps.changed = true
	}
}

func (ps *polls) watch(t *topic) {
	if !t.watched {
		t.watched, ps.watched = true, append(ps.watched, t)
	}
}

// nextDue returns when serve next has something to do, if nothing else happens.
func (ps *polls) nextDue() core.Time {
	if len(ps.byDeadline) == 0 {
		return never
	}
	sweep := min(ps.taskDue, ps.byDeadline[0].deadline)
	if !ps.prompt {
		sweep += (sweepInterval - (sweep-ps.lastSweep)%sweepInterval) % sweepInterval
	}
	return min(sweep, ps.byDeadline[0].deadline)
}

// serve answers the polls that can be answered now.
func (ps *polls) serve(engine *core.Engine, now core.Time, report func(error)) {
	if len(ps.byDeadline) == 0 {
		return
	}
	ps.rouse(engine, now)
	signals := engine.TaskSignals()
	switch {
	case ps.stirred || signals != ps.signals || now >= ps.nextDue() || ps.changed && ps.prompt:
		ps.sweep(engine, now, report)
		for len(ps.byDeadline) > 0 && ps.byDeadline[0].deadline <= now {
			ps.expire(ps.byDeadline[0], engine)
		}
	case ps.changed:
		ps.taskDue = min(ps.taskDue, now+1) // the next periodic sweep will look
	}
	ps.signals, ps.stirred, ps.changed = signals, false, false
}

func (ps *polls) sweep(engine *core.Engine, now core.Time, report func(error)) {
	if ps.lastSweep = now; now >= ps.taskDue {
		ps.taskDue = never
		for _, t := range ps.topics {
			ps.watch(t)
		}
	}
	release := func(t *topic) bool {
		ready, next := engine.TopicDue(now, t.name)
		if next != core.NoTime && len(t.polls) > 0 {
			ps.taskDue = min(ps.taskDue, next)
		}
		t.watched = ready && len(t.polls) > 0
		return !t.watched
	}
	ps.watched = slices.DeleteFunc(ps.watched, release)
	for p := ps.oldest(0); p != nil; p = ps.oldest(p.ticket + 1) {
		if p.call.Retry(now); !p.call.Waits() {
			report(p.call.Unsupported)
			ps.rouse(engine, now) // if p rests, its timeout must run again before it goes
			ps.finish(p)
			ps.watched = slices.DeleteFunc(ps.watched, release)
		}
	}
}

// oldest returns the first poll, from a ticket on, that waits for a watched topic.
func (ps *polls) oldest(ticket int) (oldest *poll) {
	for _, t := range ps.watched {
		if i, _ := slices.BinarySearchFunc(t.polls, ticket, byTicket); i < len(t.polls) && (oldest == nil || t.polls[i].ticket < oldest.ticket) {
			oldest = t.polls[i]
		}
	}
	return oldest
}
