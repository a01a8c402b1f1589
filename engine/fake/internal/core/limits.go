package core

import "github.com/taskrig/taskrig/internal/value"

// The limits turn what would exhaust Camunda's stack or memory into an error and a rollback.
const (
	// maxSteps is how many activities one command may start.
	maxSteps = 500_000
	// maxCallDepth is how deep call activities may nest.
	maxCallDepth = 1_000
	// maxConditionDepth is how often a conditional event may set off another before any has run.
	maxConditionDepth = 1_000
	// MaxInstances is how many instances a multi-instance activity may have.
	MaxInstances = 100_000
	// maxValue is how many bytes a variable may grow to.
	maxValue = 64 << 20
)

// Work is counted in visits to an execution, so that a loop whose steps grow
// ever dearer stops as promptly as one whose steps are cheap.
const (
	stepWork   = 100
	tokenWork  = stepWork / 2 // of a multi-instance activity, which makes them all before it starts any
	scriptWork = 3 * stepWork
	maxWork    = maxSteps * stepWork
	// bytesPerWork lets a command rewrite 1 GB of variables.
	bytesPerWork = 20
)

func (e *Engine) spend(work int) {
	if e.work += work; e.work > maxWork {
		fail(unsupported("the process does not reach a wait state within %d steps, or as much work; it loops at %s", maxSteps, e.focus))
	}
}

// spendOnUpdate stops a loop that makes a variable longer at each round.
func (e *Engine) spendOnUpdate(name string, v value.Value) {
	size := len(v.Text())
	if size > maxValue {
		fail(unsupported("the variable %q grows past %d MiB at %s", name, maxValue>>20, e.focus))
	}
	e.spend(size / bytesPerWork)
}
