// Taskrig checks Camunda 7 models, serves a fake engine to workers in any
// language, and starts a Go worker project. Run "taskrig help".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	_ "github.com/taskrig/taskrig/engine/fake/javascript" // serve runs the scripts in models
)

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "taskrig",
		Short: "A test rig for Camunda 7 external-task workers",
		Example: `  taskrig check models/        # find what would fail in production
  taskrig serve order.bpmn     # a Camunda for workers in any language
  taskrig init order.bpmn      # start a Go worker and its specs`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(checkCommand(), serveCommand(), initCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	refuseUnknownTopics(root)

	// Cobra has checked the flags and arguments by the time that it calls this.
	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(stderr, styleOf(stderr).red("taskrig:"), printable(err.Error()))
	}
	if !understood {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailure
}

// refuseUnknownTopics makes "help chek" and "completion fsh" errors. Cobra
// prints its help for them and succeeds, which a shell would then source.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			command.Args = func(*cobra.Command, []string) error { return errors.New("name a shell: bash, zsh, fish or powershell") }
			command.Run = func(*cobra.Command, []string) {} // cobra checks the arguments only of a command that runs
			command.Example = "  source <(taskrig completion bash)"
		}
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
