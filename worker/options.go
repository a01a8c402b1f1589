package worker

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/retrycycle"
)

// An Option configures a [Worker].
type Option interface{ apply(*config) }

// A TopicOption configures one topic in [Worker.Handle], or all of them in [New].
type TopicOption interface {
	Option
	applyToTopic(*topicConfig)
}

type option func(*config)

func (o option) apply(c *config) { o(c) }

type topicOption func(*topicConfig)

func (o topicOption) apply(c *config)             { o(&c.defaults) }
func (o topicOption) applyToTopic(t *topicConfig) { o(t) }

// ID names the worker to the engine, which tells locks apart by nothing else:
// no two processes may share one. The default is the host name and a random suffix.
func ID(id string) Option { return option(func(c *config) { c.id = id }) }

// Logger receives the worker's log. The default is [slog.Default].
func Logger(logger *slog.Logger) Option { return option(func(c *config) { c.log = logger }) }

// LongPoll is how long the engine may hold a fetch while it has no task, at most
// 30 minutes. The default is the [LockDuration], kept within 2 to 20 seconds. It is
// shortened if a proxy cuts polls off. With zero, an idle worker asks about once a second.
func LongPoll(d time.Duration) Option {
	return option(func(c *config) { c.longPoll, c.longPollChosen = d, true })
}

// DrainTimeout is how long running handlers may go on after the context of
// [Worker.Run] has ended. The default is 20 seconds. Run returns at most 5
// seconds after it.
func DrainTimeout(d time.Duration) Option { return option(func(c *config) { c.drainTimeout = d }) }

// UsePriority sets whether tasks of higher priority are fetched first, as they
// are by default. Sorting costs the engine time on a long backlog.
func UsePriority(use bool) Option { return option(func(c *config) { c.usePriority = use }) }

// Order fetches tasks of equal priority by age. By default the engine chooses.
func Order(order engine.Order) Option { return option(func(c *config) { c.order = order }) }

// ForTopic holds options for a topic whose handler is given later, which suits
// settings read from a file. Options passed to [Worker.Handle] override them.
func ForTopic(name string, options ...TopicOption) Option {
	return option(func(c *config) {
		if c.perTopic == nil {
			c.perTopic = map[string][]TopicOption{}
		}
		c.perTopic[name] = append(c.perTopic[name], options...)
	})
}

// Concurrency is how many handlers run at once. The worker's, 16 by default, is
// shared by its topics; of four slots or more, the last is kept for a topic that
// has none. A topic with its own Concurrency has n slots to itself, on top of those.
func Concurrency(n int) TopicOption {
	return topicOption(func(t *topicConfig) { t.concurrency, t.ownSlots = n, true })
}

// LockDuration is how long a task stays locked after its worker has died. The
// default is one minute. A handler may take longer, as the lock is renewed.
func LockDuration(d time.Duration) TopicOption {
	return topicOption(func(t *topicConfig) { t.LockDuration = d })
}

// Timeout is how long a handler may run; by default 10 minutes. Then its
// context ends and the task fails with the handler's stack, even if it hangs on.
func Timeout(d time.Duration) TopicOption {
	return topicOption(func(t *topicConfig) { t.timeout = d })
}

// Retries is the policy for tasks whose model gives no valid retry cycle.
// The default is R3/PT5M.
func Retries(policy retrycycle.Policy) TopicOption {
	return topicOption(func(t *topicConfig) { t.retries = policy })
}

// RetryProperty names the extension property that holds a task's retry cycle.
// The default is RETRY_CONFIG.
func RetryProperty(name string) TopicOption {
	return topicOption(func(t *topicConfig) { t.retryProperty = name })
}

// CrashBudget is how many counted runs of one task may end without a report
// before it becomes an incident; by default 3. The run of a task that is younger
// than its lock duration is not counted. Zero turns the counting off.
func CrashBudget(runs int) TopicOption {
	return topicOption(func(t *topicConfig) { t.crashBudget = runs })
}

// Variables fetches only these variables, and with no names none. The default is all.
func Variables(names ...string) TopicOption {
	return topicOption(func(t *topicConfig) { t.Variables = append([]string{}, names...) })
}

// LocalVariablesOnly fetches only the task's own variables, such as its input mappings.
func LocalVariablesOnly() TopicOption {
	return topicOption(func(t *topicConfig) { t.LocalVariables = true })
}

// A Filter is a [TopicOption] that narrows which tasks are fetched. A task must
// match every field that is set. A later Filter overrides only the fields that it
// sets, so a topic's keeps to the worker's tenants unless it names its own.
type Filter struct {
	BusinessKey   string
	ProcessKeys   []string // any of these processes, in any version
	DefinitionIDs []string // any of these process definitions
	VersionTag    string   // with % and _ as wildcards
	Tenants       []string // any of these
	WithoutTenant bool     // excludes Tenants

	// ProcessVariables matches an instance in which any one of these has that value.
	ProcessVariables map[string]any
}

func (f Filter) apply(c *config) { f.applyToTopic(&c.defaults) }

func (f Filter) applyToTopic(t *topicConfig) {
	t.BusinessKey = cmp.Or(f.BusinessKey, t.BusinessKey)
	t.ProcessDefinitionVersionTag = cmp.Or(f.VersionTag, t.ProcessDefinitionVersionTag)
	if len(f.ProcessKeys) > 0 {
		t.ProcessDefinitionKeyIn = f.ProcessKeys
	}
	if len(f.DefinitionIDs) > 0 {
		t.ProcessDefinitionIDIn = f.DefinitionIDs
	}
	if len(f.Tenants) > 0 || f.WithoutTenant {
		t.TenantIDIn, t.WithoutTenantID = f.Tenants, f.WithoutTenant
	}
	if len(f.ProcessVariables) > 0 {
		t.ProcessVariables = f.ProcessVariables
	}
}
