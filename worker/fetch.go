package worker

import (
	"context"
	"time"

	"github.com/taskrig/taskrig/engine"
)

const (
	// fetchTimeout is how long the engine may take, beyond any long poll.
	fetchTimeout = 15 * time.Second

	// fetchGrace is how long a stop waits for a fetch that the engine is
	// answering, to unlock what it brings.
	fetchGrace = time.Second

	firstFetchPause = 100 * time.Millisecond
	maxErrorPause   = 5 * time.Second
	maxIdlePause    = time.Second // after a long poll that was not held
)

type fetchKind uint8

const (
	greeting fetchKind = iota // all topics, at the start and after a failure
	longPoll                  // all topics while none has a backlog, or those for the spare slot
	backlog                   // one busy topic
	probe                     // the topics that are not busy, while others are
)

// A fetch is one fetchAndLock.
type fetch struct {
	lane   *lane
	kind   fetchKind
	topics []*subscription
	limit  int
	wait   time.Duration // of a long poll
	ahead  bool          // its tasks are meant to wait for a slot

	overlapped bool // another for the same backlog was under way

	sent, received time.Time
}

// begin books the fetch and sends it. The session's mutex is held.
func (f *fetch) begin() {
	f.book(f.limit)
	f.sent = time.Now()
	f.lane.session.underWay.Add(1)
	f.lane.session.crew.start(f.run)
}

// book reserves room for the fetch's tasks, or with a negative n returns it.
// A long poll reserves none: it would keep the worker from its own retries.
func (f *fetch) book(n int) {
	l := f.lane
	switch f.kind {
	case longPoll:
		for _, sub := range f.topics {
			f.note(&sub.poll, n > 0)
		}
		return
	case backlog:
		f.topics[0].load += n
		f.note(&f.topics[0].fetch, n > 0)
	case probe:
		l.probing = n > 0
	case greeting:
	}
	l.asked += n
}

// note keeps f in latest while it is under way, unless a later one takes its place.
func (f *fetch) note(latest **fetch, underWay bool) {
	if underWay {
		*latest = f
	} else if *latest == f {
		*latest = nil
	}
}

func (f *fetch) run() {
	l, s := f.lane, f.lane.session
	defer s.underWay.Done()
	tasks, err := f.send()
	f.received = time.Now()

	s.mu.Lock()
	f.book(-f.limit)
	for i := range tasks {
		s.receive(&tasks[i], f)
	}
	failedBefore := l.err != nil
	pause := f.learn(tasks, err)
	l.advance()
	s.mu.Unlock()

	switch {
	case s.stopping():
	case err != nil && !failedBefore:
		s.config.log.Warn("cannot fetch tasks; trying again until it works", "error", err)
	case err == nil && failedBefore:
		s.config.log.Info("fetching tasks again")
	}
	if pause > 0 && sleep(s.fetching, pause) {
		s.awaitTurn("pause", f.topics[0].Name)
		s.mu.Lock()
		l.paused = false
		l.advance()
		s.mu.Unlock()
	}
}

func (f *fetch) send() ([]engine.ExternalTask, error) {
	s := f.lane.session
	if s.stopping() {
		return nil, ErrShutdown
	}
	request := engine.Fetch{
		WorkerID: s.config.id, MaxTasks: f.limit, UsePriority: s.config.usePriority, Order: s.config.order,
		Topics: make([]engine.Topic, len(f.topics)), Wait: f.wait,
	}
	for i, sub := range f.topics {
		request.Topics[i] = sub.Topic
	}
	// A stop waits a moment for a fetch that is about to be answered, and for a
	// long poll only while it drains anyway.
	parent, withTimeout := s.alive, context.WithTimeout
	if f.kind == longPoll {
		parent = s.polling
		if hook := s.worker.hooks.TimePoll; hook != nil {
			withTimeout = hook
		}
	}
	ctx, cancel := withTimeout(parent, request.Wait+fetchTimeout)
	defer cancel()
	if f.kind != longPoll {
		defer context.AfterFunc(s.fetching, func() {
			sleep(ctx, fetchGrace)
			cancel()
		})()
	}
	return s.worker.client.FetchAndLock(ctx, request)
}

// learn tells the lane what the answer shows, and returns how long it pauses.
func (f *fetch) learn(tasks []engine.ExternalTask, err error) time.Duration {
	l := f.lane
	l.answered, l.err = err == nil, err
	took := f.received.Sub(f.sent)
	if f.kind == longPoll {
		l.pollWait.learn(took, err)
	}
	if err != nil {
		return l.pause(maxErrorPause)
	}
	l.session.trouble.Store(nil)
	switch {
	case f.kind == longPoll:
	case f.kind == greeting || took < l.roundTrip/2: // as when the first request had to connect
		l.roundTrip = took
	default:
		l.roundTrip += (took - l.roundTrip) / 8
	}
	f.learnCollision(tasks)
	f.learnBacklog(tasks)
	switch {
	case len(tasks) == 0 && f.kind == longPoll && took < maxIdlePause:
		return l.pause(maxIdlePause)
	case len(tasks) > 0 || f.kind == longPoll:
		l.backoff.reset()
	}
	return 0
}

// learnBacklog takes a full batch to mean that its topics have more.
func (f *fetch) learnBacklog(tasks []engine.ExternalTask) {
	l := f.lane
	if len(tasks) >= f.limit {
		for i := range tasks {
			if sub := l.session.subscriptions[tasks[i].TopicName]; sub != nil && sub.lane == l {
				l.setBusy(sub, true)
			}
		}
		return
	}
	if f.kind == probe {
		l.nextProbe = f.received.Add(probeInterval)
	}
	for _, sub := range f.topics {
		if !sub.dueAt.After(f.sent) {
			l.setBusy(sub, false)
		}
	}
}

// pause keeps the lane from fetching. It returns how long, unless another
// fetch has begun the pause and will end it.
func (l *lane) pause(limit time.Duration) time.Duration {
	if l.paused {
		return 0
	}
	l.paused = true
	return l.backoff.next(limit)
}
