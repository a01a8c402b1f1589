package scenarios

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bubble"
	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/idlepoll"
	"github.com/taskrig/taskrig/internal/workerhook"
	"github.com/taskrig/taskrig/worker"
)

// Worker returns a production worker that is connected to the scenario's
// engine, and runs from the next step on. A call with options makes another
// worker; one without returns the latest, if there is one.
//
// Its handlers run outside the virtual clock, which stands still until they
// return, so they may use sockets and pools freely. See [Sleep] and [HandlersInside].
func (s *Scenario) Worker(options ...worker.Option) *worker.Worker {
	s.crew.mu.Lock()
	defer s.crew.mu.Unlock()
	if s.crew.latest == nil || len(options) > 0 {
		s.crew.latest = s.hire("worker-"+strconv.Itoa(len(s.crew.hired)+1), options)
	}
	return s.crew.latest
}

// Answer completes every task of a topic with these variables, in place of a
// worker that the spec is not about. It wins over a handler of [Scenario.Worker],
// and a later Answer replaces an earlier one.
func (s *Scenario) Answer(topic string, vars engine.Vars) {
	s.t.Helper()
	s.step(nil, func(context.Context) error {
		if err := s.models.CheckTarget(topic, false); err != nil {
			return err
		}
		s.can(topic, maps.Clone(vars))
		s.startCrew()
		return nil
	}, "answer the topic %q", topic)
}

func (s *Scenario) can(topic string, vars engine.Vars) {
	c := &s.crew
	c.mu.Lock()
	if c.canned == nil {
		c.canned, c.answers = s.hire(cannedWorker, nil), map[string]engine.Vars{}
	}
	_, handled := c.answers[topic]
	c.answers[topic] = vars
	c.mu.Unlock()
	if handled {
		return
	}
	c.canned.Handle(topic, func(context.Context, *worker.Task) error { return nil })
}

// answering is every worker's outermost middleware, so that a canned answer wins over a handler.
func (c *crew) answering(next worker.Handler) worker.Handler {
	return func(ctx context.Context, task *worker.Task) error {
		c.mu.Lock()
		vars, canned := c.answers[task.TopicName]
		c.mu.Unlock()
		if !canned {
			return next(ctx, task)
		}
		for name, value := range vars {
			task.Set(name, value)
		}
		return nil
	}
}

const cannedWorker = "canned-answer"

// A hired worker is one of ours, with its hooks in place.
type hired struct {
	s *Scenario
	workerhook.Control
}

// hire must be called with the crew's lock held.
func (s *Scenario) hire(id string, options []worker.Option) *worker.Worker {
	h := &hired{s: s}
	client := engine.NewClient(s.BaseURL(), engine.HTTPClient(&http.Client{Transport: workerTransport{s, h}}))
	// Every poll costs real time, so they are as long as the engine allows. The timeline stands in for the log.
	defaults := []worker.Option{worker.ID(id), worker.LongPoll(30 * time.Minute), worker.Logger(silent)}
	w := worker.New(client, append(defaults, options...)...)
	w.Use(s.crew.answering)
	h.Control = workerhook.Of(w)
	s.crew.hired = append(s.crew.hired, h)
	h.SetHooks(workerhook.Hooks{
		Around: h.around, Enter: s.bubble.Enter, Subscribe: s.crew.atNextStep, TimePoll: idlepoll.WithTimeout,
		InvalidCycle: func(_ *engine.ExternalTask, err error) {
			s.trouble.add(fmt.Errorf("the model's retry cycle cannot be read, so in production the worker would fall back on its own: %w", err))
		},
		Turn: func(name string) { s.gate.Pass(id, name) },
		Seed: uint64(len(s.crew.hired)),
	})
	s.crew.pending = append(s.crew.pending, func() {
		s.crew.launch(func() {
			for s.ctx.Err() == nil { // it returns early only when killed
				if err := w.Run(s.ctx); err != nil {
					s.trouble.add(fmt.Errorf("the scenario runs the worker of s.Worker() by itself, and cannot: %w", err))
					return
				}
			}
		})
	})
	return w
}

var silent = slog.New(slog.DiscardHandler)

// around is called inside, in place of each handler.
func (h *hired) around(ctx context.Context, task *engine.ExternalTask, run func(context.Context) error) error {
	s := h.s
	sc := &scope{s: s, delivery: s.faults.Delivery(task.ID, task.WorkerID)}
	if sc.delivery == nil {
		return faults.ErrCrashed
	}
	sc.resume()
	defer sc.resume() // a fault may end just as one of the worker's timers fires
	return s.faults.Handle(ctx, sc.delivery, func(ctx context.Context, f faults.Fault) error {
		switch f.Kind {
		case faults.Panic:
			return &workerhook.Panic{Value: faults.Message}
		case faults.BPMNError:
			return worker.BPMNError(f.Code, faults.Message)
		}
		sc.resume()
		return s.runUserCode(context.WithValue(ctx, scopeKey{}, sc), "the handler", task.TopicName, s.orphans.track(run))
	})
}

// runUserCode runs a handler or a stub, and keeps a failed assertion in it from
// passing as an error that is retried.
func (s *Scenario) runUserCode(ctx context.Context, role, name string, run func(context.Context) error) error {
	defer s.crew.running(role, name)()
	var result, mishap error
	if s.config.handlersInside {
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			mishap = bubble.ErrGoexit // unless Do returns
			mishap = s.bubble.Do(func() { result = run(ctx) })
		}()
		<-ended
	} else {
		mishap = s.bubble.Outside(ctx, func(ctx context.Context) { result = run(ctx) })
	}
	if mishap != nil {
		s.trouble.add(fmt.Errorf("%s of %q did not return: %w", role, name, mishap))
		return mishap
	}
	if p, ok := errors.AsType[*workerhook.Panic](result); ok && isAssertion(p.Stack) {
		s.trouble.add(fmt.Errorf("an assertion failed in %s of %q: %v\n\n%s", role, name, p.Value, p.Stack))
	}
	return result
}
