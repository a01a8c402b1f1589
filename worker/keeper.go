package worker

import (
	"time"

	"github.com/taskrig/taskrig/internal/goroutine"
)

// No goroutine watches a delivery while it waits for a slot or runs its handler.
// Its alarm starts one when something falls due, which is seldom. Whoever stops
// the alarm before that has the delivery.

// stackLead is how long before its timeout a handler's stack is taken. At the
// timeout itself, one that heeds its context would be gone.
const stackLead = 100 * time.Millisecond

func (d *delivery) wake() {
	if d.calling.Load() {
		d.keep()
	} else {
		d.deliver()
	}
}

// rouse wakes the delivery ahead of its alarm, unless it is awake.
func (d *delivery) rouse() {
	if d.alarm.Stop() {
		d.session.crew.start(d.wake)
	}
}

// watchCall sets the alarm for when the call first needs a keeper.
func (d *delivery) watchCall() {
	due := earliest(d.lock.renewAt, d.stackTime())
	d.calling.Store(true) // which publishes d to a keeper
	d.alarm.Reset(until(due))
	if d.session.stopping() { // the drain may have passed it by
		d.rouse()
	}
}

func (d *delivery) stackTime() time.Time {
	return d.call.deadline.Add(-min(stackLead, d.topic.timeout/10))
}

// keep holds the lock until the call returns or is given up, and concludes the delivery.
func (d *delivery) keep() {
	s, c := d.session, &d.call
	if !d.await(d.stackTime()) && s.alive.Err() == nil {
		c.stack = c.label.stacks()
		if !d.await(c.deadline) && s.awaiting.Err() == nil {
			<-c.ctx.Done() // due this instant; let it end with the timeout as its cause
		}
	}
	o := d.callOutcome(!d.abandon())
	c.cancel(nil)
	d.conclude(o)
}

// await keeps the lock, and reports whether the call returned before the deadline.
func (d *delivery) await(deadline time.Time) bool {
	c := &d.call
	for d.session.awaiting.Err() == nil && !goroutine.IsClosed(c.done) && time.Now().Before(deadline) {
		d.keepLock(c.done, d.session.awaiting.Done(), deadline)
		if d.lock.lost != nil && !goroutine.IsClosed(c.done) {
			c.cancel(d.lock.lost)
		}
	}
	return goroutine.IsClosed(c.done)
}
