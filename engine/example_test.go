package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
)

const orderModel = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:camunda="http://camunda.org/schema/1.0/bpmn" targetNamespace="https://example.org">
  <process id="order" isExecutable="true" camunda:historyTimeToLive="1">
    <startEvent id="Start"/>
    <serviceTask id="Bill" camunda:type="external" camunda:topic="bill"/>
    <sequenceFlow id="StartToBill" sourceRef="Start" targetRef="Bill"/>
  </process>
</definitions>`

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// One instance from its deployment to its end, on the bare client. Package
// worker does the fetching and reporting for you.
func Example() {
	camunda := fake.New()
	defer camunda.Close()
	ctx := context.Background()
	client := engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: camunda}))

	_, err := client.Deploy(ctx, engine.Deployment{Resources: []engine.Resource{{Name: "order.bpmn", Content: []byte(orderModel)}}})
	check(err)
	instance, err := client.Start(ctx, engine.Start{Key: "order", Variables: engine.Vars{"items": 3}})
	check(err)

	tasks, err := client.FetchAndLock(ctx, engine.Fetch{
		WorkerID: "biller", MaxTasks: 1, Topics: []engine.Topic{{Name: "bill", LockDuration: time.Minute}},
	})
	check(err)
	for _, task := range tasks {
		var items int
		check(task.Variables["items"].Decode(&items))
		fmt.Println(task.ActivityID, "for", items, "items")
		check(client.Complete(ctx, task.ID, engine.Completion{WorkerID: "biller", Variables: engine.Vars{"total": 5 * items}}))
	}

	record, err := client.HistoricInstance(ctx, instance.ID)
	check(err)
	fmt.Println(record.State)
	// Output:
	// Bill for 3 items
	// COMPLETED
}

func ExampleNewClient() {
	client := engine.NewClient("https://camunda.example.org/engine-rest", engine.BasicAuth("demo", "secret"))
	fmt.Println(client, client.Err())
	// Output: https://camunda.example.org/engine-rest <nil>
}

func ExampleError() {
	camunda := fake.New()
	defer camunda.Close()
	client := engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: camunda}))

	err := client.Complete(context.Background(), "42", engine.Completion{WorkerID: "biller"})
	fmt.Println(errors.Is(err, engine.ErrNotFound))
	if failed, ok := errors.AsType[*engine.Error](err); ok {
		fmt.Println(failed.Status, failed.Message)
	}
	// Output:
	// true
	// 404 External task with id 42 does not exist
}

func ExampleValueOf() {
	for _, v := range []any{7, int64(7), time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC), []int{1, 2}, engine.JSON([]int{1, 2})} {
		value, err := engine.ValueOf(v)
		check(err)
		fmt.Println(value.Type, string(value.Raw))
	}
	// Output:
	// Integer 7
	// Long 7
	// Date "2030-01-31T09:00:00.000+0000"
	// Object "[1,2]"
	// Json "[1,2]"
}

func ExampleValue_Decode() {
	value := engine.Value{Type: engine.TypeJSON, Raw: []byte(`"{\"id\":9007199254740993}"`)}
	var order struct{ ID int64 }
	check(value.Decode(&order))
	fmt.Println(order.ID)
	fmt.Println(value.Decode(new(bool)))
	// Output:
	// 9007199254740993
	// cannot decode this Json into *bool
}
