package steps

import (
	"encoding/json"
	"time"
)

// executeJob runs a job that is due, or waits for one that is not.
func (c *chooser) executeJob() *step {
	job := c.one(jobs, func(job object) bool { return isActive(job) && job["retries"] != json.Number("0") })
	if job == nil {
		return nil
	}
	if due := timeOf(job, "dueDate"); due.After(c.now) {
		if c.chance(65) || due.Year() > 2100 {
			return nil // let the instance do something else before its timers fire
		}
		return c.clockAt(due.Add(time.Millisecond))
	}
	return post("execute job", "/job/"+text(job, "id")+"/execute", nil)
}

func (c *chooser) handleJob() *step {
	job := c.anyOf(jobs)
	switch {
	case job == nil:
		return nil
	case c.chance(50):
		return post("execute job", "/job/"+text(job, "id")+"/execute", nil)
	default:
		return put("job retries", "/job/"+text(job, "id")+"/retries", object{"retries": pick(c, 0, 0, 1, 2, -1)})
	}
}
