package lockstep

import (
	"fmt"
	"maps"
	"net/http"
	"runtime/debug"
	"strings"
)

// Follower holds an engine to a transcript, frame by frame.
type Follower struct {
	// Lost is set once the states differ, after which nothing can be compared.
	Lost bool

	engine *Engine
	models Models
	naming naming
	want   State
	frames int
	reply  reply
	failed error
}

// newFollower begins an episode on an empty engine whose clock is at Epoch.
func newFollower(engine *Engine, models Models) *Follower {
	return &Follower{engine: engine, models: models, naming: newNaming(models), want: State{}}
}

// ownError marks an answer in which the fake speaks for itself. Where it can give
// Camunda's answer instead, as for a process that is not deployed, that is compared.
const ownError = "taskrig: "

// DeclinedError says that the engine under test does not implement what a step needs.
type DeclinedError struct{ Cause error }

func (e *DeclinedError) Error() string { return e.Cause.Error() }
func (e *DeclinedError) Unwrap() error { return e.Cause }

// Send plays a step. Going first, the fake keeps from the real engine the steps
// that would hang it, such as those that loop without a wait state.
func (f *Follower) Send(step Step) error {
	resolved, ok := step.resolve(f.naming.ids)
	if !ok {
		return errUnknownName
	}
	f.failed = guarded(func() (err error) {
		f.reply, err = f.engine.send(resolved, f.models)
		return err
	})
	if f.engine.Declined != nil {
		if cause := f.engine.Declined(); cause != nil && strings.Contains(f.reply.body, ownError) {
			f.Lost = step.Reach != Nothing
			return &DeclinedError{cause}
		}
	}
	return nil
}

// Check compares the outcome of the step last sent with the frame. It returns nil if they agree.
func (f *Follower) Check(frame Frame) *Disagreement {
	found := f.compare(frame)
	if found != nil {
		found.Frame = f.frames
	}
	f.frames++
	return found
}

func (f *Follower) compare(frame Frame) *Disagreement {
	var state State
	if f.failed == nil {
		f.failed = guarded(func() (err error) {
			state, err = f.engine.observe(stateViews)
			return err
		})
	}
	if f.failed != nil {
		f.Lost = true
		return &Disagreement{Kind: "failure: " + Gist(f.failed.Error(), kindWords), Detail: f.failed.Error()}
	}

	maps.Copy(f.want, frame.Changed)
	got := answerRecords(frame.Step, f.reply)
	missing, extra := f.naming.match(entries(f.want, frame.Answer), entries(state, got))
	missing, extra = f.naming.match(javaContents(missing), javaContents(extra))
	for _, entry := range append(missing, extra...) {
		f.Lost = f.Lost || entry.view != answer
	}
	switch {
	case frame.Status != f.reply.status:
		return statusDisagreement(frame, f.reply.status, f.naming.applyAll(got))
	case len(missing)+len(extra) == 0:
		return nil
	}
	f.Lost = f.Lost || frame.Step.Files != nil && frame.Status == http.StatusOK // its definitions have no names
	return recordDisagreement(frame.Step, missing, extra)
}

func entries(state State, answerRecords Records) []entry {
	var all []entry
	for _, view := range stateViews {
		for _, record := range state[view] {
			all = append(all, entry{view, record})
		}
	}
	for _, record := range answerRecords {
		all = append(all, entry{answer, record})
	}
	return all
}

// guarded turns a panic of the engine under test into an error.
func guarded(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return call()
}
