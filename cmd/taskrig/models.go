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

// prepareModels reads the models to run. Among others, one that is only a
// drawing is left out with a note; on its own it is an error.
func prepareModels(patterns []string, notes io.Writer) ([]bpmnfile.Prepared, error) {
	files, err := bpmnfile.Find(nil, patterns...)
	var models []bpmnfile.Prepared
	var drawings []error
	for _, file := range files {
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
