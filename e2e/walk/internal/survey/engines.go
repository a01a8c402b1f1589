package survey

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"time"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	_ "github.com/taskrig/taskrig/engine/fake/javascript" // models have scripts
	"github.com/taskrig/taskrig/internal/engineclock"
)

// statedLimit finds the errors for a loop or a size that would exhaust Camunda,
// and for the parts of Java that the fake is documented to refuse.
var statedLimit = regexp.MustCompile(`is not supported by the fake|does not reach a wait state|nested more than|runs for more than|\blimit\b`)

// Fake returns a new fake at the epoch. Whatever else it cannot do is a disagreement.
func Fake() *lockstep.Engine {
	var declined error
	f := fake.New(fake.Manual(lockstep.Epoch), fake.OnUnsupported(func(err error) {
		if _, needsStub := errors.AsType[*fake.MissingStubError](err); needsStub || statedLimit.MatchString(err.Error()) {
			declined = err
		}
	}))
	return &lockstep.Engine{
		URL:      fake.URL,
		Client:   &http.Client{Transport: f},
		SetClock: f.SetClock,
		Declined: func() (err error) {
			err, declined = declined, nil
			return err
		},
	}
}

// Real freezes the clock of the engine at url, which must be unused and have
// its job executor off. release removes what the walk left, and frees the clock.
func Real(ctx context.Context, url string) (e *lockstep.Engine, release func() error, err error) {
	ctx = context.WithoutCancel(ctx) // an interrupted walk still tidies up
	e = &lockstep.Engine{URL: url, Client: &http.Client{Timeout: 2 * time.Minute}}
	if err := errors.Join(e.RemoveEpisodes(), e.Forget(engineclock.Key), e.CheckUnused()); err != nil {
		return nil, nil, err
	}
	clock, err := engineclock.Open(ctx, engine.NewClient(url))
	if err != nil {
		return nil, nil, err
	}
	e.SetClock = func(t time.Time) error { return errors.Join(clock.Set(ctx, t), e.Forget(engineclock.Key)) }
	return e, func() error { return errors.Join(e.RemoveEpisodes(), clock.Close(ctx)) }, nil
}
