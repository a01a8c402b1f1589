package steps

import (
	"time"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
)

const dateLayout = "2006-01-02T15:04:05.000-0700"

// timeOf reads a date field. It is zero if the field is null.
func timeOf(o object, field string) time.Time {
	t, _ := time.Parse(dateLayout, text(o, field))
	return t.UTC()
}

// moveClock goes forward by some amount, or to within a millisecond of a due date or a lock's end.
func (c *chooser) moveClock() *step {
	const day = 24 * time.Hour
	to := c.now.Add(pick(c, time.Millisecond, 1500*time.Millisecond, time.Minute, 7*time.Minute, 3*time.Hour, 30*day))
	edge := pick(c, timeOf(pick(c, c.views[jobs]...), "dueDate"), timeOf(pick(c, c.views[externalTasks]...), "lockExpirationTime"))
	if edge = edge.Add(time.Duration(c.IntN(3)-1) * time.Millisecond); edge.After(c.now) && edge.Year() < 2100 && c.chance(80) {
		to = edge
	}
	return c.clockAt(to)
}

func (c *chooser) clockAt(to time.Time) *step {
	c.now = to
	return &step{Kind: "clock", Clock: to, Reach: lockstep.Nothing}
}

// someDate is a date at or near which things happened.
func (c *chooser) someDate() string {
	return pick(c, lockstep.Epoch, c.now, c.now, c.now.Add(time.Minute), c.now.Add(-time.Millisecond), c.now.Add(time.Hour)).Format(dateLayout)
}
