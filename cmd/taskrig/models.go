package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/taskrig/taskrig/internal/bpmnfile"
)

func needsModels(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name at least one model, or a directory of models")
	}
	return nil
}

func completeModels(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return []cobra.Completion{"bpmn", "xml"}, cobra.ShellCompDirectiveFilterFileExt
}

// completeNothing keeps a shell from offering file names for the flags.
func completeNothing(command *cobra.Command, flags ...string) {
	for _, flag := range flags {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.NoFileCompletions) // fails only for an unknown flag
	}
}

// prepareModels reads the models to run. Among others, one that is only a
// drawing is left out with a note; on its own it is an error. An exact copy,
// such as a build puts in target/classes, is left out too.
func prepareModels(patterns []string, notes io.Writer) ([]bpmnfile.Prepared, error) {
	files, err := bpmnfile.Find(nil, patterns...)
	var models []bpmnfile.Prepared
	var drawings []error
	originals := map[string]string{} // paths, by content
	for _, file := range files {
		if original, copied := originals[string(file.Data)]; copied {
			fmt.Fprintln(notes, printable("left out: "+file.Path+" is a copy of "+original))
			continue
		}
		originals[string(file.Data)] = file.Path
		model, problem := bpmnfile.Prepare(file)
		switch unusable, ok := errors.AsType[*bpmnfile.UnusableError](problem); {
		case ok && unusable.NotExecutable:
			drawings = append(drawings, problem)
		case problem != nil:
			err = errors.Join(err, problem)
		default:
			models = append(models, model)
		}
	}
	if err != nil || len(models) == 0 {
		return nil, errors.Join(err, errors.Join(drawings...))
	}
	for _, drawing := range drawings {
		fmt.Fprintln(notes, "left out:", printable(drawing.Error()))
	}
	return models, nil
}
