package scenarios

import (
	"io/fs"
	"time"

	"github.com/taskrig/taskrig/internal/backend"
)

// An Option configures a scenario, or each scenario of a [Sweep] or of [Simulate].
type Option func(*config)

type config struct {
	deployments    []deployment
	engine         backend.Engine // nil for the fake
	start          time.Time
	patience       time.Duration
	handlersInside bool
	optional       []string
	without        []string
}

type deployment struct {
	fsys     fs.FS
	patterns []string
}

func configure(options []Option) *config {
	c := &config{
		engine:   backend.Default(),
		start:    time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC),
		patience: 10 * time.Second,
	}
	for _, option := range options {
		option(c)
	}
	return c
}

// Deploy deploys BPMN files, named by path, directory or glob pattern, as one
// deployment. A later Deploy of the same process makes a new version. A model
// without a historyTimeToLive is given one.
func Deploy(patterns ...string) Option { return DeployFS(nil, patterns...) }

// DeployFS is [Deploy] from a file system, such as an embed.FS.
func DeployFS(fsys fs.FS, patterns ...string) Option {
	return func(c *config) { c.deployments = append(c.deployments, deployment{fsys, patterns}) }
}

// On runs the scenario on a real engine from package e2e, whatever the suite
// has chosen. Nil is the fake.
func On(engine backend.Engine) Option { return func(c *config) { c.engine = engine } }

// Clock sets the virtual time at which the scenario begins, by default
// 2030-01-01 00:00 UTC. It must lie between the years 2000 and 2200.
func Clock(start time.Time) Option { return func(c *config) { c.start = start } }

// Watchdog sets how much real time a step may go without progress before the
// scenario fails, by default 10 seconds. Raise it to sit in a debugger.
func Watchdog(patience time.Duration) Option { return func(c *config) { c.patience = patience } }

// HandlersInside runs handlers on the virtual clock, so that their time.Now,
// time.Sleep and context deadlines are virtual too. They must then use no
// socket, no database pool, and no channel or WaitGroup made by the spec.
func HandlersInside() Option { return func(c *config) { c.handlersInside = true } }

// Optional names fault points whose failure a handler may ignore. A [Sweep] or
// [Simulate] fails if a task is completed although any other point failed.
func Optional(points ...string) Option {
	return func(c *config) { c.optional = append(c.optional, points...) }
}

// Without keeps faults out of a [Sweep] or [Simulate], by the names that a
// matrix shows: "crash-after" for both its forms, or "crash-after/lasting".
func Without(faults ...string) Option {
	return func(c *config) { c.without = append(c.without, faults...) }
}
