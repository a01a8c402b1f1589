package steps

import (
	"encoding/json"
	"net/http"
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
	if job == nil {
		return nil
	}
	switch path := "/job/" + text(job, "id"); c.IntN(12) {
	case 0:
		return put("job priority", path+"/priority", object{"priority": pick(c, -1, 9)})
	case 1:
		return put("job due date", path+"/duedate", object{"duedate": c.someDate()})
	case 2:
		return request("delete job", http.MethodDelete, path, nil)
	case 3, 4, 5, 6:
		return put("job retries", path+"/retries", object{"retries": pick(c, 0, 0, 1, 2, -1)})
	default:
		return post("execute job", path+"/execute", nil)
	}
}
