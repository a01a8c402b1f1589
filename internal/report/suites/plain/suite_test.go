// This suite holds a coverage floor under plain go test, and runs itself to see the floor fail.
package suite_test

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

func TestMain(m *testing.M) {
	floor := scenarios.NewCoverageFloor(scenarios.Coverage{Elements: 100})
	m.Run()
	if err := floor.Check(); err != nil {
		log.Fatal(err)
	}
}

func order(t *testing.T, charge error) {
	s := scenarios.New(t, scenarios.Deploy("../../testdata/order.bpmn"))
	s.Worker().Handle("charge", func(context.Context, *worker.Task) error { return charge })
	s.Worker().Handle("pack", func(context.Context, *worker.Task) error { return nil })
	NewWithT(t).Expect(s.Start("order", nil)).To(scenarios.HaveCompleted())
}

func TestShipped(t *testing.T)  { order(t, nil) }
func TestDeclined(t *testing.T) { order(t, worker.BPMNError("declined", "")) }

// rerun runs some of this suite's tests in a process of their own.
func rerun(t *testing.T, tests string, environment ...string) (string, error) {
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run", tests)
	command.Env = append(os.Environ(), environment...)
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestBelowTheFloorTheSuiteFails(t *testing.T) {
	g, temporary := NewWithT(t), t.TempDir()
	output, err := rerun(t, "^TestShipped$", "TASKRIG_REPORT=", "TMPDIR="+temporary)
	g.Expect(err).To(HaveOccurred())
	g.Expect(output).To(And(
		ContainSubstring("coverage of elements is 71.4% (5 of 7), below the floor of 100%"),
		ContainSubstring("order: refused"), ContainSubstring("order: failed"),
	))
	g.Expect(os.ReadDir(temporary)).To(BeEmpty())
}

func TestAnEarlierRunLendsNoCoverage(t *testing.T) {
	g, page := NewWithT(t), filepath.Join(t.TempDir(), "report.html")
	g.Expect(rerun(t, "^Test(Shipped|Declined)$", "TASKRIG_REPORT="+page)).To(HavePrefix("PASS"))
	_, err := rerun(t, "^TestDeclined$", "TASKRIG_REPORT="+page)
	g.Expect(err).To(HaveOccurred())
	content, err := os.ReadFile(page)
	g.Expect(strings.Count(string(content), `"scenario":{`), err).To(Equal(1))
}
