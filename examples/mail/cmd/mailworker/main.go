// Mailworker sends the mails of the process in mail.bpmn until it is stopped.
// SMTP_USER and SMTP_PASSWORD hold the mail server's credentials, if it needs any.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/smtp"
	"os"
	"os/signal"
	"syscall"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/examples/mail"
	"github.com/taskrig/taskrig/retrycycle"
	"github.com/taskrig/taskrig/worker"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var mailer mail.SMTP
	var cycle retrycycle.Cycle
	url := flag.String("engine", "http://localhost:8080/engine-rest", "the engine's REST API")
	flag.StringVar(&mailer.Server, "smtp", "localhost:25", "the mail server")
	flag.StringVar(&mailer.From, "from", "process@example.org", "the sender's address")
	flag.TextVar(&cycle, "retry", cycle, "the retry cycle of tasks whose model names none")
	flag.Parse()
	if user := os.Getenv("SMTP_USER"); user != "" {
		host, _, _ := net.SplitHostPort(mailer.Server)
		mailer.Auth = smtp.PlainAuth("", user, os.Getenv("SMTP_PASSWORD"), host)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	w := worker.New(engine.NewClient(*url), worker.Retries(cycle))
	w.Handle(mail.Topic, mail.Handler(mailer))
	return w.Run(ctx) // until ctx ends; then drains and returns nil
}
