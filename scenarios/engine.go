package scenarios

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/internal/backend"
	"github.com/taskrig/taskrig/internal/bubble"
)

func (s *Scenario) openEngine() (backend.Session, error) {
	if s.config.engine != nil {
		return s.config.engine.Open()
	}
	// Nobody may believe that a suite ran on Camunda when it ran on the fake.
	if name := strings.TrimSpace(os.Getenv("TASKRIG_ENGINE")); name != "" && !strings.EqualFold(name, "fake") && backend.Default() == nil {
		return nil, fmt.Errorf("TASKRIG_ENGINE is %q, but this suite can only reach the fake; add to one of its files:\n\n"+
			"\timport _ \"github.com/taskrig/taskrig/e2e\"", name)
	}
	return &fakeSession{unsupported: s.unsupported}, nil
}

// A fakeSession is a fake engine that lives and ends with one scenario.
type fakeSession struct {
	*fake.Engine
	unsupported func(error)
}

func (*fakeSession) BaseURL() string { return fake.URL }

func (f *fakeSession) Start(ctx context.Context, _ *bubble.Bubble) error {
	f.Engine = fake.New(fake.WakeWhenDue(), fake.OnUnsupported(f.unsupported))
	context.AfterFunc(ctx, f.Engine.Close)
	return nil
}

func (*fakeSession) Err() error { return nil }

func (*fakeSession) Close() error { return nil }
