package rest

import (
	"fmt"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// retriesOfMany reads a request to set the retries of several tasks.
func retriesOfMany(c *Call) (ids []string, retries int, err error) {
	if ids, err = selectedTasks(c); err != nil {
		return nil, 0, err
	}
	if retries, err = c.taskRetries(); err == nil && len(ids) == 0 {
		err = invalid(badRequest, "externalTaskIds is empty")
	}
	slices.Sort(ids)
	return slices.Compact(ids), retries, err
}

// missingFirst puts an id that find does not know in front, so that its refusal comes before any change.
func missingFirst[T any](ids []string, find func(core.ID) *T) []string {
	if i := slices.IndexFunc(ids, func(id string) bool { return find(core.ParseID(id)) == nil }); i >= 0 {
		ids[0], ids[i] = ids[i], ids[0]
	}
	return ids
}

func setRetriesOfMany(c *Call) error {
	ids, retries, err := retriesOfMany(c)
	if err != nil {
		return err
	}
	for _, id := range missingFirst(ids, c.engine.ExternalTask) {
		err := c.engine.SetRetries(c.now, id, retries)
		if e, ok := fromEngine(err); ok && e.Type == core.NotFound {
			return restated(err, notFound, invalidRequest)
		} else if err != nil {
			return restated(err, badRequest, invalidRequest)
		}
	}
	return nil
}

// setRetriesInBatch does at once what Camunda leaves to the jobs of a batch. The batch itself is not kept.
func setRetriesInBatch(c *Call) error {
	ids, retries, err := retriesOfMany(c)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(ids, func(id string) bool { return c.engine.ExternalTask(core.ParseID(id)) == nil }) || retries < 0 {
		return unsupported("a batch whose jobs would fail, for a task that does not exist or for negative retries")
	}
	for _, id := range ids {
		if err := c.engine.SetRetries(c.now, id, retries); err != nil {
			return err
		}
	}
	batch := core.ID(c.now) * 4 // far above the engine's own ids
	body := fmt.Appendf(c.Body, `{"id":"%s","type":"set-external-task-retries","totalJobs":%d,"jobsCreated":0,"batchJobsPerSeed":100,`+
		`"invocationsPerBatchJob":1,"seedJobDefinitionId":"%s","monitorJobDefinitionId":"%s","batchJobDefinitionId":"%s",`+
		`"suspended":false,"tenantId":null,"createUserId":null,"executionStartTime":null,"startTime":`, batch, len(ids), batch+1, batch+2, batch+3)
	return c.answerJSON(append(date(c.now).appendTo(body), '}'))
}

// selectedTasks returns the ids of the tasks that a body names in any of its five ways.
func selectedTasks(c *Call) ([]string, error) {
	ids := c.body.Get("externalTaskIds").Texts()
	tasks, err := externalTasks.selectedBy(c, c.body.Get("externalTaskQuery"))
	if err != nil {
		return nil, err
	}
	instanceIDs, err := selectedInstances(c)
	for _, instanceID := range instanceIDs {
		if instance := c.engine.Instance(core.ParseID(instanceID)); instance != nil {
			tasks = append(tasks, instance.ExternalTasks()...)
		}
	}
	for _, task := range tasks {
		ids = append(ids, task.ID.String())
	}
	return ids, err
}
