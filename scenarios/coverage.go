package scenarios

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/taskrig/taskrig/internal/report"
)

// Coverage holds percentages, from 0 to 100, of the models that a suite deploys.
type Coverage struct {
	Elements float64 // events, gateways and activities that an instance reached
	Flows    float64 // sequence flows that an instance took

	// FailureModes counts, for each external task: a retry, an incident, an
	// expired lock, and each BPMN error that its process catches there.
	FailureModes float64
}

// A CoverageFloor is the least coverage that a suite must reach.
type CoverageFloor struct{ least Coverage }

// NewCoverageFloor starts to measure coverage. Call it before any scenario
// runs, as a package-level variable of the suite does.
func NewCoverageFloor(least Coverage) *CoverageFloor {
	report.WantCoverage()
	return &CoverageFloor{least}
}

// Check returns an error that lists what was missed, if the suite stayed below
// the floor. Call it when all scenarios have ended: in Ginkgo's
// ReportAfterSuite, which waits for parallel processes, or in TestMain.
func (f *CoverageFloor) Check() error {
	reached, err := report.Measure()
	if err != nil {
		return err
	}
	if reached.Scenarios == 0 {
		return errors.New("coverage floor: no scenario has ended; check the floor after the suite has run")
	}
	return errors.Join(
		shortfall("elements", reached.Elements, f.least.Elements),
		shortfall("flows", reached.Flows, f.least.Flows),
		shortfall("failure modes", reached.FailureModes, f.least.FailureModes),
	)
}

func shortfall(what string, reached report.Share, least float64) error {
	if !(0 <= least && least <= 100) {
		return fmt.Errorf("coverage floor: %v for %s is not a percentage from 0 to 100", least, what)
	}
	if reached.Percent() >= least {
		return nil
	}
	const listed = 20
	missed := strings.Join(reached.Missed[:min(len(reached.Missed), listed)], "\n  ")
	if more := len(reached.Missed) - listed; more > 0 {
		missed += fmt.Sprintf("\n  and %d more, which %s=report.html shows", more, report.PathVariable)
	}
	return fmt.Errorf("coverage of %s is %v%% (%d of %d), below the floor of %v%%. Never reached:\n  %s",
		what, math.Floor(reached.Percent()*10)/10, reached.Total-len(reached.Missed), reached.Total, least, missed)
}
