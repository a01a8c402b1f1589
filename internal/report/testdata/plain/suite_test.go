package suite_test

import (
	"log"
	"testing"

	"github.com/taskrig/taskrig/scenarios"
)

func TestMain(m *testing.M) {
	floor := scenarios.NewCoverageFloor(scenarios.Coverage{Elements: 100})
	m.Run()
	if err := floor.Check(); err != nil {
		log.Fatal(err)
	}
}

func TestAnOrderStarts(t *testing.T) {
	scenarios.New(t, scenarios.Deploy("../order.bpmn")).Start("order", nil)
}
