package order_test

import (
	"context"
	"sync"

	"github.com/taskrig/taskrig/scenarios"
)

// A shop is a double of all the services. It keeps what is done and not undone.
type shop struct {
	refuse map[string]error // by service

	mu   sync.Mutex
	open map[string]string // service by key
}

func (s *shop) do(ctx context.Context, service, key string) (string, error) {
	if err := s.refuse[service]; err != nil {
		return "", err
	}
	if err := scenarios.FaultPoint(ctx, service); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[string]string{}
	}
	s.open[key] = service
	return key, nil
}

func (s *shop) undo(ctx context.Context, service, id string) error {
	if err := scenarios.FaultPoint(ctx, service); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, id)
	return nil
}

// count is how many of a service's effects stand.
func (s *shop) count(service string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, owner := range s.open {
		if owner == service {
			n++
		}
	}
	return n
}

func (s *shop) Reserve(ctx context.Context, key, _ string) (string, error) {
	return s.do(ctx, "warehouse", key)
}

func (s *shop) Charge(ctx context.Context, key string, _ int64) (string, error) {
	return s.do(ctx, "bank", key)
}

func (s *shop) Book(ctx context.Context, key, _ string) (string, error) {
	return s.do(ctx, "courier", key)
}

func (s *shop) Release(ctx context.Context, id string) error { return s.undo(ctx, "warehouse", id) }
func (s *shop) Refund(ctx context.Context, id string) error  { return s.undo(ctx, "bank", id) }
