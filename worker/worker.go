package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/workerhook"
)

// A Handler does the work of one task. Its context ends when that work has
// become pointless; [context.Cause] tells why. Its goroutine is used again, as
// in an HTTP server, so it must not return with its thread locked.
type Handler func(ctx context.Context, task *Task) error

// A Middleware wraps every handler of a worker.
type Middleware func(next Handler) Handler

// A Worker fetches external tasks, runs their handlers and reports one outcome
// for each. It is safe for concurrent use.
type Worker struct {
	client *engine.Client
	config config
	hooks  workerhook.Hooks

	session   atomic.Pointer[session] // nil unless Run is going
	observers atomic.Pointer[[]func(Report)]

	mu         sync.Mutex
	topics     []*topic
	middleware []Middleware
	invalid    error
}

// A topic is one registered handler.
type topic struct {
	topicConfig
	handler Handler
	chain   atomic.Pointer[Handler] // handler inside the middleware
}

// New returns a worker for the engine behind client. [Worker.Run] returns the
// error of an invalid option or base URL.
func New(client *engine.Client, options ...Option) *Worker {
	w := &Worker{client: client, config: newConfig(options)}
	if client == nil {
		w.invalid = errors.New("the engine client is nil")
	} else {
		w.invalid = errors.Join(client.Err(), w.config.validate())
	}
	w.observers.Store(new([]func(Report)))
	return w
}

// Handle gives a topic its handler, before or during [Worker.Run]. The options
// override the worker's for this topic.
func (w *Worker) Handle(topicName string, handler Handler, options ...TopicOption) {
	w.register(&topic{topicConfig: w.config.forTopic(topicName, options), handler: handler})
	switch s := w.session.Load(); {
	case s == nil:
	case w.hooks.Subscribe != nil:
		w.hooks.Subscribe(s.subscribe)
	default:
		s.subscribe()
	}
}

func (w *Worker) register(t *topic) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := t.validate()
	switch {
	case t.Name == "":
		err = errors.New("its name is empty")
	case t.handler == nil:
		err = errors.New("its handler is nil")
	case slices.ContainsFunc(w.topics, func(other *topic) bool { return other.Name == t.Name }):
		err = errors.New("it has a handler already")
	}
	if err == nil {
		t.wrap(w.middleware)
		w.topics = append(w.topics, t)
	} else if w.invalid == nil {
		w.invalid = fmt.Errorf("topic %q: %w", t.Name, err)
	}
}

// Use wraps all handlers, present and future. The first middleware is the outermost.
func (w *Worker) Use(middleware ...Middleware) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.middleware = append(w.middleware, middleware...)
	for _, t := range w.topics {
		t.wrap(w.middleware)
	}
}

func (t *topic) wrap(middleware []Middleware) {
	chain := t.handler
	for _, wrap := range slices.Backward(middleware) {
		chain = wrap(chain)
	}
	t.chain.Store(&chain)
}

// Observe calls observer when a delivery has ended, for metrics and audit.
// It is called concurrently and must return quickly.
func (w *Worker) Observe(observer func(Report)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	observers := append(slices.Clone(*w.observers.Load()), observer)
	w.observers.Store(&observers)
}

// Run works until ctx ends. It then stops fetching, unlocks the tasks that have
// not started, lets the others finish within the [DrainTimeout], and returns nil.
//
// An engine that cannot be reached does not end it: see [Worker.Health]. Its
// only errors are an invalid option, handler or base URL, and a Run that is still going.
func (w *Worker) Run(ctx context.Context) error {
	if _, err := w.registered(); err != nil {
		return err
	}
	s := newSession(ctx, w)
	defer s.kill(ErrShutdown)
	defer s.stop()
	if !w.session.CompareAndSwap(nil, s) {
		return errors.New("worker: Run is going already")
	}
	defer w.session.CompareAndSwap(s, nil)
	s.subscribe()
	<-s.fetching.Done()
	s.drain()
	w.client.CloseIdleConnections() // each has goroutines
	_, err := w.registered()
	return err
}

func (w *Worker) registered() ([]*topic, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.invalid != nil {
		return nil, fmt.Errorf("worker: %w", w.invalid)
	}
	return w.topics, nil
}
