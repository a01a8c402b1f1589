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

func main() {
	handlerTime := flag.Duration("handler", 0, "how long a handler takes")
	batch := flag.Int("batch", 32, "the most tasks in one fetch")
	flag.Parse()
	client := camunda.NewClient(camunda.ClientOptions{EndpointUrl: flag.Arg(0)})
	client.SetCustomTransport(&http.Transport{MaxIdleConnsPerHost: 256})
	options := &processor.Options{LockDuration: time.Minute, MaxTasks: *batch, MaxParallelTaskPerHandler: 32, LongPollingTimeout: 20 * time.Second}
	processor.NewProcessor(client, options, func(err error) { log.Print(err) }).
		AddHandler([]*camunda.QueryFetchAndLockTopic{{TopicName: "work"}}, func(task *processor.Context) error {
			time.Sleep(*handlerTime)
			return task.Complete(processor.QueryComplete{})
		})
	select {}
}
