package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/check"
	"github.com/taskrig/taskrig/retrycycle"
)

type checkFlags struct {
	check.Options
	format format
}

func checkCommand() *cobra.Command {
	flags := checkFlags{format: "text"}
	command := &cobra.Command{
		Use:   "check MODEL|DIR...",
		Short: "Show how each external task fails, and what would go wrong",
		Long: `Show each external task's topic, retry schedule, time to its incident and caught
errors. Then list, with a remedy for each, what Camunda would refuse, what would
not work as it reads, and what the fake needs a stub for.

The exit code is 1 if there are errors, and 0 for warnings alone.`,
		Example: `  taskrig check order.bpmn
  taskrig check src/main/resources --format json
  taskrig check models/ --default-cycle PT1M,PT10M,PT1H`,
		Args:              needsModels,
		ValidArgsFunction: completeModels,
		RunE:              flags.run,
	}
	set := command.Flags()
	set.Var(&flags.format, "format", "text or json")
	set.StringVar(&flags.RetryProperty, "retry-property", "RETRY_CONFIG", "the `name` of the extension property that holds a retry cycle")
	set.Var(cycleFlag{&flags.DefaultCycle}, "default-cycle", "the worker's cycle for tasks without that property")
	set.BoolVar(&flags.EngineTimeToLive, "engine-ttl", false, "the engine has a default historyTimeToLive, so models need none")
	// This fails only for an unknown flag.
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	completeNothing(command, "retry-property", "default-cycle")
	return command
}

// run checks the files that can be read, even if others cannot.
func (f *checkFlags) run(command *cobra.Command, patterns []string) error {
	files, unread := bpmnfile.Find(nil, patterns...)
	if len(files) == 0 {
		return unread
	}
	progress := newProgress(command.ErrOrStderr(), "Checking file")
	f.Progress = progress.update
	report := check.Files(files, f.Options)
	progress.clear()

	var err error
	if out := command.OutOrStdout(); f.format == "json" {
		err = report.WriteJSON(out)
	} else {
		err = report.WriteText(out, styleOf(out).coloured)
	}
	if err = errors.Join(unread, err); err == nil && report.Errors > 0 {
		return errReported
	}
	return err
}

type format string

var formats = []string{"text", "json"}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(text string) error {
	if !slices.Contains(formats, text) {
		return errors.New("the formats are text and json")
	}
	*f = format(text)
	return nil
}

type cycleFlag struct{ *retrycycle.Cycle }

func (cycleFlag) Type() string { return "cycle" }
