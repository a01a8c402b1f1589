package modelgen_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/e2e/walk/internal/modelgen"
	"github.com/taskrig/taskrig/internal/bpmn"
)

func generate(seed uint64) []string {
	return modelgen.Generate(rand.New(rand.NewPCG(seed, 0)), modelgen.Features)
}

func TestModelsAreValidAndCoverBPMN(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(300) {
		for _, model := range generate(seed) {
			if _, err := bpmn.Parse("generated.bpmn", []byte(model), bpmn.Options{}); err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, model)
			}
			all.WriteString(model)
		}
	}
	for part := range strings.FieldsSeq(`<serviceTask <sendTask <businessRuleTask <userTask <receiveTask <manualTask <task <scriptTask
		<exclusiveGateway <parallelGateway <inclusiveGateway <eventBasedGateway <subProcess <transaction <callActivity triggeredByEvent
		<errorEvent <timerEvent <messageEvent <signalEvent <escalationEvent <conditionalEvent <linkEvent <terminateEvent
		<compensateEvent <cancelEvent <timeDuration <timeDate <timeCycle cancelActivity="false" isInterrupting="false"
		isSequential="true" isSequential="false" <completionCondition camunda:list camunda:map camunda:out camunda:asyncAfter
		failedJobRetryTimeCycle camunda:errorEventDefinition taskPriority executionListener taskListener calledElementBinding`) {
		if !strings.Contains(all.String(), part) {
			t.Errorf("no model has %s", part)
		}
	}
}

func TestASeedGivesOneModel(t *testing.T) {
	if first, second := generate(7), generate(7); !slices.Equal(first, second) {
		t.Errorf("seed 7 gave\n%s\nand\n%s", first, second)
	}
}
