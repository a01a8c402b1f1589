package rest

import (
	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

type job = *core.Job

func jobRoutes() []route {
	return append(jobs.routes("/job", "GET", "POST"),
		view("GET /job/{id}", jobs.get(invalidRequest, "Job with id %s does not exist")),
		action("DELETE /job/{id}", deleteJob),
		action("POST /job/{id}/execute", executeJob),
		command("PUT /job/{id}/retries", setJobRetries),
		command("PUT /job/{id}/duedate", setJobDueDate),
		command("PUT /job/{id}/priority", setJobPriority),
	)
}

var jobs = table[job]{
	rows:       (*core.Engine).Jobs,
	ofInstance: (*core.Instance).Jobs,
	byID:       (*core.Engine).Job,
	age:        func(j job) core.ID { return j.ID },
	columns: columns[job]{
		{"id", func(j job) cell { return id(j.ID) }},
		{"jobDefinitionId", func(j job) cell { return id(j.DefinitionID) }},
		{"processInstanceId", func(j job) cell { return instanceID(j.Instance) }},
		{"processDefinitionId", func(j job) cell { return text(j.Definition.ID) }},
		{"processDefinitionKey", func(j job) cell { return text(j.Definition.Key) }},
		{"executionId", func(j job) cell { return executionID(j.Execution) }},
		{"exceptionMessage", func(j job) cell { return textOrNull(j.ExceptionMessage) }},
		{"failedActivityId", func(j job) cell { return activityID(j.FailedActivity) }},
		{"retries", func(j job) cell { return number(j.Retries) }},
		{"dueDate", func(j job) cell { return date(j.DueDate) }},
		{"suspended", func(j job) cell { return boolean(j.Suspended()) }},
		{"priority", func(j job) cell { return number(j.Priority) }},
		{"tenantId", func(j job) cell { return nonEmpty(j.Tenant) }},
		{"createTime", func(j job) cell { return date(j.CreateTime) }},
		{"batchId", null[job]},
	},
	hidden: columns[job]{
		{"activityId", func(j job) cell { return activityID(j.Activity) }},
		{"timer", func(j job) cell { return boolean(j.Timer) }},
		{"retrying", func(j job) cell { return boolean(j.Retries > 0 && j.ExceptionMessage != nil) }},
		{"runsFrom", func(j job) cell {
			return cell{kind: dateCell, number: int64(j.DueDate)}.onlyIf(j.Retries > 0 && !j.Suspended())
		}},
		{"lockOwner", null[job]},
	},
	filters: filters{
		"jobId":                      is("id"),
		"jobIds":                     among("id"),
		"jobDefinitionId":            is("jobDefinitionId"),
		"activityId":                 is("activityId"),
		"failedActivityId":           is("failedActivityId"),
		"executionId":                is("executionId"),
		"processInstanceId":          is("processInstanceId"),
		"processInstanceIds":         among("processInstanceId"),
		"processDefinitionId":        is("processDefinitionId"),
		"processDefinitionKey":       is("processDefinitionKey"),
		"exceptionMessage":           is("exceptionMessage"),
		"withException":              whenSet("exceptionMessage"),
		"withRetriesLeft":            whenTrue("retries"),
		"noRetriesLeft":              whenFalse("retries"),
		"timers":                     whenTrue("timer"),
		"messages":                   whenFalse("timer"),
		"acquired":                   whenSet("lockOwner"),
		"active":                     whenFalse("suspended").unless("suspended"),
		"suspended":                  whenTrue("suspended"),
		"dueDates":                   between("dueDate", "due date", below),
		"createTimes":                between("createTime", "create time", atMost),
		"priorityHigherThanOrEquals": comparing(longArgument, "priority", atLeast),
		"priorityLowerThanOrEquals":  comparing(longArgument, "priority", atMost),
		"tenantIdIn":                 tenantIn("includeJobsWithoutTenantId"),
		"withoutTenantId":            whenNull("tenantId"),
		"includeJobsWithoutTenantId": modifier,
		"executable": when("runsFrom", func(from, now cell) bool {
			return !from.isNull() && (core.Time(from.number) == core.NoTime || atMost(from, now))
		}),
	},
	conflicts: append([]conflict{
		{"timers", "messages", invalid(badRequest, "Parameter timers cannot be used together with parameter messages.")},
		{"processInstanceId", "processInstanceIds", errInvalidSQL},
	}, conflictsAmong([]string{"jobId", "jobIds", "jobDefinitionId", "activityId", "processInstanceIds"}, func(int) error { return errInvalidSQL })...),
	sortKeys: sortKeys(map[string]string{"jobId": "id", "jobRetries": "retries", "jobDueDate": "dueDate", "jobPriority": "priority"},
		"executionId", "processInstanceId", "processDefinitionId", "processDefinitionKey", "tenantId"),
}

// between takes the conditions gt and lt on a date, of which the last of each counts.
func between(column, subject string, lt func(c, arg cell) bool) filter {
	return filter{takes: conditionsArgument, column: column, test: func(arg argument, _ core.Time) (func(cell) bool, error) {
		bounds := map[string]cell{}
		for _, condition := range arg.conditions {
			t, ok := condition.date()
			if !ok {
				return nil, invalid(badRequest, `Invalid %s format: Cannot convert value "%s" to java type java.util.Date`, subject, javaText(condition.value))
			}
			if condition.operator != "gt" && condition.operator != "lt" {
				return nil, invalid(badRequest, "Invalid %s comparator specified: %s", subject, condition.operator)
			}
			bounds[condition.operator] = date(core.TimeOf(t))
		}
		lower, upper := bounds["gt"], bounds["lt"]
		return func(c cell) bool { return above(c, lower) && (upper.isNull() || lt(c, upper)) }, nil
	}}
}

func executeJob(c *Call) error {
	err := c.engine.ExecuteJob(c.now, c.path.id())
	if e, ok := fromEngine(err); e != nil && !ok {
		return &failure{status: serverError, exception: restException, message: e.Message, cause: e}
	}
	return restated(err, notFound, invalidRequest)
}

func deleteJob(c *Call) error {
	err := c.engine.DeleteJob(c.now, c.path.id())
	if e, ok := fromEngine(err); ok && e.Type == core.NullValue {
		return restated(err, notFound, invalidRequest)
	}
	return restated(err, serverError, restException)
}

func timeOrNull(node jackson.Node) core.Time {
	if t, ok := node.Time(); ok {
		return core.TimeOf(t)
	}
	return core.NoTime
}

func setJobRetries(c *Call) error {
	retries, ok := c.body.Get("retries").Int(32)
	dueDate := c.body.Get("dueDate")
	due := timeOrNull(dueDate)
	if err := c.badInput(); err != nil {
		return err
	}
	if !ok {
		return nullGetter("java.lang.Integer.intValue()", "runtime.RetriesDto.getRetries()")
	}
	err := c.engine.SetJobRetries(c.now, c.path.id(), int(retries))
	if err == nil && dueDate.Exists() {
		err = c.engine.SetJobDueDate(c.now, c.path.id(), due)
	}
	return restated(err, serverError, invalidRequest)
}

func setJobDueDate(c *Call) error {
	due, cascade := timeOrNull(c.body.Get("duedate")), c.flag("cascade")
	if err := c.badInput(); err != nil {
		return err
	}
	if cascade {
		return c.unsupportedParameter("cascade")
	}
	return restated(c.engine.SetJobDueDate(c.now, c.path.id(), due), serverError, invalidRequest)
}

func setJobPriority(c *Call) error {
	priority, ok := c.body.Get("priority").Int(64)
	if err := c.badInput(); err != nil {
		return err
	}
	if !ok {
		return thrown(badRequest, restException, "Priority for job '%s' cannot be null.", c.path.id())
	}
	err := c.engine.SetJobPriority(c.now, c.path.id(), priority)
	if e, ok := fromEngine(err); ok && e.Type == core.NotFound {
		return restated(err, notFound, invalidRequest)
	}
	return restated(err, serverError, restException)
}
