// Package steps runs the tests of package scenarios on a real engine.
package steps

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/taskrig/taskrig/e2e"
)

// Those tests may not import e2e, or every user's go.mod would gain
// testcontainers. So the import is laid over them as they are compiled.
func TestScenariosOnARealEngine(t *testing.T) {
	if image, err := e2e.ChosenImage(); err != nil {
		t.Fatal(err)
	} else if image == "" {
		t.Skip("set TASKRIG_ENGINE to run on a real engine")
	}
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	tests := filepath.Join(here, "..", "..", "scenarios")
	overlay, err := json.Marshal(map[string]map[string]string{
		"Replace": {filepath.Join(tests, "main_test.go"): filepath.Join(here, "testdata", "main_test.go")},
	})
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "overlay.json")
	if err := os.WriteFile(file, overlay, 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "go", "test", "-C", tests, "-count=1", "-overlay", file)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
