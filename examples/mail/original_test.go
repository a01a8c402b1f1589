package mail_test

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/examples/mail"
	"github.com/taskrig/taskrig/scenarios"
)

// The process follows viadee's bpmnExternalTaskWorkerExample, whose own model must run unchanged.
var _ = It("The worker serves viadee's original model", func() {
	models := os.Getenv("TASKRIG_MODELS")
	if models == "" {
		Skip("TASKRIG_MODELS names no directory of other teams' models")
	}
	s := scenarios.New(GinkgoT(), scenarios.Deploy(filepath.Join(models, "viadee+bpmnExternalTaskWorkerExample", "process.bpmn")))
	box := &outbox{}
	s.Worker().Handle(mail.Topic, mail.Handler(box))

	p := s.Start("e-mail-process", nil)
	p.CompleteUserTask("WriteMailTask", engine.Vars{"recipient": "ada@example.net", "content": "Hello"})
	box.SetDown(true)
	p.CompleteUserTask("CheckMailTask", engine.Vars{"recipient": "ada@example.org"})
	s.Advance(time.Hour)
	Expect(p).To(scenarios.HaveRetried("SendMailTask", slices.Repeat([]time.Duration{10 * minute}, 5)...))

	box.SetDown(false)
	p.Retry("SendMailTask")
	Expect(p).To(scenarios.HavePassed("SendMailBusinessErrorEvent", "SendMailTask", "SendMailEnd"))
})
