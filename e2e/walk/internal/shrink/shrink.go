// Package shrink cuts a disagreeing episode down to a short one that disagrees in the same way.
package shrink

import (
	"maps"
	"slices"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
)

// Play runs steps on both engines. It returns their transcript up to the
// disagreement in question, or nil if they do not lead to it.
type Play func(lockstep.Models, []lockstep.Step) *lockstep.Transcript

// Episode shrinks a transcript that ends in a disagreement, playing at most trials episodes.
func Episode(t *lockstep.Transcript, trials int, play Play) *lockstep.Transcript {
	s := &shrinker{best: t, trials: trials, play: play}
	for s.trials > 0 {
		before := s.best
		s.dropSteps()
		s.simplifyModels()
		s.simplifyBodies()
		if s.best == before {
			break
		}
	}
	return s.best
}

type shrinker struct {
	best   *lockstep.Transcript
	trials int
	play   Play
}

func (s *shrinker) try(models lockstep.Models, steps []lockstep.Step) bool {
	if s.trials == 0 {
		return false
	}
	s.trials--
	t := s.play(models, steps)
	if t != nil {
		s.best = t
	}
	return t != nil
}

// dropSteps first drops all queries, then ever smaller runs. The
// deployment and the last step stay.
func (s *shrinker) dropSteps() {
	effective := s.best.Without(func(i int) bool {
		frame := s.best.Frames[i]
		return i > 0 && i < len(s.best.Frames)-1 && frame.Step.Reach == lockstep.Nothing && frame.Step.Clock.IsZero()
	})
	if len(effective) < len(s.best.Frames) {
		s.try(s.best.Models, effective)
	}
	for size := (len(s.best.Frames) - 1) / 2; size > 0; size /= 2 {
		for end := len(s.best.Frames) - 1; end > 1; end = min(end-size, len(s.best.Frames)-1) {
			s.try(s.best.Models, s.best.Without(func(i int) bool { return max(1, end-size) <= i && i < end }))
		}
	}
}

// simplifyBodies drops the fields of requests, and the variables in them.
func (s *shrinker) simplifyBodies() {
	for i := 0; i < len(s.best.Frames); i++ { //nolint:intrange // a trial can shorten the episode
		for _, field := range slices.Sorted(maps.Keys(lockstep.Fields(string(s.best.Frames[i].Step.Body)))) {
			if !slices.Contains(essential, field) && !s.tryBody(i, func(body map[string]any) { delete(body, field) }) {
				s.dropVariables(i, field)
			}
		}
	}
}

var essential = []string{"workerId", "topics", "maxTasks", "messageName", "name", "errorCode", "value", "type", "valueInfo", "sorting"}

func (s *shrinker) dropVariables(i int, field string) {
	if i >= len(s.best.Frames) {
		return
	}
	variables, _ := lockstep.Fields(string(s.best.Frames[i].Step.Body))[field].(map[string]any)
	var drop func(names []string)
	drop = func(names []string) {
		dropped := s.tryBody(i, func(body map[string]any) {
			left, _ := body[field].(map[string]any)
			maps.DeleteFunc(left, func(name string, _ any) bool { return slices.Contains(names, name) })
		})
		if !dropped && len(names) > 1 {
			drop(names[:len(names)/2])
			drop(names[len(names)/2:])
		}
	}
	if names := slices.Sorted(maps.Keys(variables)); len(names) > 1 {
		drop(names[:len(names)/2])
		drop(names[len(names)/2:])
	}
}

func (s *shrinker) tryBody(i int, edit func(map[string]any)) bool {
	steps := s.best.Steps()
	if i >= len(steps) {
		return false
	}
	body := lockstep.Fields(string(steps[i].Body))
	edit(body)
	steps[i].Body = lockstep.Body(body)
	return s.try(s.best.Models, steps)
}
