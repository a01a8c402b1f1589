package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

const ttl = `camunda:historyTimeToLive="30"`

// model saves a process with one external task, after replacing some of its text.
func model(t *testing.T, replacements ...string) string {
	t.Helper()
	text := strings.NewReplacer(replacements...).Replace(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
		xmlns:camunda="http://camunda.org/schema/1.0/bpmn" targetNamespace="t">
	<process id="ship" isExecutable="true" ` + ttl + `>
		<startEvent id="start"/><sequenceFlow id="flow" sourceRef="start" targetRef="Pack"/>
		<serviceTask id="Pack" camunda:type="external" camunda:topic="pack"><extensionElements><camunda:properties>
			<camunda:property name="RETRY_CONFIG" value="R2/PT1M"/>
		</camunda:properties></extensionElements></serviceTask>
	</process></definitions>`)
	path := filepath.Join(t.TempDir(), "my model.bpmn")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestExitCodesAndOutput(t *testing.T) {
	sound, drawing := model(t), model(t, `isExecutable="true"`, "")
	for _, c := range []struct {
		name           string
		args           []string
		code           int
		stdout, stderr string // patterns
	}{
		{"help", nil, 0, `(?s)Examples:.*check.*completion.*init.*serve`, `^$`},
		{"version", []string{"--version"}, 0, `^taskrig version \S+\n$`, `^$`},
		{"completion", []string{"__complete", "check", "--format", ""}, 0, `text\njson`, ``},
		{"unknown command", []string{"chek"}, 2, `^$`, `(?s)Did you mean.*check`},
		{"a shell's script", []string{"completion", "bash"}, 0, `__start_taskrig`, `^$`},
		{"unknown shell", []string{"completion", "fsh"}, 2, `^$`, `bash, zsh, fish`},
		{"unknown topic", []string{"help", "chek"}, 2, `^$`, `(?s)Did you mean.*check`},
		{"unknown flag", []string{"serve", "--port=1"}, 2, `^$`, `(?s)--port.*taskrig serve --help`},
		{"no model", []string{"check"}, 2, `^$`, `at least one model`},
		{"bad format", []string{"check", sound, "--format", "xml"}, 2, `^$`, `text and json`},
		{"bad cycle", []string{"check", sound, "--default-cycle", "R3/PT3D"}, 2, `^$`, `P3D`},
		{"sound model", []string{"check", sound}, 0, `(?s)pack.*0 errors, 0 warnings`, `^$`},
		{"warning", []string{"check", model(t, "RETRY_CONFIG", "RETRY_CONFG")}, 0, `0 errors, 1 warning`, `^$`},
		{"error", []string{"check", model(t, "R2/PT1M", "R2/PT3D")}, 1, `my model.bpmn:6: error: Pack`, `^$`},
		{"json", []string{"check", "--format", "json", model(t, ttl, "")}, 1, `(?s)^\{.*"errors": 1`, `^$`},
		{"engine's time to live", []string{"check", "--engine-ttl", model(t, ttl, "")}, 0, `0 errors`, `^$`},
		{"one file missing", []string{"check", sound, "missing.bpmn"}, 1, `1 file`, `missing.bpmn`},
		{"serve a drawing", []string{"serve", drawing}, 1, `^$`, `executable`},
		{"serve refused models", []string{"serve", model(t, `camunda:topic="pack"`, ""), model(t, `"pack"`, `"${(}"`, "ship", "send")}, 1, `^$`,
			`(?s)my model.bpmn:5: Pack: .*topic.*my model.bpmn:5: Pack: .*syntax error`},
		{"serve a process twice", []string{"serve", sound, model(t, "R2", "R3")}, 1, `^$`, `my model.bpmn:3: ship: .*my model.bpmn has a process with this id too`},
		{"serve on a bad address", []string{"serve", "--listen", "8080"}, 2, `^$`, `--listen.*as in 127.0.0.1:8080`},
		{"serve's default address", []string{"help", "serve"}, 0, `default 127.0.0.1:8080`, `^$`},
		{"serve bad stubs", []string{"serve", "--stubs", sound}, 1, `^$`, `my model.bpmn: .*a stub is`},
		{"init", []string{"init", sound, drawing, "--dir", filepath.Join(t.TempDir(), "a b")}, 0, `(?s)cd ['"].*a b['"].*go mod init.*-replace.*go test`, `^left out`},
		{"init among Go files", []string{"init", sound}, 1, `^$`, `nothing was written`},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := NewWithT(t)
			var stdout, stderr strings.Builder
			g.Expect(run(t.Context(), append([]string{}, c.args...), &stdout, &stderr)).To(Equal(c.code), stderr.String())
			g.Expect(stdout.String()).To(And(MatchRegexp(c.stdout), Not(ContainSubstring("\x1b"))))
			g.Expect(stderr.String()).To(And(MatchRegexp(c.stderr), Not(ContainSubstring("\x1b"))))
		})
	}
}

func TestServeDeploysAndStopsCleanly(t *testing.T) {
	g := NewWithT(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stdout, stderr, code := gbytes.NewBuffer(), gbytes.NewBuffer(), make(chan int, 1)
	args := []string{"serve", model(t, ttl, ""), model(t, ttl, ""), "--listen", "127.0.0.1:0", "--manual"}
	go func() { code <- run(ctx, args, stdout, stderr) }()
	g.Eventually(stdout, "1m").Should(gbytes.Say("Live view"))
	g.Expect(stderr).To(gbytes.Say(`(?s)is a copy of.*deployed ship.*no historyTimeToLive`))

	base := regexp.MustCompile(`http://\S+/engine-rest`).Find(stdout.Contents())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, string(base)+"/process-definition/key/ship", nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(http.DefaultClient.Do(request)).To(HaveHTTPBody(ContainSubstring(`"historyTimeToLive":30`))) //nolint:bodyclose // the matcher closes it

	// The request is as curl -d sends it.
	clock := strings.TrimSuffix(string(base), "/engine-rest") + "/taskrig/clock"
	request, err = http.NewRequestWithContext(ctx, http.MethodPut, clock, strings.NewReader(`{"time":"2130-01-01T00:00:00Z"}`))
	g.Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	g.Expect(http.DefaultClient.Do(request)).To(And(HaveHTTPStatus(204), HaveHTTPBody(""))) //nolint:bodyclose // the matcher closes it

	stop()
	g.Expect(<-code).To(BeZero())
}

func TestAModelCannotSteerTheTerminal(t *testing.T) {
	var terminal strings.Builder
	fmt.Fprint(printableWriter{&terminal}, "a\x1b[2J\u009b\r\nb")
	NewWithT(t).Expect(terminal.String()).To(Equal("a\ufffd[2J\ufffd\ufffd\nb"))
}

func TestProgressAppearsOnlyForLongWork(t *testing.T) {
	for took, want := range map[time.Duration]string{100 * time.Millisecond: "", time.Second: "\rChecking 1 of 2\x1b[K\r\x1b[K"} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			p := newProgress(nil, "Checking")
			p.w = &terminal
			time.Sleep(took)
			p.update(1, 2)
			p.clear()
			NewWithT(t).Expect(terminal.String()).To(Equal(want))
		})
	}
}
