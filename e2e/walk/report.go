package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/survey"
)

// report is the flags that say how disagreements are shown.
type report struct {
	verbose, coverage bool
	only              string
	trials            int
	out               string
}

func reportFlags(cmd *cobra.Command) *report {
	r := &report{}
	flags := cmd.Flags()
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "show each disagreement's models and steps")
	flags.BoolVar(&r.coverage, "coverage", false, "show the steps by kind, and the elements that were not reached")
	flags.StringVar(&r.only, "only", "", "show only the kinds of disagreement that match this `pattern`")
	return r
}

func shrinkingReportFlags(cmd *cobra.Command) *report {
	r := reportFlags(cmd)
	cmd.Flags().IntVar(&r.trials, "trials", 150, "episodes to spend on shrinking each kind of disagreement")
	cmd.Flags().StringVar(&r.out, "out", filepath.Join(os.TempDir(), "taskrig-walk"), "the `directory` for reproducers")
	return r
}

func (r *report) chosen(tally *survey.Tally) ([]*survey.Finding, error) {
	pattern, err := regexp.Compile(r.only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	return slices.DeleteFunc(tally.Findings(), func(f *survey.Finding) bool { return !pattern.MatchString(f.Kind) }), nil
}

func (r *report) shrinkAndPrint(cmd *cobra.Command, walker *survey.Walker) error {
	findings, err := r.chosen(walker.Tally)
	for _, finding := range findings {
		if err == nil && cmd.Context().Err() == nil {
			err = walker.Shrink(finding, r.trials)
		}
		finding.File = filepath.Join(r.out, fmt.Sprintf("%08x%s", crc32.ChecksumIEEE([]byte(finding.Kind+finding.Transcript.Origin)), lockstep.Extension))
		err = errors.Join(err, save(finding.Transcript, finding.File))
	}
	return errors.Join(err, r.print(cmd, walker.Tally))
}

func (r *report) print(cmd *cobra.Command, tally *survey.Tally) error {
	findings, err := r.chosen(tally)
	for _, finding := range findings {
		finding.Print(cmd.OutOrStdout(), r.verbose)
	}
	tally.Print(cmd.OutOrStdout(), r.coverage)
	if err == nil && len(tally.Findings()) > 0 {
		err = errors.New("the engines disagree")
	}
	return err
}
