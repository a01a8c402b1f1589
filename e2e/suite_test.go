package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/internal/backend"
	"github.com/taskrig/taskrig/scenarios"
)

func TestAnEngineThatCannotBeHadFailsClearly(t *testing.T) {
	const child = "TASKRIG_TEST_CHILD"
	if os.Getenv(child) != "" { // the engine is chosen when a process starts
		scenarios.New(t)
		return
	}
	for name, c := range map[string]struct{ engine, want string }{
		"a misspelt engine": {"kamunda", `TASKRIG_ENGINE is "kamunda"; set it to camunda, operaton or fake`},
		"no Docker":         {"camunda", "a real engine needs Docker"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := os.Stat("/var/run/docker.sock"); err == nil && c.engine == "camunda" {
				t.Skip("testcontainers would fall back on this machine's Docker")
			}
			command := exec.Command(os.Args[0], "-test.run=^TestAnEngineThatCannotBeHadFailsClearly$")
			command.Env = []string{child + "=1", "TASKRIG_ENGINE=" + c.engine, "DOCKER_HOST=unix://" + filepath.Join(t.TempDir(), "none")}
			output, err := command.CombinedOutput()
			g := NewWithT(t)
			g.Expect(err).To(HaveOccurred())
			g.Expect(string(output)).To(And(ContainSubstring(c.want), Not(ContainSubstring("panic"))))
		})
	}
}

// No scenario opens these engines, so nothing is started or called.
func TestUseChoosesTheEngineOfLaterScenarios(t *testing.T) {
	g := NewWithT(t)
	defer backend.SetDefault(backend.Default())
	for _, choose := range []func(){ExampleInContainer, ExampleTakeOver} {
		e2e.Use(nil)
		if backend.Default() != nil { // BeNil would also take a nil *Engine
			t.Error("Use(nil) does not choose the fake")
		}
		choose()
		g.Expect(backend.Default()).To(BeAssignableToTypeOf(&e2e.Engine{}))
	}
}

func TestSettingsAddUp(t *testing.T) {
	g := NewWithT(t)
	var request testcontainers.GenericContainerRequest
	g.Expect(e2e.WithSettings(map[string]any{"a": `"1"`})(&request)).To(Succeed())
	g.Expect(e2e.WithSettings(map[string]any{"b": 2})(&request)).To(Succeed())
	g.Expect(request.Env).To(HaveKeyWithValue("SPRING_APPLICATION_JSON", MatchJSON(`{"a":"\"1\"","b":2}`)))
}
