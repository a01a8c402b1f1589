package fake

import (
	"cmp"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/rest"
)

// sweepInterval is how long Camunda leaves its parked polls alone, in milliseconds.
const sweepInterval = 30_000

// poll is a parked fetchAndLock.
type poll struct {
	call     *rest.Call
	ticket   int // lower is older
	answered bool
	done     chan struct{}
}

// polls are the parked polls. Camunda sweeps them, trying each from the oldest, when a task is
// created or unlocked, when a poll is parked or times out, and else every 30 s. The sweeps
// here have the same outcome, but try only the polls of topics that have a task ready.
type polls struct {
	prompt bool // sweep also whenever a task becomes ready

	byTopic    map[string][]*poll // oldest first
	byDeadline []*poll
	tickets    int

	stirred          bool      // a sweep is owed
	lastSweep        core.Time // the phase of the periodic sweeps
	nextSweep        core.Time // the first of them that can find something
	signals, changes uint64    // the engine's counters when last seen
}

func byTicket(p *poll, ticket int) int { return cmp.Compare(p.ticket, ticket) }

func byDeadline(a, b *poll) int {
	return cmp.Or(cmp.Compare(a.call.Deadline(), b.call.Deadline()), cmp.Compare(a.ticket, b.ticket))
}

func (ps *polls) park(call *rest.Call) *poll {
	if ps.byTopic == nil {
		ps.byTopic = map[string][]*poll{}
	}
	ps.tickets++
	p := &poll{call: call, ticket: ps.tickets, done: make(chan struct{})}
	for _, topic := range call.Topics() {
		if queue := ps.byTopic[topic.Name]; len(queue) == 0 || queue[len(queue)-1] != p {
			ps.byTopic[topic.Name] = append(queue, p)
		}
	}
	i, _ := slices.BinarySearchFunc(ps.byDeadline, p, byDeadline)
	ps.byDeadline, ps.stirred = slices.Insert(ps.byDeadline, i, p), true
	return p
}

// finish lets a poll go with the answer that it has. Its call is then no longer ours to touch.
func (ps *polls) finish(p *poll) {
	for _, topic := range p.call.Topics() {
		queue := ps.byTopic[topic.Name]
		if i, found := slices.BinarySearchFunc(queue, p.ticket, byTicket); found && len(queue) == 1 {
			delete(ps.byTopic, topic.Name)
		} else if found {
			ps.byTopic[topic.Name] = slices.Delete(queue, i, i+1)
		}
	}
	i, _ := slices.BinarySearchFunc(ps.byDeadline, p, byDeadline)
	ps.byDeadline, p.answered = slices.Delete(ps.byDeadline, i, i+1), true
	close(p.done)
}

func (ps *polls) abortAll() {
	for len(ps.byDeadline) > 0 {
		p := ps.byDeadline[len(ps.byDeadline)-1]
		abortOnShutdown(p.call)
		ps.finish(p)
	}
}

// nextDue returns when serve next has something to do, if nothing else happens.
func (ps *polls) nextDue() core.Time {
	if len(ps.byDeadline) == 0 {
		return never
	}
	return min(ps.nextSweep, ps.byDeadline[0].call.Deadline())
}

// serve answers the polls that can be answered now, and plans the next sweep.
func (ps *polls) serve(engine *core.Engine, now core.Time, report func(error)) {
	if len(ps.byDeadline) == 0 {
		return
	}
	signals, _ := engine.Signals()
	changed := engine.TaskChanges() != ps.changes
	switch {
	case ps.stirred || signals != ps.signals || now >= ps.nextDue() || ps.prompt && changed:
		ps.sweep(engine, now, report)
		for len(ps.byDeadline) > 0 && ps.byDeadline[0].call.Deadline() <= now {
			ps.finish(ps.byDeadline[0])
		}
		ps.stirred, ps.lastSweep = false, now
		ps.plan(engine, now, false)
	case changed:
		ps.plan(engine, now, true)
	}
	ps.signals, ps.changes = signals, engine.TaskChanges()
}

func (ps *polls) sweep(engine *core.Engine, now core.Time, report func(error)) {
	exhausted := func(topic string) bool {
		ready, _ := engine.TopicDue(now, topic)
		return !ready
	}
	var topics []string
	for topic := range ps.byTopic {
		if !exhausted(topic) {
			topics = append(topics, topic)
		}
	}
	for p := ps.oldest(topics, 0); p != nil; p = ps.oldest(topics, p.ticket+1) {
		if p.call.Retry(now); !p.call.Waits() {
			report(p.call.Unsupported)
			ps.finish(p)
			topics = slices.DeleteFunc(topics, exhausted)
		}
	}
}

// oldest returns the first poll, from a ticket on, that waits for one of the topics.
func (ps *polls) oldest(topics []string, ticket int) (oldest *poll) {
	for _, topic := range topics {
		queue := ps.byTopic[topic]
		if i, _ := slices.BinarySearchFunc(queue, ticket, byTicket); i < len(queue) && (oldest == nil || queue[i].ticket < oldest.ticket) {
			oldest = queue[i]
		}
	}
	return oldest
}

// plan sets the next sweep. A task that is ready calls for one only if no sweep has offered it yet.
func (ps *polls) plan(engine *core.Engine, now core.Time, unswept bool) {
	due := never
	for topic := range ps.byTopic {
		switch ready, next := engine.TopicDue(now, topic); {
		case ready && unswept:
			due = now + 1
		case next != core.NoTime:
			due = min(due, next)
		}
	}
	if ps.nextSweep = due; !ps.prompt && due < never-sweepInterval {
		ps.nextSweep += (sweepInterval - (due-ps.lastSweep)%sweepInterval) % sweepInterval
	}
}
