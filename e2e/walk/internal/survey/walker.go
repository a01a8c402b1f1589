package survey

import (
	"slices"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/shrink"
)

// Walker plays episodes on a real engine and on fresh fakes.
type Walker struct {
	Real    *lockstep.Engine
	NewFake func() *lockstep.Engine
	Tally   *Tally
}

// Walk plays and counts one episode.
func (w *Walker) Walk(e Episode) (*lockstep.Result, error) {
	result, err := lockstep.Walk(w.Real, w.NewFake(), e.Origin, e.Models, e.Script)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(result.Disagreements, w.isUnconfirmed) {
		if result, err = w.rerun(result); err != nil {
			return nil, err
		}
	}
	w.Tally.Add(result, "")
	return result, nil
}

// isUnconfirmed spares the real engine reruns for a kind that has failed the walk already.
func (w *Walker) isUnconfirmed(found *lockstep.Disagreement) bool {
	return w.Tally.findings[found.Kind] == nil
}

// rerun looks for a run in which the real engine does as the fake does, up to
// and including the last disagreement. The episode then ends there, with its history.
func (w *Walker) rerun(first *lockstep.Result) (*lockstep.Result, error) {
	t := first.Transcript.Through(first.Disagreements[len(first.Disagreements)-1].Frame)
	steps := t.Steps()
	if len(steps) > 1 {
		steps = append(steps, lockstep.HistorySteps()...)
	}
	runs := lockstep.Reruns
	for run := 0; run < runs; run++ {
		again, err := lockstep.Walk(w.Real, w.NewFake(), t.Origin, t.Models, lockstep.Fixed(steps))
		if err != nil {
			return nil, err
		}
		if len(again.Disagreements) == 0 && again.Compared == len(steps) {
			w.Tally.Undefined++
			return again, nil
		}
		if len(again.Disagreements) == 0 || *again.Disagreements[0] != *first.Disagreements[0] {
			runs = lockstep.RerunsIfVaried
		}
	}
	if runs > lockstep.Reruns {
		first.Disagreements[0].Detail += "\n(the real engine varies here, but no rerun did as the fake)"
	}
	return first, nil
}

// Shrink replaces a finding's example by a shorter one, playing at most trials episodes.
func (w *Walker) Shrink(f *Finding, trials int) (err error) {
	f.Transcript = shrink.Episode(f.Transcript, trials, func(models lockstep.Models, steps []lockstep.Step) *lockstep.Transcript {
		if err != nil || !deploysAlike(w.NewFake(), f.Transcript, models) {
			return nil
		}
		var result *lockstep.Result
		if result, err = lockstep.Walk(w.Real, w.NewFake(), f.Transcript.Origin, models, lockstep.Fixed(steps)); err != nil {
			return nil
		}
		for _, found := range result.Disagreements {
			if found.Kind == f.Kind {
				f.Disagreement = found
				return result.Transcript.Through(found.Frame)
			}
		}
		return nil
	})
	return err
}

// deploysAlike spares the real engine the trials in which a cut has broken the model.
func deploysAlike(fake *lockstep.Engine, t *lockstep.Transcript, models lockstep.Models) bool {
	return len(t.Frames) == 1 || fake.Accepts(t.Frames[0].Step, models)
}
