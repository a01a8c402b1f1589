package worker

import (
	"slices"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// This file moves deliveries through their stages and keeps the counts that
// lanes decide by. Unless a function locks the session's mutex, it is held.

type stage uint8

const (
	received  stage = iota
	waiting         // for a slot
	running         // in a slot
	reporting       // after a run
	setAside        // it no longer counts against its lane
)

// receive takes a fetched task in hand.
func (s *session) receive(task *engine.ExternalTask, f *fetch) {
	sub := s.subscriptions[task.TopicName]
	if sub == nil { // no engine does this
		return
	}
	lockedAt, roundTrip := f.sent, sub.lane.roundTrip
	if !task.LockExpirationTime.IsZero() {
		lockedAt = s.clock.locate(task.LockExpirationTime.Add(-sub.LockDuration), f.sent, f.received)
	}
	if f.kind != longPoll { // all its time was delay, which the lock may have spent too
		lockedAt, roundTrip = f.sent, f.received.Sub(f.sent)
	}
	d := newDelivery(sub, task, lockedAt, roundTrip)
	if earlier := s.inHand[task.ID]; earlier != nil {
		earlier.again = d
		return
	}
	l := sub.lane
	d.ahead = f.ahead
	d.surplus = l.held >= holdFactor*l.slots || (!f.ahead && l.running+len(l.queue) >= l.slots)
	s.admit(d)
}

func (s *session) admit(d *delivery) {
	s.inHand[d.task.ID] = d
	d.lane.held++
	d.ownRetry = s.forgetRetry(d.task.ID)
	d.hung = s.abandoned[d.task.ID]
	s.underWay.Add(1)
	d.alarm = time.AfterFunc(until(d.lock.renewAt), d.wake)
	if !d.surplus && d.hung == nil && !d.overBudget() {
		d.enqueue()
	}
	if d.stage != waiting || s.stopping() {
		d.rouse()
	}
}

func (d *delivery) enqueue() {
	d.stage = waiting
	d.topic.load++
	if d.suspect() {
		d.session.suspects = append(d.session.suspects, d)
		d.session.startSuspect()
	} else {
		d.lane.queue = append(d.lane.queue, d)
	}
}

// startSuspect runs a task that was in hand when a process died, once nothing
// else is running or reporting. If it kills this process too, no other is blamed.
func (s *session) startSuspect() {
	if s.active == 0 && !s.stopping() {
		s.suspects[0].start()
	}
}

func (d *delivery) start() {
	d.stage = running
	d.lane.running++
	d.session.active++
	close(d.slot)
	d.rouse()
}

// leaveSlot ends the waiting or the run, and lets the next task have its turn.
func (d *delivery) leaveSlot() {
	d.session.mu.Lock()
	defer d.session.mu.Unlock()
	switch d.stage {
	case waiting:
		d.stage = received
		d.lane.queue = without(d.lane.queue, d)
	case running:
		d.stage = reporting
		d.lane.running--
		d.setPacing(d.ahead && d.lane.near())
		if !d.began.IsZero() {
			d.topic.measure(time.Since(d.began))
		}
	default:
		return
	}
	d.topic.load--
	d.lane.advance()
}

// stepAside frees what a delivery holds while its instance is suspended.
func (d *delivery) stepAside() {
	d.session.mu.Lock()
	defer d.session.mu.Unlock()
	d.vacate()
	d.session.advance(d)
}

// finish ends a delivery, and admits the task anew if it was fetched again
// meanwhile and is still to be done.
func (d *delivery) finish(o outcome) {
	s := d.session
	s.mu.Lock()
	defer s.mu.Unlock()
	d.vacate()
	delete(s.inHand, d.task.ID)
	if o.kind == Retried {
		s.watchRetry(d, o.due)
	}
	if again := d.again; again != nil && (o.kind == Lost || o.kind == Released || (o.kind == Retried && o.shownBy(again.task))) {
		s.admit(again)
	}
	if s.draining && len(s.inHand) == 0 {
		time.AfterFunc(pollGrace, s.endPolls)
	}
	s.advance(d)
}

// forgetAgain drops a further fetch of the task, whose lock is void by now.
func (d *delivery) forgetAgain() {
	d.session.mu.Lock()
	defer d.session.mu.Unlock()
	d.again = nil
}

func (d *delivery) vacate() {
	if d.stage == setAside {
		return
	}
	if d.stage == reporting {
		d.session.active--
	}
	d.stage = setAside
	d.setPacing(false)
	d.lane.held--
	d.session.suspects = without(d.session.suspects, d)
}

// advance starts what d has made room for.
func (s *session) advance(d *delivery) {
	switch {
	case len(s.suspects) > 0:
		s.startSuspect()
	case d.suspect():
		for _, l := range s.lanes {
			l.advance()
		}
	default:
		d.lane.advance()
	}
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}
