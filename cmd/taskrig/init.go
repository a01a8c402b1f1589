package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/taskrig/taskrig/internal/scaffold"
)

func initCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use:   "init MODEL|DIR...",
		Short: "Write the start of a Go worker and its specs",
		Long: `Write a Go worker for the models: a handler for each topic, a main, constants
for ids and error codes, and a Ginkgo suite with a happy path and a sweep for
each process. The happy paths are found by running the models on the fake.

Nothing is overwritten: the directory must hold no Go file yet.`,
		Example: `  taskrig init order.bpmn
  taskrig init models/ --dir cmd/worker`,
		Args:              needsModels,
		ValidArgsFunction: completeModels,
		RunE: func(command *cobra.Command, patterns []string) error {
			models, err := prepareModels(patterns, command.ErrOrStderr())
			if err != nil {
				return err
			}
			progress := newProgress(command.ErrOrStderr(), "Finding a way through process")
			written, err := scaffold.Write(command.Context(), dir, models, progress.update)
			progress.clear()
			if err == nil {
				printStart(command.OutOrStdout(), dir, written)
			}
			return err
		},
	}
	command.Flags().StringVar(&dir, "dir", ".", "the `directory` to write to")
	_ = command.MarkFlagDirname("dir") // fails only for an unknown flag
	return command
}

func printStart(w io.Writer, dir string, written scaffold.Result) {
	style := styleOf(w)
	for _, file := range written.Files {
		fmt.Fprintln(w, "wrote", printable(file))
	}
	for _, note := range written.Notes {
		fmt.Fprintln(w, style.yellow("to do:"), printable(note))
	}
	fmt.Fprintln(w, style.bold("\nNext:"))
	if dir != "." {
		fmt.Fprintln(w, "  cd", shellWord(dir))
	}
	if !written.InModule {
		fmt.Fprintln(w, "  go mod init example.com/worker")
	}
	if !written.HasTaskrig {
		fmt.Fprintln(w, "  go mod edit -require", scaffold.Module+"@v0.0.0", "-replace", shellWord(scaffold.Module+"="+checkout()))
	}
	fmt.Fprint(w, "  go mod tidy\n  go test\n")
}

// checkout returns the source that this command was built from. The module is
// not published, so a project has to be pointed at it.
func checkout() string {
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(file), "..", "..")
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil || !filepath.IsAbs(root) {
		return "/path/to/your/clone/of/taskrig"
	}
	return root
}

var plainWord = regexp.MustCompile(`^[\w./=@:+-]+$`)

func shellWord(text string) string {
	switch {
	case plainWord.MatchString(text):
		return text
	case runtime.GOOS == "windows":
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(printable(text), "'", `'\''`) + "'"
}
