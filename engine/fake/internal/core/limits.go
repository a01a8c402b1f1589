package core

// The limits turn what would exhaust Camunda's stack or memory into an error and a rollback.
const (
	// MaxSteps is how many activities one command may start.
	MaxSteps = 500_000
	// MaxCallDepth is how deep call activities may nest.
	MaxCallDepth = 1_000
	// maxConditionDepth is how often a conditional event may set off another before any has run.
	maxConditionDepth = 1_000
	// MaxInstances is how many instances a multi-instance activity may have.
	MaxInstances = 100_000
)

// Work is counted in visits to an execution, so that a loop whose steps grow
// ever dearer stops as promptly as one whose steps are cheap.
const (
	stepWork = 100
	maxWork  = MaxSteps * stepWork
)

func (e *Engine) spend(work int) {
	if e.work += work; e.work > maxWork {
		fail(unsupported("the process does not reach a wait state within %d steps; it loops at %s", MaxSteps, e.focus))
	}
}
