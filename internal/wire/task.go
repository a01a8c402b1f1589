package wire

import (
	"io"

	"github.com/go-json-experiment/json"

	"github.com/taskrig/taskrig/engine"
)

// A Task is what matters here of an external task that a fetch delivers.
type Task struct {
	ID           string `json:"id"`
	Topic        string `json:"topicName"`
	Element      string `json:"activityId"`
	ExecutionID  string `json:"executionId"`
	InstanceID   string `json:"processInstanceId"`
	DefinitionID string `json:"processDefinitionId"`
	Process      string `json:"processDefinitionKey"`
	WorkerID     string `json:"workerId"`
	LockedUntil  Date   `json:"lockExpirationTime"`
}

// A Date is zero where it cannot be read, as after the year 9999. Judging that is the worker's job.
type Date struct{ engine.Time }

func (d *Date) UnmarshalJSON(data []byte) error {
	_ = d.Time.UnmarshalJSON(data)
	return nil
}

// decoded is the body of an answer, with the tasks that [engine.Client.FetchAndLock] would find in it.
type decoded struct {
	io.ReadCloser
	tasks []engine.ExternalTask
}

func (d *decoded) FetchedTasks() []engine.ExternalTask { return d.tasks }

// readTasks decodes the whole of them for our own worker, which then need not.
func (a *Answer) readTasks(call *Call, content []byte) error {
	if call.Hook == nil {
		return json.Unmarshal(content, &a.Tasks, lenient)
	}
	body := &decoded{ReadCloser: a.Response.Body}
	err := json.Unmarshal(content, &body.tasks, lenient)
	a.Response.Body, a.Tasks = body, make([]Task, len(body.tasks))
	for i := range body.tasks {
		t := &body.tasks[i]
		a.Tasks[i] = Task{
			ID: t.ID, Topic: t.TopicName, Element: t.ActivityID, ExecutionID: t.ExecutionID, InstanceID: t.ProcessInstanceID,
			DefinitionID: t.ProcessDefinitionID, Process: t.ProcessDefinitionKey, WorkerID: t.WorkerID,
			LockedUntil: Date{t.LockExpirationTime},
		}
	}
	return err
}
