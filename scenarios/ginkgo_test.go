package scenarios_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// Most of these specs are meant to fail, so they run in a child process.
var _ = ginkgo.Describe("mail", func() {
	ginkgo.It("passes", func() {
		s := scenarios.New(ginkgo.GinkgoT(), mailModel)
		s.Worker().Handle("send-mail", returning(nil))
		Expect(writeMail(s)).To(scenarios.HaveCompleted())
	})
	ginkgo.It("takes an impossible step", func() {
		scenarios.New(ginkgo.GinkgoT(), mailModel).Start("mail", nil).CompleteUserTask("CorrectAddress", nil)
	})
	ginkgo.It("asserts in a handler", func() {
		s := scenarios.New(ginkgo.GinkgoT(), mailModel)
		s.Worker().Handle("send-mail", func(_ context.Context, task *worker.Task) error {
			Expect(task.Variables).To(HaveKey("subject"))
			return nil
		})
		writeMail(s)
	})
	ginkgo.It("does silent damage", func() {
		s := scenarios.New(ginkgo.GinkgoT(), mailModel)
		bareWorker(s, neverReports)
		writeMail(s)
		s.Advance(time.Hour)
	})
	for name, mails := range map[string]OmegaMatcher{"sweeps for a mail": Not(BeZero()), "sweeps for one mail": BeEquivalentTo(1)} {
		ginkgo.It(name, func() {
			scenarios.Sweep(ginkgo.GinkgoT(), func(s *scenarios.Scenario) {
				var m mailer
				s.Worker().Handle("send-mail", m.Handle)
				writeMail(s)
				Expect(m.sent.Load()).To(mails)
			}, mailModel)
		})
	}
	ginkgo.It("isn't idempotent (yet)", func() {
		scenarios.Sweep(ginkgo.GinkgoT(), func(s *scenarios.Scenario) {
			var m mailer
			s.Worker().Handle("send-mail", m.Handle)
			s.Invariant("at most one mail", func() bool { return m.sent.Load() <= 1 })
			Expect(writeMail(s)).To(scenarios.HaveCompleted())
		}, mailModel)
	})
})

const childVariable = "SCENARIOS_GINKGO_CHILD"

// specsOf runs the suite with a shell's words before and after the binary, and returns the specs that ran.
func specsOf(t *testing.T, before, after string) map[string]types.SpecReport {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.json")
	child := exec.CommandContext(t.Context(), "sh", "-c", before+` "$0" -test.run='^TestUnderGinkgo$' -ginkgo.json-report="$1" `+after, os.Args[0], file)
	child.Env = append(os.Environ(), childVariable+"=1", "TASKRIG_ENGINE=", "TASKRIG_REPORT=", "GORACE=atexit_sleep_ms=0")
	output, _ := child.CombinedOutput() // it fails, as it should
	var reports []types.Report
	content, _ := os.ReadFile(file)
	NewWithT(t).Expect(json.Unmarshal(content, &reports)).To(Succeed(), "%s", output)
	specs := map[string]types.SpecReport{}
	for _, spec := range reports[0].SpecReports {
		if spec.State != types.SpecStateSkipped {
			specs[spec.LeafNodeText] = spec
		}
	}
	return specs
}

func TestUnderGinkgo(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		RegisterFailHandler(ginkgo.Fail)
		ginkgo.RunSpecs(t, "scenarios")
		return
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	g, specs := NewWithT(t), specsOf(t, "", "")
	g.Expect(specs["passes"].State).To(Equal(types.SpecStatePassed))
	g.Expect(specs["sweeps for a mail"].State).To(Equal(types.SpecStatePassed))
	g.Expect(specs["sweeps for one mail"].CapturedGinkgoWriterOutput).To(ContainSubstring(`HaveBeenDelivered("SendMail", 1)`))
	for name, message := range map[string]string{
		"takes an impossible step": "the instance is not waiting there",
		"asserts in a handler":     "to have key",
		"sweeps for one mail":      "to be equivalent to",
		"does silent damage":       "with no outcome",
		"isn't idempotent (yet)":   "BROKEN: SendMail under crash-after/passing",
	} {
		g.Expect(specs[name].State).To(Equal(types.SpecStateFailed), name)
		g.Expect(specs[name].Failure.Message).To(ContainSubstring(message))
		if name != "does silent damage" {
			g.Expect(filepath.Base(specs[name].Failure.Location.FileName)).To(Equal("ginkgo_test.go"), name)
		}
	}
	g.Expect(specs["does silent damage"].Failure.Message).To(MatchRegexp(`began at .*ginkgo_test.go:\d+`))

	sweep := specs["isn't idempotent (yet)"]
	g.Expect(sweep.ReportEntries).To(And(HaveLen(34), ContainElement(HaveField("Name", "SendMail/hang/lasting: incident"))))
	command := regexp.MustCompile(`(TASKRIG_CASE=\S+) go test .* (-ginkgo.focus=.*)`).FindStringSubmatch(sweep.Failure.Message)
	g.Expect(specsOf(t, command[1], command[2])).To(ConsistOf(HaveField("ReportEntries", ConsistOf(HaveField("Name", "SendMail/crash-after/passing: BROKEN +1")))))
}
