package fake_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/jarcoal/httpmock"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
)

func Example() {
	camunda := fake.New()
	defer camunda.Close()
	server := httptest.NewServer(camunda)
	defer server.Close()

	client := engine.NewClient(server.URL + "/engine-rest")
	fmt.Println(client.Version(context.Background()))
	// Output: 7.24.0 <nil>
}

func ExampleEngine_RoundTrip() {
	camunda := fake.New()
	defer camunda.Close()

	client := engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: camunda}))
	fmt.Println(client.Version(context.Background()))
	// Output: 7.24.0 <nil>
}

func ExampleEngine_RoundTrip_httpmock() {
	camunda := fake.New()
	defer camunda.Close()

	transport := httpmock.NewMockTransport()
	transport.RegisterResponder("POST", "=~/complete$", httpmock.NewStringResponder(503, "")) // one endpoint is down
	transport.RegisterNoResponder(camunda.RoundTrip)

	client := engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: transport}))
	fmt.Println(client.Version(context.Background()))
	// Output: 7.24.0 <nil>
}

func ExampleManual() {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	camunda := fake.New(fake.Manual(start))
	client, ctx := deployed(camunda), context.Background()
	must(client.Start(ctx, engine.Start{Key: "greeting"}))

	fetch := engine.Fetch{WorkerID: "w", MaxTasks: 1, Topics: []engine.Topic{{Name: "greet", LockDuration: time.Minute}}}
	fmt.Println(len(must(client.FetchAndLock(ctx, fetch))))
	fmt.Println(len(must(client.FetchAndLock(ctx, fetch))), "while it is locked")

	err := camunda.SetClock(start.Add(time.Minute))
	fmt.Println(len(must(client.FetchAndLock(ctx, fetch))), "once the lock has expired", err)
	// Output:
	// 1
	// 0 while it is locked
	// 1 once the lock has expired <nil>
}

func ExampleEngine_Stub() {
	camunda := fake.New()
	defer camunda.Close()
	camunda.Stub("Charge", func(call *fake.Call) error {
		var amount int
		if err := call.Variables()["amount"].Decode(&amount); err != nil {
			return err
		}
		if amount > 100 {
			return fake.BPMNError("declined", "over the limit")
		}
		call.Set("receipt", "R-1")
		return nil
	})

	client, ctx := deployed(camunda), context.Background()
	for _, amount := range []int{5, 500} {
		payment := must(client.Start(ctx, engine.Start{Key: "payment", Variables: engine.Vars{"amount": amount}}))
		fmt.Println(amount, must(client.UserTasks(ctx, engine.Filter{ProcessInstanceID: payment.ID}))[0].ActivityID)
	}
	// Output:
	// 5 Paid
	// 500 CallCustomer
}

func ExampleOnUnsupported() {
	camunda := fake.New(fake.OnUnsupported(func(err error) { fmt.Println(err) }))
	defer camunda.Close()
	_, _ = deployed(camunda).Start(context.Background(), engine.Start{Key: "payment"})
	// Output:
	// taskrig: "Charge" needs the Java class "org.example.Charge", which the fake cannot run. Stand in for it with Stub("Charge", func(call *fake.Call) error { return nil })
}

// deployed deploys the examples' models, and returns a client.
func deployed(camunda *fake.Engine) *engine.Client {
	client := engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: camunda}))
	model := engine.Resource{Name: "greeting.bpmn", Content: must(os.ReadFile("testdata/greeting.bpmn"))}
	must(client.Deploy(context.Background(), engine.Deployment{Resources: []engine.Resource{model}}))
	return client
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
