package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/serve"
)

type serveFlags struct {
	serve.Config
	listen address
	stubs  string
}

func serveCommand() *cobra.Command {
	flags := serveFlags{listen: "127.0.0.1:8080"}
	command := &cobra.Command{
		Use:   "serve [MODEL|DIR...]",
		Short: "Serve a fake Camunda 7 engine, in memory",
		Long: `Serve Camunda 7's REST API under /engine-rest, for workers in any language,
and a live view of its instances under /taskrig/. Nothing is kept on disk.

The models are deployed at the start. A process in them that has no
historyTimeToLive, which Camunda would refuse, gets one, and a note says so.`,
		Example: `  taskrig serve order.bpmn
  taskrig serve models/ --listen 127.0.0.1:9090 --stubs stubs.json

  # Move the clock forward
  curl -X PUT localhost:8080/taskrig/clock -d '{"time":"2030-01-01T00:00:00Z"}'

  # Lose the answer to the next report on a topic
  curl localhost:8080/taskrig/faults -d '{"fault":"response-lost","target":"charge-card"}'

  # Stand in for a Java delegate or a DMN decision
  curl -X PUT localhost:8080/taskrig/stubs/RateRisk -d '{"result":"low"}'`,
		ValidArgsFunction: completeModels,
		RunE:              flags.run,
	}
	set := command.Flags()
	set.Var(&flags.listen, "listen", "the host and port to listen on; port 0 picks a free one")
	set.BoolVar(&flags.Manual, "manual", false, "stop the clock, and run no job by itself")
	set.StringVar(&flags.stubs, "stubs", "", "a JSON `file` of stubs for what needs a JVM, by name")
	set.StringSliceVar(&flags.Hosts, "allow-host", nil, "a public host `name` by which clients may address the server")
	_ = command.MarkFlagFilename("stubs", "json") // fails only for an unknown flag
	completeNothing(command, "listen", "allow-host")
	return command
}

func (f *serveFlags) run(command *cobra.Command, models []string) error {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal kills the process
	f.Log = log.New(printableWriter{command.ErrOrStderr()}, "", log.Ltime)
	server := serve.New(f.Config)
	defer server.Close()

	if f.stubs != "" {
		document, err := os.ReadFile(f.stubs)
		if err != nil {
			return err
		}
		if err := server.InstallStubs(document); err != nil {
			return fmt.Errorf("%s: %w", f.stubs, err)
		}
	}
	if len(models) > 0 {
		if err := deploy(ctx, server, models, command.ErrOrStderr()); err != nil {
			return err
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", string(f.listen))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	at := *listener.Addr().(*net.TCPAddr)
	if !at.IP.IsLoopback() {
		f.Log.Printf("%s can be reached from other machines, and asks for no password", f.listen)
	}
	if at.IP.IsUnspecified() { // which not every client can connect to
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintf(command.OutOrStdout(), "REST API:  http://%s/engine-rest\nLive view: http://%[1]s/taskrig/\n", &at)
	return server.Serve(ctx, listener)
}

func deploy(ctx context.Context, server *serve.Server, patterns []string, notes io.Writer) error {
	models, err := prepareModels(patterns, notes)
	if err != nil {
		return err
	}
	if err := server.Deploy(ctx, models); err != nil {
		return err
	}
	for _, model := range models {
		for _, process := range model.Model.Processes {
			fmt.Fprintln(notes, printable("deployed "+process.ID+" from "+model.Path))
		}
		if model.AddedTimeToLive {
			fmt.Fprintf(notes, "%s Camunda would refuse %s, which has no historyTimeToLive; here it has %d days\n",
				styleOf(notes).yellow("note:"), printable(model.Path), bpmnfile.DefaultTimeToLive)
		}
	}
	return nil
}

// An address is a host and a port.
type address string

func (a *address) String() string { return string(*a) }
func (a *address) Type() string   { return "address" }

func (a *address) Set(text string) error {
	_, port, splitErr := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); splitErr != nil || portErr != nil {
		return errors.New("write a host and a port up to 65535, as in 127.0.0.1:8080")
	}
	*a = address(text)
	return nil
}
