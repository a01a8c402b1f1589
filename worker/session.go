package worker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/internal/goroutine"
)

// What follows the DrainTimeout: cancelled handlers get a moment to return, and
// reports a few more to arrive.
const (
	handlerGrace = 2 * time.Second
	reportGrace  = 3 * time.Second
)

// pollGrace is how long a long poll outlives a drain. Camunda locks tasks for a
// poll whose caller has gone, such as those that follow the last completions.
// While the poll is open, the worker gets them and can unlock them.
const pollGrace = 200 * time.Millisecond

// A session is one call of Run. No goroutine steers it: each event takes mu,
// updates the counts, and starts whatever has become possible.
type session struct {
	worker *Worker
	config *config

	// A stop ends these one after the other. A kill ends them all at once.
	fetching context.Context
	polling  context.Context // long polls that were under way stay open
	handling context.Context // the parent of the handlers' contexts
	awaiting context.Context // handlers are still waited for
	alive    context.Context // requests may be sent

	stop, endPolls, abandonHandlers context.CancelFunc
	cancelHandlers, kill            context.CancelCauseFunc

	handlerDeadlines, requestDeadlines deadlines

	crew     crew
	underWay sync.WaitGroup // fetches and deliveries; not their goroutines, which a handler may hang
	models   modelCache
	trouble  atomic.Pointer[error] // why the last request did not reach the engine

	lastQuickAnswer atomic.Int64 // in Unix nanoseconds; see quickAnswer

	mu            sync.Mutex
	subscriptions map[string]*subscription
	lanes         []*lane
	shared        *lane
	clock         engineClock
	inHand        map[string]*delivery // by task id, as are the next two
	abandoned     map[string]*call
	retries       map[string]*time.Timer
	suspects      []*delivery // waiting to run alone; the first may be doing so
	draining      bool
	active        int // deliveries that have started and not ended
}

func newSession(ctx context.Context, w *Worker) *session {
	s := &session{
		worker:        w,
		config:        &w.config,
		subscriptions: map[string]*subscription{},
		inHand:        map[string]*delivery{},
		abandoned:     map[string]*call{},
		retries:       map[string]*time.Timer{},
	}
	s.fetching, s.stop = context.WithCancel(ctx)
	s.alive, s.kill = context.WithCancelCause(context.WithoutCancel(ctx))
	s.polling, s.endPolls = context.WithCancel(s.alive)
	s.handling, s.cancelHandlers = context.WithCancelCause(s.alive)
	s.awaiting, s.abandonHandlers = context.WithCancel(s.alive)
	s.handlerDeadlines.parent, s.handlerDeadlines.cause, s.requestDeadlines.parent = s.handling, ErrTimeout, s.alive
	return s
}

// subscribe starts fetching the topics that were registered since its last call.
func (s *session) subscribe() {
	s.mu.Lock()
	defer s.mu.Unlock()
	topics, err := s.worker.registered()
	if err != nil {
		s.stop()
		return
	}
	for _, t := range topics[len(s.subscriptions):] {
		s.subscriptions[t.Name] = s.laneFor(t).add(t)
	}
	for _, l := range s.lanes {
		l.advance()
	}
}

func (s *session) laneFor(t *topic) *lane {
	if !t.ownSlots && s.shared != nil {
		return s.shared
	}
	l := &lane{session: s, slots: t.concurrency, pollWait: pollWait{limit: s.config.longPoll}, backoff: s.newBackoff(t.Name, firstFetchPause)}
	s.lanes = append(s.lanes, l)
	if !t.ownSlots {
		s.shared = l
	}
	return l
}

// drain waits for the work in hand. Fetching has ended.
func (s *session) drain() {
	s.mu.Lock() // whoever locks after this sees the stop, and starts no goroutine
	s.draining = true
	if len(s.inHand) == 0 {
		s.endPolls()
	}
	for _, d := range s.inHand {
		d.rouse()
	}
	for _, l := range s.lanes {
		if l.patience != nil {
			l.patience.Stop()
		}
	}
	for _, timer := range s.retries {
		timer.Stop()
	}
	s.mu.Unlock()

	s.crew.dismiss()
	limit := goroutine.TimerWait(s.config.drainTimeout)
	defer time.AfterFunc(limit, func() { s.cancelHandlers(ErrShutdown) }).Stop()
	defer time.AfterFunc(limit+handlerGrace, s.abandonHandlers).Stop()
	defer time.AfterFunc(limit+handlerGrace+reportGrace, func() { s.kill(ErrShutdown) }).Stop()
	s.underWay.Wait()
}

func (s *session) stopping() bool { return s.fetching.Err() != nil }

// request calls the engine under a deadline, and notes whether it was reached.
func (s *session) request(timeout time.Duration, call func(context.Context) error) error {
	if s.alive.Err() != nil {
		return ErrShutdown
	}
	sent := time.Now()
	deadline := s.requestDeadlines.share(sent.Add(timeout))
	defer deadline.release()
	err := call(deadline.ctx)
	if err == nil && time.Since(sent) < quickAnswer {
		s.lastQuickAnswer.Store(sent.UnixNano())
	}
	if turnedAway(err) {
		s.trouble.Store(new(err))
	} else {
		s.trouble.Store(nil)
	}
	return err
}
