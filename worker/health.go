package worker

import (
	"encoding/json"
	"net/http"
)

// A Status sums up a worker's [Health].
type Status string

// The statuses of a worker. The first two are healthy.
const (
	Idle        Status = "idle" // the engine answers, and has no work
	Working     Status = "working"
	Starting    Status = "starting"    // the engine has yet to answer
	Unreachable Status = "unreachable" // the engine is down, fails, or rejects the credentials
	Stuck       Status = "stuck"       // so many handlers hang that a topic is left alone; restart the process
	Draining    Status = "draining"
	Stopped     Status = "stopped"
)

// Health is a worker's state at one moment.
type Health struct {
	Status Status `json:"status"`
	Error  string `json:"error,omitzero"` // why the engine is unreachable

	Waiting   int `json:"waiting"` // tasks that are locked and wait for a slot
	Running   int `json:"running"`
	Reporting int `json:"reporting"`
	Abandoned int `json:"abandoned"` // handlers that hang on after their timeout
}

// OK reports whether the worker is able to work.
func (h Health) OK() bool { return h.Status == Idle || h.Status == Working }

// Health returns the worker's state. It makes no request.
func (w *Worker) Health() Health {
	s := w.session.Load()
	if s == nil {
		return Health{Status: Stopped}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	h := Health{Abandoned: len(s.abandoned)}
	for _, d := range s.inHand {
		switch d.stage {
		case waiting:
			h.Waiting++
		case running:
			h.Running++
		default:
			h.Reporting++
		}
	}
	var err error
	if h.Status, err = s.status(); err != nil {
		h.Error = err.Error()
	}
	return h
}

func (s *session) status() (Status, error) {
	if s.draining {
		return Draining, nil
	}
	for _, sub := range s.subscriptions {
		if sub.stuck() {
			return Stuck, nil
		}
	}
	if err := s.trouble.Load(); err != nil {
		return Unreachable, *err
	}
	answered := false
	for _, l := range s.lanes {
		if l.err != nil {
			return Unreachable, l.err
		}
		answered = answered || l.answered
	}
	switch {
	case len(s.inHand) > 0:
		return Working, nil
	case answered:
		return Idle, nil
	}
	return Starting, nil
}

// HealthHandler answers with the worker's [Health] as JSON: status 200 if it is
// OK, and otherwise 503.
func (w *Worker) HealthHandler() http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
		health := w.Health()
		response.Header().Set("Content-Type", "application/json")
		response.Header().Set("Cache-Control", "no-store")
		if !health.OK() {
			response.WriteHeader(http.StatusServiceUnavailable)
		}
		_ = json.NewEncoder(response).Encode(health) // fails only if the caller has left
	})
}
