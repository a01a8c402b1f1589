// Citilinkru is the peer's worker in the benchmark: 32 handlers, and connections that it can reuse.
package main

import (
	"flag"
	"log"
	"net/http"
	"time"

	camunda "github.com/citilinkru/camunda-client-go/v3"
	"github.com/citilinkru/camunda-client-go/v3/processor"
)

// With its 32 running tasks, this batch lets it hold as many as ours may. A smaller one is slower.
const batch = 96

func main() {
	handlerTime := flag.Duration("handler", 0, "how long a handler takes")
	flag.Parse()
	client := camunda.NewClient(camunda.ClientOptions{EndpointUrl: flag.Arg(0)})
	client.SetCustomTransport(&http.Transport{MaxIdleConnsPerHost: 256})
	options := &processor.Options{LockDuration: time.Minute, MaxTasks: batch, MaxParallelTaskPerHandler: 32, LongPollingTimeout: 20 * time.Second}
	processor.NewProcessor(client, options, func(err error) { log.Print(err) }).
		AddHandler([]*camunda.QueryFetchAndLockTopic{{TopicName: "work"}}, func(task *processor.Context) error {
			time.Sleep(*handlerTime)
			return task.Complete(processor.QueryComplete{})
		})
	select {}
}
