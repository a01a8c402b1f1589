// This command runs the external-task worker until it is interrupted.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

func main() {
	url := flag.String("engine", "", "the base URL of Camunda's REST API")
	flag.Parse()
	if *url == "" { // no default: a handler completes real tasks, whether or not it is finished
		log.Fatal("name the engine, as in -engine http://localhost:8080/engine-rest")
	}
	if err := run(*url); err != nil {
		log.Fatal(err)
	}
}

func run(url string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	w := worker.New(engine.NewClient(url))
	register(w)
	return w.Run(ctx)
}
