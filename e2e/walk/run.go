package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/modelgen"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
	"github.com/taskrig/taskrig/e2e/walk/internal/steps"
	"github.com/taskrig/taskrig/e2e/walk/internal/survey"
)

// series is the flags that say which episodes to play.
type series struct {
	survey.Plan
	seed  uint64
	steps int
	calm  bool
}

func seriesFlags(cmd *cobra.Command) *series {
	s := &series{}
	flags := cmd.Flags()
	flags.Uint64Var(&s.seed, "seed", 1, "seed of the first episode; each next one takes the next number")
	flags.IntVar(&s.steps, "steps", 5000, "begin no episode after this many steps")
	flags.IntVar(&s.Length, "length", 60, "steps in an episode")
	flags.StringSliceVar(&s.Features, "features", modelgen.Features, "what generated models may use")
	flags.BoolVar(&s.calm, "calm", false, "only move instances on: no queries, interventions or wrong requests")
	return s
}

func (s *series) open(paths []string) (err error) {
	for _, feature := range s.Features {
		if !slices.Contains(modelgen.Features, feature) {
			return fmt.Errorf("unknown feature %q: choose from %s", feature, strings.Join(modelgen.Features, ","))
		}
	}
	if s.calm {
		s.Mix = &steps.Mix{}
	}
	if len(paths) > 0 {
		s.Library, err = models.Open(paths...)
	}
	return err
}

// each plays episodes until the tally has enough steps, or the user interrupts.
func (s *series) each(cmd *cobra.Command, tally *survey.Tally, play func(seed uint64) error) error {
	reported := time.Now()
	for seed := s.seed; tally.Steps < s.steps && tally.Episodes < s.steps && cmd.Context().Err() == nil; seed++ {
		if err := play(seed); err != nil {
			return fmt.Errorf("seed %d: %w", seed, err)
		}
		if time.Since(reported) > 30*time.Second {
			reported = time.Now()
			cmd.PrintErrf("seed %d: %d steps, %d kinds of disagreement\n", seed, tally.Steps, len(tally.Findings()))
		}
	}
	return nil
}

func episodeFile(dir string, seed uint64) string {
	return filepath.Join(dir, fmt.Sprintf("%04d%s", seed, lockstep.Extension))
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "run [MODEL|DIR...]", Short: "Walk the fake and a real engine in lockstep, on the given models or on generated ones"}
	url, series, report := engineFlag(cmd), seriesFlags(cmd), shrinkingReportFlags(cmd)
	keep := cmd.Flags().String("keep", "", "save every episode's transcript in this `directory`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := series.open(paths); err != nil {
			return err
		}
		return withRealEngine(cmd.Context(), *url, func(engine *lockstep.Engine) error {
			walker := &survey.Walker{Real: engine, NewFake: survey.Fake, Tally: survey.NewTally()}
			walkErr := series.each(cmd, walker.Tally, func(seed uint64) error {
				result, err := walker.Walk(series.Episode(seed))
				if err != nil || *keep == "" {
					return err
				}
				return save(result.Transcript, episodeFile(*keep, seed))
			})
			if walkErr != nil {
				report.trials = 0
			}
			return errors.Join(walkErr, report.shrinkAndPrint(cmd, walker))
		})
	}
	return cmd
}

func recordCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "record --out DIR [MODEL|DIR...]", Short: "Save transcripts of a real engine alone"}
	url, series := engineFlag(cmd), seriesFlags(cmd)
	out := cmd.Flags().String("out", "e2e/walk/testdata", "the `directory` for the transcripts")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := series.open(paths); err != nil {
			return err
		}
		return withRealEngine(cmd.Context(), *url, func(engine *lockstep.Engine) error {
			tally := survey.NewTally()
			defer tally.Print(cmd.OutOrStdout(), false)
			return series.each(cmd, tally, func(seed uint64) error {
				e := series.Episode(seed)
				transcript, err := lockstep.Record(engine, e.Origin, e.Models, e.Script)
				if err != nil {
					return err
				}
				tally.Add(&lockstep.Result{Transcript: transcript, Compared: len(transcript.Frames)}, "")
				return save(transcript, episodeFile(*out, seed))
			})
		})
	}
	return cmd
}

func save(t *lockstep.Transcript, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return t.Save(path)
}
