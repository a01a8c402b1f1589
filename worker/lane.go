package worker

import (
	"slices"
	"time"
)

const (
	// holdFactor times its slots is the most tasks that a lane has locked or
	// asked for, from the fetch to the end of the report.
	holdFactor = 4

	// Handlers are slow, and nothing is fetched ahead for them, if they take
	// this long or this many round trips.
	slowHandler    = 500 * time.Millisecond
	slowRoundTrips = 8

	// probeInterval is how often a lane with a backlog asks for its other topics.
	probeInterval = 100 * time.Millisecond
)

// A lane is a number of slots and the topics that share them. It decides what
// to fetch: with no backlog one long poll for all its topics, else the busy
// topics one by one, the least served first. The session's mutex guards it.
type lane struct {
	session *session
	slots   int
	topics  []*subscription
	busy    []*subscription // thought to have tasks; the longest unasked first

	queue   []*delivery // those that wait for a slot
	running int
	held    int // deliveries in any stage
	asked   int // tasks that fetches under way may bring, long polls aside

	poll      *fetch // the long poll that covers all topics
	probing   bool
	nextProbe time.Time
	roundTrip time.Duration

	answered bool  // the last fetch was
	err      error // of the last fetch
	paused   bool
	backoff  backoff
}

// A subscription is a topic within a session.
type subscription struct {
	*topic
	lane      *lane
	load      int // tasks asked for, waiting or running
	abandoned int
	dueAt     time.Time // when one of the worker's own retries last fell due

	handlerTime time.Duration
	measured    bool
}

func (l *lane) add(t *topic) *subscription {
	sub := &subscription{topic: t, lane: l}
	l.topics = append(l.topics, sub)
	l.poll = nil
	return sub
}

// advance starts the handlers and fetches for which there is room.
func (l *lane) advance() {
	s := l.session
	if s.stopping() || len(s.suspects) > 0 {
		return
	}
	for l.running < l.slots && len(l.queue) > 0 {
		next := l.queue[0]
		l.queue[0], l.queue = nil, l.queue[1:]
		next.start()
	}
	for !l.paused {
		f := l.nextFetch()
		if f == nil {
			return
		}
		f.begin()
	}
}

func (l *lane) nextFetch() *fetch {
	busy := l.leastServed()
	if busy == nil || !l.answered {
		return l.fetchAll()
	}
	ahead := busy.ahead()
	n := l.room(ahead)
	if n < 1 || (l.asked > 0 && n < l.slots/2) { // let small batches grow
		return nil
	}
	if l.poll == nil && !l.probing && len(l.busy) < len(l.topics) && !time.Now().Before(l.nextProbe) {
		if others := l.fetchable(l.busy); len(others) > 0 {
			return &fetch{lane: l, kind: probe, topics: others, limit: 1, ahead: ahead > 0}
		}
	}
	l.setBusy(busy, false)
	l.setBusy(busy, true)
	return &fetch{lane: l, kind: backlog, topics: []*subscription{busy}, limit: n, ahead: ahead > 0}
}

// fetchAll asks for every topic. Until the engine has answered it does so
// without a long poll, so that Health soon knows.
func (l *lane) fetchAll() *fetch {
	n := l.room(0)
	if n < 1 || l.asked > 0 || (l.poll != nil && l.answered) {
		return nil
	}
	f := &fetch{lane: l, kind: greeting, topics: l.fetchable(nil), limit: n}
	switch {
	case len(f.topics) == 0:
		return nil
	case l.answered:
		f.kind = longPoll
	case l.err != nil:
		f.limit = 1 // the size of the batch may have been the trouble
	}
	return f
}

// room is how many more tasks to ask for, if ahead of them may wait for a slot.
func (l *lane) room(ahead int) int {
	return min(l.slots+ahead-l.running-len(l.queue), holdFactor*l.slots-l.held) - l.asked
}

func (l *lane) leastServed() *subscription {
	var least *subscription
	for _, sub := range l.busy {
		if !sub.stuck() && (least == nil || sub.load < least.load) {
			least = sub
		}
	}
	return least
}

func (l *lane) fetchable(except []*subscription) []*subscription {
	return slices.DeleteFunc(slices.Clone(l.topics), func(sub *subscription) bool {
		return sub.stuck() || slices.Contains(except, sub)
	})
}

func (l *lane) setBusy(sub *subscription, busy bool) {
	switch i := slices.Index(l.busy, sub); {
	case busy && i < 0:
		l.busy = append(l.busy, sub)
	case !busy && i >= 0:
		l.busy = slices.Delete(l.busy, i, i+1)
	}
}

// ahead is how many tasks the slots get through while one batch gathers and the
// next travels.
func (sub *subscription) ahead() int {
	l := sub.lane
	if !sub.measured || sub.handlerTime >= min(slowHandler, slowRoundTrips*l.roundTrip) {
		return 0
	}
	rounds := 2 * float64(l.roundTrip) / float64(max(sub.handlerTime, 1))
	return int(float64(l.slots) * min(rounds, holdFactor))
}

// measure follows a handler that slows down faster than one that speeds up.
func (sub *subscription) measure(took time.Duration) {
	switch {
	case !sub.measured:
		sub.handlerTime, sub.measured = took, true
	case took > sub.handlerTime:
		sub.handlerTime += (took - sub.handlerTime) / 2
	default:
		sub.handlerTime += (took - sub.handlerTime) / 8
	}
}

// stuck reports whether so many of the topic's handlers hang that its tasks are
// better left to other replicas. This bounds abandoned goroutines.
func (sub *subscription) stuck() bool { return sub.abandoned >= max(2*sub.lane.slots, 32) }
