package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	_ "github.com/onsi/gomega" // keeps what the tests below import in go.mod
	_ "github.com/taskrig/taskrig/scenarios"
)

const (
	bareTest = `package main
import ("testing"; "github.com/onsi/gomega")
func TestEdit(t *testing.T) { gomega.NewWithT(t).Expect(%d).NotTo(gomega.BeZero()) }`

	scenarioTest = `package main
import ("testing"; "github.com/onsi/gomega"; "github.com/taskrig/taskrig/scenarios")
func TestEdit(t *testing.T) {
	s := scenarios.New(t, scenarios.Deploy("../../one-task.bpmn"))
	s.Answer("work", map[string]any{"edit": %d})
	gomega.NewWithT(t).Expect(s.Start("one-task", nil)).To(scenarios.HaveCompleted())
}`
)

// loop compares go test after an edit, in a worker's package, with and without a scenario.
func (b *bench) loop() error {
	bare, err := b.editAndTest(bareTest)
	if err != nil {
		return err
	}
	with, err := b.editAndTest(scenarioTest)
	if err != nil {
		return err
	}
	printRow("Edit, compile and test", fmt.Sprintf("%.2f s", with), fmt.Sprintf("without `scenarios`: %.2f s", bare), bare/with)
	return nil
}

func (b *bench) editAndTest(source string) (seconds float64, err error) {
	test, overlay := filepath.Join(b.scratch, "edit_test.go"), filepath.Join(b.scratch, "overlay.json")
	replacements, _ := json.Marshal(map[string]any{"Replace": map[string]string{"edit_test.go": test}})
	if err := os.WriteFile(overlay, replacements, 0o600); err != nil {
		return 0, err
	}
	return best(slices.Min, func() (float64, error) {
		start := time.Now()
		if err := os.WriteFile(test, fmt.Appendf(nil, source, start.UnixNano()), 0o600); err != nil {
			return 0, err
		}
		_, err := b.output("workers/taskrig", "go", "test", "-vet=off", "-overlay", overlay)
		return time.Since(start).Seconds(), err
	})
}
