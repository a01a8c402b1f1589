package lockstep

import (
	"errors"
	"net/http"
	"slices"
	"strings"
)

// errUnknownName is what a step gets that refers to something that never existed.
var errUnknownName = errors.New("the step names something that does not exist")

// errCorrupted says that the real engine lists an instance, but can no longer read it.
var errCorrupted = errors.New("the real engine has corrupted an instance")

// Recorder plays steps on a real engine and writes down what it does.
type Recorder struct {
	Transcript *Transcript
	State      State // after the last step

	engine *Engine
	naming naming
}

// newRecorder resets the engine and begins an episode.
func newRecorder(engine *Engine, origin string, models Models) (*Recorder, error) {
	return &Recorder{
		Transcript: &Transcript{Origin: origin, Models: models},
		State:      State{},
		engine:     engine,
		naming:     newNaming(models),
	}, engine.Reset()
}

// Record plays one step.
func (r *Recorder) Record(step Step) (Frame, error) {
	resolved, ok := step.resolve(r.naming.ids)
	if !ok {
		return Frame{}, errUnknownName
	}
	reply, err := r.engine.send(resolved, r.Transcript.Models)
	if err != nil {
		return Frame{}, err
	}
	views := viewsInReach(step, reply.status)
	state, err := r.engine.observe(views)
	if errors.Is(err, errRefused) && state[instances] != nil {
		return Frame{}, errCorrupted
	} else if err != nil {
		return Frame{}, err
	}

	frame := Frame{Step: step, Status: reply.status, Changed: State{}}
	answer := answerRecords(step, reply)
	if step.Files != nil {
		r.naming.christen("deployed", answer) // before the subscriptions and jobs that refer to it
	}
	for _, view := range views {
		r.naming.christen(view, state[view])
		if named := r.naming.applyAll(state[view]); !slices.Equal(named, r.State[view]) {
			frame.Changed[view], r.State[view] = named, named
		}
	}
	r.naming.christen("past", answer)
	frame.Answer = r.naming.applyAll(answer)
	r.Transcript.Frames = append(r.Transcript.Frames, frame)
	return frame, nil
}

// viewsInReach is what the engine must be asked for again. Were it too little,
// the change would show at the next step that reads everything.
func viewsInReach(step Step, status int) []string {
	rolledBack := status >= http.StatusBadRequest && !strings.HasSuffix(step.Path, "/fetchAndLock") && !strings.HasSuffix(step.Path, "/execute")
	switch {
	case step.Reach == Nothing || rolledBack:
		return nil
	case step.Reach == ExternalTasks:
		return []string{"external-task"}
	default:
		return stateViews
	}
}
