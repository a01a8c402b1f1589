package scenarios_test

import (
	"os"
	"testing"

	"github.com/taskrig/taskrig/scenarios"
)

// These tests run on the fake. Package e2e/steps runs them on a real engine, by replacing this file.
func TestMain(m *testing.M) {
	os.Unsetenv("TASKRIG_ENGINE")
	m.Run()
}

func TestAskingForARealEngineWithoutE2EFails(t *testing.T) {
	t.Setenv("TASKRIG_ENGINE", "camunda")
	mustSay(t, record(func(t *recorder) { scenarios.New(t) }).failure(), `import _ "github.com/taskrig/taskrig/e2e"`)
}
