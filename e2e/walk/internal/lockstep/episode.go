package lockstep

import (
	"errors"
	"iter"
	"slices"
)

// Result is how an engine fared in one episode.
type Result struct {
	Transcript    *Transcript
	Compared      int // steps
	Disagreements []*Disagreement
	Declined      []error
	Corrupted     bool // it ended because the real engine could not read its own state
}

// Script yields an episode's steps. It may look at the recorder to choose the next.
type Script func(*Recorder) iter.Seq[Step]

// Fixed is the script of steps that are known in advance.
func Fixed(steps []Step) Script {
	return func(*Recorder) iter.Seq[Step] { return slices.Values(steps) }
}

// Record plays a script on a real engine alone.
func Record(reference *Engine, origin string, models Models, script Script) (*Transcript, error) {
	recorder, err := newRecorder(reference, origin, models)
	if err != nil {
		return nil, err
	}
	for step := range script(recorder) {
		if _, err := recorder.Record(step); errors.Is(err, errCorrupted) {
			break
		} else if err != nil && !errors.Is(err, errUnknownName) {
			return nil, err
		}
	}
	return recorder.Transcript, nil
}

// Walk plays a script on both engines, for as long as their states agree.
func Walk(reference, subject *Engine, origin string, models Models, script Script) (*Result, error) {
	recorder, err := newRecorder(reference, origin, models)
	if err != nil {
		return nil, err
	}
	result := &Result{Transcript: recorder.Transcript}
	follower := newFollower(subject, models)
	for step := range script(recorder) {
		if result.send(follower, step) {
			frame, err := recorder.Record(step)
			if result.Corrupted = errors.Is(err, errCorrupted); result.Corrupted {
				break
			} else if err != nil {
				return nil, err
			}
			result.check(follower, frame)
		}
		if follower.Lost {
			break
		}
	}
	return result, nil
}

// Replay holds an engine to a transcript, for as long as their states agree.
func Replay(t *Transcript, subject *Engine) *Result {
	result := &Result{Transcript: t}
	follower := newFollower(subject, t.Models)
	for i, frame := range t.Frames {
		if result.send(follower, frame.Step) {
			follower.frames = i
			result.check(follower, frame)
		}
		if follower.Lost {
			break
		}
	}
	return result
}

func (r *Result) send(follower *Follower, step Step) (sent bool) {
	err := follower.Send(step)
	if declined, ok := errors.AsType[*DeclinedError](err); ok {
		r.Declined = append(r.Declined, declined.Cause)
	}
	return err == nil
}

func (r *Result) check(follower *Follower, frame Frame) {
	r.Compared++
	if found := follower.Check(frame); found != nil {
		r.Disagreements = append(r.Disagreements, found)
	}
}
