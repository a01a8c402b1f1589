package worker

import (
	"slices"
	"time"
)

const (
	// holdFactor times its slots is the most tasks that a lane has locked or
	// asked for, from the fetch to the end of the report.
	holdFactor = 4

	// With fewer slots, a spare one would cost too large a share.
	minSlotsToSpare = 4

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

	probing   bool
	nextProbe time.Time
	roundTrip time.Duration
	pollWait  pollWait
	thrift

	answered bool  // the last fetch was
	err      error // of the last fetch
	paused   bool
	backoff  backoff
}

func (l *lane) add(t *topic) *subscription {
	sub := &subscription{topic: t, lane: l}
	l.topics = append(l.topics, sub)
	if !l.session.config.longPollChosen {
		l.pollWait.suit(t.LockDuration)
	}
	return sub
}

// advance starts the handlers and fetches for which there is room.
func (l *lane) advance() {
	s := l.session
	if s.stopping() || len(s.suspects) > 0 {
		return
	}
	for l.running+l.pacing < l.slots && len(l.queue) > 0 {
		next := l.queue[0]
		l.queue[0], l.queue = nil, l.queue[1:]
		next.start()
	}
	if l.running < l.slots && len(l.queue) > 0 {
		l.boundWait()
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
	if ahead == 0 && (n > 1 || busy.load > 0) && l.sparesASlot(busy) {
		n--
	}
	switch {
	case n < 1:
		return l.fetchAll() // for the spare slot, if that is free
	case l.asked > 0 && n < l.slots/4: // let small batches grow
		return nil
	}
	if !l.probing && len(l.busy) < len(l.topics) && !time.Now().Before(l.nextProbe) {
		if others := l.topicsThat(func(sub *subscription) bool { return !sub.busy && sub.poll == nil }); len(others) > 0 {
			return &fetch{lane: l, kind: probe, topics: others, limit: 1, ahead: ahead > 0}
		}
	}
	if l.holdsBack(busy, ahead) {
		l.boundWait()
		return nil
	}
	l.fetched, l.impatient = true, false
	l.setBusy(busy, false) // to the end of the line
	l.setBusy(busy, true)
	return &fetch{lane: l, kind: backlog, topics: []*subscription{busy}, limit: n, ahead: ahead > 0, overlapped: busy.fetch != nil}
}

// fetchAll asks for every topic that may have a slot. Until the engine has
// answered it does so without a long poll, so that Health soon knows.
func (l *lane) fetchAll() *fetch {
	n := l.room(0)
	if n < 1 || l.asked > 0 {
		return nil
	}
	spare := l.sparesASlot(nil)
	wanted := func(sub *subscription) bool { return !sub.stuck() && (n > 1 || !spare || sub.load == 0) }
	if !slices.ContainsFunc(l.topics, func(sub *subscription) bool { return wanted(sub) && (sub.poll == nil || !l.answered) }) {
		return nil
	}
	f := &fetch{lane: l, kind: greeting, topics: l.topicsThat(wanted), limit: n}
	if spare {
		f.limit = max(n-1, 1)
	}
	switch {
	case l.answered:
		f.kind, f.wait = longPoll, l.pollWait.limit
	case l.err != nil:
		f.limit = 1 // the size of the batch may have been the trouble
	}
	return f
}

// sparesASlot reports whether the last slot is kept for a topic, other than
// asking, that has none. Slow handlers could otherwise shut it out for minutes.
func (l *lane) sparesASlot(asking *subscription) bool {
	return l.slots >= minSlotsToSpare && len(l.topics) > 1 &&
		slices.ContainsFunc(l.topics, func(sub *subscription) bool { return sub != asking && sub.load == 0 && !sub.stuck() })
}

// room is how many more tasks to ask for, if ahead of them may wait for a slot.
func (l *lane) room(ahead int) int {
	return min(l.slots+ahead-l.running-len(l.queue)-l.asked, l.unheld())
}

func (l *lane) unheld() int { return holdFactor*l.slots - l.held - l.asked }

func (l *lane) leastServed() *subscription {
	var least *subscription
	for _, sub := range l.busy {
		if !sub.stuck() && (least == nil || sub.load < least.load) {
			least = sub
		}
	}
	return least
}

func (l *lane) topicsThat(match func(*subscription) bool) []*subscription {
	return slices.DeleteFunc(slices.Clone(l.topics), func(sub *subscription) bool { return sub.stuck() || !match(sub) })
}

func (l *lane) setBusy(sub *subscription, busy bool) {
	switch {
	case sub.busy == busy:
	case busy:
		l.busy = append(l.busy, sub)
	default:
		l.busy = without(l.busy, sub)
	}
	sub.busy = busy
}
