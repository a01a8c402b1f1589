// Taskrig is our worker in the benchmark: 32 handlers and every other setting at its default.
package main

import (
	"context"
	"flag"
	"log"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

func main() {
	handlerTime := flag.Duration("handler", 0, "how long a handler takes")
	flag.Parse()
	w := worker.New(engine.NewClient(flag.Arg(0)), worker.Concurrency(32))
	w.Handle("work", func(context.Context, *worker.Task) error {
		time.Sleep(*handlerTime)
		return nil
	})
	log.Fatal(w.Run(context.Background()))
}
