package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/survey"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay TRANSCRIPT|DIR...", Short: "Hold the fake to recorded transcripts", Args: cobra.MinimumNArgs(1)}
	report := reportFlags(cmd)
	url := cmd.Flags().String("on", "", "hold the real engine at this `URL` to them instead, to see where it differs from itself")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		replay := func(subject func() (*lockstep.Engine, error)) error {
			tally, err := survey.Replay(paths, subject)
			if err != nil {
				return err
			}
			return report.print(cmd, tally)
		}
		if *url == "" {
			return replay(newFake)
		}
		return withRealEngine(cmd.Context(), *url, func(engine *lockstep.Engine) error {
			return replay(func() (*lockstep.Engine, error) { return engine, engine.Reset() })
		})
	}
	return cmd
}

func newFake() (*lockstep.Engine, error) { return survey.Fake(), nil }

func shrinkCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "shrink TRANSCRIPT|DIR...", Short: "Replay transcripts, and shrink one example of each kind of disagreement", Args: cobra.MinimumNArgs(1)}
	url, report := engineFlag(cmd), shrinkingReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		tally, err := survey.Replay(paths, newFake)
		if err != nil {
			return err
		}
		return withRealEngine(cmd.Context(), *url, func(engine *lockstep.Engine) error {
			return report.shrinkAndPrint(cmd, &survey.Walker{Real: engine, NewFake: survey.Fake, Tally: tally})
		})
	}
	return cmd
}

func refreshCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "refresh TRANSCRIPT|DIR...", Short: "Record transcripts again, with the same models and steps", Args: cobra.MinimumNArgs(1)}
	url := engineFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return withRealEngine(cmd.Context(), *url, func(engine *lockstep.Engine) error {
			walker := &survey.Walker{Real: engine, NewFake: survey.Fake, Tally: survey.NewTally()}
			err := survey.EachTranscript(paths, func(path string, old *lockstep.Transcript) error {
				result, err := walker.Walk(survey.Episode{Origin: old.Origin, Models: old.Models, Script: lockstep.Fixed(old.Steps())})
				if err != nil || result.Compared < len(old.Frames) { // never shorten one
					return err
				}
				return result.Transcript.Save(path)
			})
			return errors.Join(err, new(report).print(cmd, walker.Tally))
		})
	}
	return cmd
}
