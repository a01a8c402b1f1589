package clients

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	camunda "github.com/citilinkru/camunda-client-go/v3"
	"github.com/citilinkru/camunda-client-go/v3/processor"
)

// startGoWorker runs a worker on citilinkru's client until the test ends.
func startGoWorker(t *testing.T, client *camunda.Client) {
	options := &processor.Options{WorkerId: "go", LockDuration: time.Minute, MaxTasks: 10, LongPollingTimeout: time.Second}
	worker := processor.NewProcessor(client, options, func(err error) { t.Error(err) })
	worker.AddHandler([]*camunda.QueryFetchAndLockTopic{{TopicName: "go"}}, greet)
	t.Cleanup(worker.Shutdown)
}

func greet(ctx *processor.Context) error {
	task := ctx.Task
	name := task.Variables["name"].Value
	switch {
	case task.BusinessKey == "unknown":
		return ctx.HandleBPMNError(processor.QueryHandleBPMNError{ErrorCode: new("unknown-name"), ErrorMessage: new(fmt.Sprint("no ", name))})
	case task.BusinessKey == "broken":
		return ctx.HandleFailure(processor.QueryHandleFailure{ErrorMessage: new("it broke"), ErrorDetails: new("at length")})
	case task.BusinessKey == "flaky" && task.Retries == nil:
		return ctx.HandleFailure(processor.QueryHandleFailure{ErrorMessage: new("it broke"), Retries: new(1)})
	}
	var order struct{ Items []string }
	if err := json.Unmarshal([]byte(task.Variables["order"].Value.(string)), &order); err != nil {
		return err
	}
	if err := ctx.ExtendLock(60_000); err != nil {
		return err
	}
	return ctx.Complete(processor.QueryComplete{Variables: &map[string]camunda.Variable{
		"greeting": {Type: "String", Value: fmt.Sprint("Grüß Gott, ", name)}, // this client cannot read extension properties
		"total":    {Type: "Integer", Value: len(order.Items) + int(task.Variables["count"].Value.(float64))},
	}})
}
