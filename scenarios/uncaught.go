package scenarios

import (
	"context"

	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// mayHaveThrown picks the tasks that uncaught needs to see.
func (s *Scenario) mayHaveThrown(task *timeline.Task) bool {
	_, loose := s.models.LooseCode(placeOf(*task))
	return loose || task.State == timeline.Raised
}

// uncaught returns the BPMN errors that nothing caught: those of the tasks,
// raised by a worker or by an error definition, and those of stubs and error end events.
func (s *Scenario) uncaught(ctx context.Context, tasks []timeline.Task) ([]catalog.Throw, error) {
	throws, err := s.models.UncaughtEnds(ctx)
	if err != nil {
		return nil, err
	}
	suspects, err := s.failedStubPlaces(ctx)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		throw := catalog.Throw{Place: placeOf(task), Code: task.Code}
		if task.State == timeline.Raised {
			if caught, err := s.models.Caught(ctx, throw.Place, throw.Code); err != nil {
				return nil, err
			} else if !caught {
				throws = append(throws, throw)
			}
		} else if code, loose := s.models.LooseCode(throw.Place); loose {
			suspects = append(suspects, catalog.Throw{Place: throw.Place, Code: code})
		}
	}
	seen := map[catalog.Place]bool{}
	for _, suspect := range suspects {
		if seen[suspect.Place] {
			continue
		}
		seen[suspect.Place] = true
		if dead, err := s.models.DeadEnd(ctx, suspect.Place); err != nil {
			return nil, err
		} else if dead {
			throws = append(throws, suspect)
		}
	}
	return throws, nil
}
