package worker

import "time"

// Handlers are slow, and nothing is fetched ahead for them, if they take
// this long or this many round trips.
const (
	slowHandler    = 500 * time.Millisecond
	slowRoundTrips = 8
)

// A subscription is a topic within a session, whose mutex guards it.
type subscription struct {
	*topic
	lane  *lane
	poll  *fetch // the latest long poll that asks for it
	fetch *fetch // the latest for its backlog, while that is under way

	busy    bool      // it is thought to have more tasks
	dueAt   time.Time // when one of the worker's own retries last fell due
	shortAt time.Time // see learnCollision

	load      int // tasks asked for, waiting or running
	abandoned int

	handlerTime time.Duration
	measured    bool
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
