package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bubble"
	"github.com/taskrig/taskrig/internal/engineclock"
)

// A session is one scenario's use of the engine.
type session struct {
	*Engine
	bubble  *bubble.Bubble
	courier *courier

	// mu admits one exchange at a time. It is held across real I/O, never across virtual time.
	mu          sync.Mutex
	clock       *engineclock.Clock
	deployments []string
	definitions map[string]bool // the ids of this scenario's own
	nextJob     time.Time       // zero if no job waits
	changed     chan struct{}   // closed and replaced when the engine's state may have changed
	lulls       map[string]lull // by the poll's body, since the last change
	failure     error           // of the bridge's own work, until Err reports it
}

func (s *session) BaseURL() string { return s.url }

func (s *session) Start(ctx context.Context, b *bubble.Bubble) error {
	s.bubble, s.changed, s.lulls = b, make(chan struct{}), map[string]lull{}
	go s.runJobsWhenDue(ctx)
	return nil
}

func (s *session) Err() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err, s.failure = s.failure, nil
	return err
}

func (s *session) RoundTrip(request *http.Request) (*http.Response, error) {
	var body []byte
	if request.Body != nil {
		defer request.Body.Close()
		var err error
		if body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	if request.Method == http.MethodPost && strings.HasSuffix(request.URL.Path, "/external-task/fetchAndLock") {
		return s.fetch(request, body)
	}
	var a answer
	err := s.atNow(request.Method != http.MethodGet, func(ctx context.Context, _ time.Time) (err error) {
		a, err = s.forward(ctx, request, body)
		if err == nil && strings.HasSuffix(request.URL.Path, "/deployment/create") {
			s.adopt(a.body)
		}
		return err
	})
	return a.response(request, err)
}

// atNow runs work outside the bubble, with the engine's clock at the bubble's.
// Jobs that are due run first, as on the fake, and again after work that changes
// the engine. Either wakes those who wait.
//
// Only the end of the session cancels the work: the engine would finish it
// anyway, at a later virtual time.
func (s *session) atNow(changes bool, work func(ctx context.Context, now time.Time) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now().Truncate(time.Millisecond)
	jobsDue := !s.nextJob.IsZero() && !s.nextJob.After(now)
	if changes || jobsDue {
		close(s.changed)
		s.changed = make(chan struct{})
		clear(s.lulls)
	}
	return s.courier.run(func(ctx context.Context) error {
		s.requests.Add(1)
		defer s.reassureWatchdog(ctx)()
		if err := s.clock.Set(ctx, now); err != nil {
			return err
		}
		if jobsDue {
			s.failure = errors.Join(s.failure, s.runDueJobs(ctx, now))
		}
		err := work(ctx, now)
		if err == nil && changes {
			s.failure = errors.Join(s.failure, s.runDueJobs(ctx, now))
		}
		return err
	})
}

// reassureWatchdog counts waiting for the engine as progress, for a minute or until
// stop is called: a cold JVM can take longer over one request than a step may stall.
func (s *session) reassureWatchdog(ctx context.Context) (stop func()) {
	ctx, stop = context.WithTimeout(ctx, time.Minute)
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				s.bubble.Touch()
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}

// adopt notes a deployment as this scenario's.
func (s *session) adopt(answer []byte) {
	var deployed engine.Deployed
	if json.Unmarshal(answer, &deployed) != nil || deployed.ID == "" {
		return // refused
	}
	if len(deployed.Definitions) > 0 { // none if it was filtered as a duplicate, maybe of a stranger's
		s.deployments = append(s.deployments, deployed.ID)
	}
	for id := range deployed.Definitions {
		s.definitions[id] = true
	}
}

func (s *session) Close() error {
	defer func() { <-s.turn }()
	s.courier.dismiss() // first, as a request that the engine never answers holds the lock
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var failures []error
	for _, id := range slices.Backward(s.deployments) {
		if err := s.client.DeleteDeployment(ctx, id); !errors.Is(err, engine.ErrNotFound) {
			failures = append(failures, err)
		}
	}
	return errors.Join(append(failures, s.clock.Close(ctx))...)
}
